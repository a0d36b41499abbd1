"""Compiling kernels."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arguments import laid_out, typed_array
from ._arrays import Array, view_of
from ._devices import Device, handle_of
from ._errors import ArgumentError
from ._kernels import Kernel
from ._parameters import Parameter, parameters_of

Path: TypeAlias = str | os.PathLike[str]

_CONTRACT = 0x1


class Program:
    """Compiled kernels, from `compile`. Threads may share it.

    Attributes:
        kernels: In the order of the source.
        variables: Its `__device__` and `__constant__` variables.
        warnings: The compiler's, a line each.
    """

    def __init__(self, device: "_native.DeviceHandle", handle: "_native.ProgramHandle") -> None:
        self._device = device
        self._handle = handle
        self.warnings, kernels, variables = _native.describe(handle)
        self.kernels = tuple(
            Kernel(device, handle, name, parameters_of(rows)) for name, rows in kernels
        )
        self.variables = parameters_of(variables)

    def __repr__(self) -> str:
        return f"<shoal.Program of {self._kernel_names()}>"

    def kernel(self, name: str | None = None) -> Kernel:
        """Return the kernel of that name, in which spaces don't count, or the only one."""
        if name is None and len(self.kernels) == 1:
            return self.kernels[0]
        for kernel in self.kernels:
            if name is not None and "".join(kernel.name.split()) == "".join(name.split()):
                return kernel
        problem = "name a kernel" if name is None else f"there is no kernel {name!r}"
        raise ArgumentError(f"{problem}; the program has {self._kernel_names()}")

    def read(self, variable: str) -> Array:
        """Return a variable's elements as a flat array, or a struct's bytes."""
        buffer = _native.find_variable(self._handle, variable)
        memory = np.empty(_native.buffer_size(buffer), np.uint8)
        _native.read_buffer(self._device, buffer, memory)
        dtype = self._variable(variable).dtype
        return memory if dtype is None else memory.view(dtype)

    def write(self, variable: str, values: Any) -> None:
        """Set a variable, from its start, to a number, a list or an array of its type."""
        buffer = _native.find_variable(self._handle, variable)
        given = [values] if np.isscalar(values) else values
        view = view_of(given)
        array = typed_array(self._variable(variable), given if view is None else view)
        if array.nbytes > (size := _native.buffer_size(buffer)):
            raise ArgumentError(f"{variable} has {size} bytes, too few for {array.nbytes}")
        _native.write_buffer(self._device, buffer, laid_out(array))

    def _variable(self, name: str) -> Parameter:
        for variable in self.variables:
            if variable.name == name:
                return variable
        raise ArgumentError(f"name {name!r} in full, as in {[v.name for v in self.variables]}")

    def _kernel_names(self) -> str:
        return ", ".join(kernel.name for kernel in self.kernels) or "none"


def compile(
    source: str | os.PathLike[str],
    *,
    device: Device | str | None = None,
    kernels: Iterable[str] | None = None,
    definitions: Mapping[str, object] | None = None,
    include_folders: Iterable[Path] = (),
    file_name: Path | None = None,
    contract: bool = False,
    compiler: Path | None = None,
    compiler_flags: Iterable[str] = (),
) -> Program:
    """Compile kernels, or load them from the cache. A wrong source raises CompileError.

    Args:
        source: The source itself as a str, or its file as a `pathlib.Path`.
        device: A selector such as "gpu", or one of `devices()`. None is the CPU.
        kernels: Compile only these. A template is named so: "reduce<float, 256>".
        definitions: Macros, as by -D. A value of None only defines the name.
        include_folders: As by -I.
        file_name: For a str, the name in messages, and the folder of `#include "..."`.
        contract: Let a * b + c round once, so that devices may disagree.
        compiler: The CPU's compiler, by name or path.
        compiler_flags: More words for the device's compiler.
    """
    text = source if isinstance(source, str) else None
    name = file_name if isinstance(source, str) else source
    if text is not None and text.endswith((".cu", ".cuh")) and os.path.isfile(text):
        raise ArgumentError(f"a str is the source itself; for a file, pass Path({text!r})")
    handle = handle_of(device)
    program = _native.build(
        handle,
        text,
        None if name is None else os.fsencode(name),
        _CONTRACT if contract else 0,
        None if compiler is None else os.fsencode(compiler),
        _words(_definition(*pair) for pair in (definitions or {}).items()),
        _words(include_folders),
        _words(compiler_flags),
        None if kernels is None else _words(kernels),
    )
    return Program(handle, program)


def _definition(name: str, value: object) -> str:
    if value is None:
        return name
    return f"{name}={int(value) if isinstance(value, bool | np.bool_) else value}"


def _words(words: Iterable[Path]) -> list[bytes]:
    # A lone string is meant as one word, not as its letters.
    return [
        os.fsencode(each) for each in ([words] if isinstance(words, str | os.PathLike) else words)
    ]
