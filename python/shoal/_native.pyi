from typing import Any, TypeAlias, final, type_check_only

from ._arrays import Array

@final
@type_check_only
class DeviceHandle: ...

@final
@type_check_only
class ProgramHandle: ...

@final
@type_check_only
class BufferHandle: ...

# Flags, threads, algorithm and device.
SortOptions: TypeAlias = tuple[int, int, int, DeviceHandle | None] | None
# Grid, block, shared bytes and items.
LaunchSize: TypeAlias = tuple[tuple[int, ...], tuple[int, ...], int, int]
Argument: TypeAlias = BufferHandle | int | float | bytes | list[Argument] | None
# Device, program, kernel, size and arguments.
Launch: TypeAlias = tuple[DeviceHandle, ProgramHandle, str, LaunchSize, list[Argument]]
# Name, spelling, shoal_type, flags, count and members.
ParameterRow: TypeAlias = tuple[str, str, int, int, int, list[ParameterRow]]

version: str

def sort(keys: Array, type: int, length: int, is_time: bool, options: SortOptions, /) -> None: ...
def argsort(
    keys: Array, type: int, length: int, k: int, indices: Array, options: SortOptions, /
) -> None: ...
def argsort_columns(
    columns: list[tuple[Array, int, int]], length: int, indices: Array, options: SortOptions, /
) -> None: ...
def list_devices() -> list[Any]: ...
def open_device(selector: str, /) -> DeviceHandle: ...
def create_buffer(device: DeviceHandle, initial: Array, /) -> BufferHandle: ...
def find_variable(program: ProgramHandle, name: str, /) -> BufferHandle: ...
def buffer_size(buffer: BufferHandle, /) -> int: ...
def read_buffer(device: DeviceHandle, buffer: BufferHandle, into: Array, /) -> None: ...
def write_buffer(device: DeviceHandle, buffer: BufferHandle, source: Array, /) -> None: ...
def build(
    device: DeviceHandle,
    source: str | None,
    file_name: bytes | None,
    flags: int,
    compiler: bytes | None,
    definitions: list[bytes],
    include_folders: list[bytes],
    compiler_flags: list[bytes],
    kernels: list[bytes] | None,
    /,
) -> ProgramHandle: ...
def describe(
    program: ProgramHandle, /
) -> tuple[str, list[tuple[str, list[ParameterRow]]], list[ParameterRow]]: ...
def launch(request: Launch, /) -> None: ...
def check(request: Launch, outputs: list[bytes], time_limit: float, /) -> list[Any]: ...
