"""NumPy's stable sorts, many times faster, and kernels for the CPU, OpenCL and CUDA.

`sort`, `argsort`, `argsort_first` and `lexsort` give the results of NumPy's stable sorts, bit for
bit. `compile` makes a `Program`, whose kernels are launched and checked on NumPy arrays.
"""

from . import _native
from ._devices import Device, devices
from ._errors import (
    ArgumentError,
    CompileError,
    DeviceError,
    Error,
    UnavailableError,
    UnsupportedError,
)
from ._findings import Finding, Party
from ._kernels import Kernel
from ._parameters import Parameter
from ._programs import Program, compile
from ._sorts import argsort, argsort_first, lexsort, sort

__version__: str = _native.version
__all__ = [
    "ArgumentError",
    "CompileError",
    "Device",
    "DeviceError",
    "Error",
    "Finding",
    "Kernel",
    "Parameter",
    "Party",
    "Program",
    "UnavailableError",
    "UnsupportedError",
    "argsort",
    "argsort_first",
    "compile",
    "devices",
    "lexsort",
    "sort",
]

# Tracebacks, help and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
