"""The module built from bench/contenders. Nothing here imports NumPy."""

import ctypes
import enum
import itertools

from .contenders import function_name


class BenchError(Exception):
    exit_code = 3


class UsageError(BenchError):
    exit_code = 2


class WrongResultError(BenchError):
    exit_code = 1


class Outcome(enum.IntEnum):
    DONE = 0
    UNSUPPORTED = 1
    FAILED = 2


class Job(ctypes.Structure):
    _fields_ = (
        ("keys", ctypes.c_void_p),
        ("arrays", ctypes.c_size_t),
        ("n", ctypes.c_size_t),
        ("type", ctypes.c_int),
        ("threads", ctypes.c_uint32),
        ("has_nan", ctypes.c_bool),
        ("as_rows", ctypes.c_bool),
        ("operand", ctypes.c_void_p),
        ("count", ctypes.c_size_t),
        ("output", ctypes.c_void_p),
        ("index_size", ctypes.c_size_t),
    )


def symbol(action: str, contender: str) -> str:
    return f"bench_{action}_{function_name(contender)}"


class Library:
    def __init__(self, path: str) -> None:
        self._module = ctypes.PyDLL(path)  # keeps the interpreter's lock, which NumPy's API needs
        self._unlocked = ctypes.CDLL(path)
        if error := self._text("bench_environment_error"):
            raise UsageError(error)
        self.isa = self._text("bench_isa")
        self.compiler = self._text("bench_compiler")
        self.default_threads: int = self._module.bench_default_threads()
        names = (self._text("bench_distribution_name", i) for i in itertools.count())
        self.distributions = tuple(itertools.takewhile(bool, names))

    def _text(self, name: str, *arguments: int | bytes) -> str:
        function = self._module[name]
        function.restype = ctypes.c_char_p
        text: bytes | None = function(*arguments)
        return text.decode() if text else ""

    def offers(self, action: str, contender: str) -> bool:
        return hasattr(self._module, symbol(action, contender))

    def start(self, maker: str) -> str:
        """Holds a maker's contenders to shoal's instruction set, and returns their version."""
        version = self._text(symbol("start", maker), self.isa.encode())
        if not version:
            raise BenchError(f"{maker} can't be held to the instruction set {self.isa}")
        return version

    def generate(self, job: Job, distribution: str, seed: int) -> None:
        number = self.distributions.index(distribution)
        self._unlocked.bench_generate(ctypes.byref(job), number, ctypes.c_uint64(seed))

    def time(self, operation: str, contender: str, job: Job) -> float | None:
        """The seconds that the job took, or None if the contender can't do it."""
        seconds = ctypes.c_double()
        function = self._module[symbol(operation, contender)]
        outcome = self._module.bench_time(function, ctypes.byref(job), ctypes.byref(seconds))
        if outcome == Outcome.FAILED:
            raise BenchError(f"{contender} failed at the {operation} of {job.n} keys")
        return seconds.value if outcome == Outcome.DONE else None
