from collections.abc import Callable
from typing import Literal

from typing_extensions import TypeAlias

BACKEND: Literal["cuda", "hip", "host"]
VERSION: str

# An address, a wg_type and a count.
_Items: TypeAlias = tuple[int, int, int] | None
# The allocator of scratch, the device, the stream, and whether to wait for it.
_Place: TypeAlias = tuple[Callable[[int], tuple[object, int]], int, int, bool]
# A name; each axis's name, wg_axis_kind and defaults; the implementations; the maker of a case.
_Benchmark: TypeAlias = tuple[
    str, tuple[tuple[str, int, str], ...], tuple[str, ...], Callable[..., object]
]

def current_device() -> int: ...

# The address, the type, the shape, the device, and whether it is row-major and writable.
def read_capsule(
    capsule: object, /
) -> tuple[int, tuple[int, int, int], tuple[int, ...], tuple[int, int], bool, bool]: ...
def run(
    place: _Place,
    operation: int,
    type: int,
    input: int,
    rows: int,
    length: int,
    result: int,
    positions: _Items = None,
    other: _Items = None,
    is_reversed: bool = False,
    is_sorted: bool = False,
    k: int = 0,
    result_count: int = 0,
    /,
) -> None: ...
def main(argv: tuple[bytes, ...], benchmarks: tuple[_Benchmark, ...], /) -> int: ...
def add_input(
    case: object, name: str, type: int, count: int, is_sorted: bool, /, *between: float
) -> int: ...
def add_output(case: object, name: str, type: int, count: int, /) -> int: ...
def set_work(case: object, name: str, amount: float, /) -> None: ...
def mark_case(
    case: object,
    mark: Literal["unchecked", "unheld", "skipped", "refused", "failed"],
    reason: str = "",
    /,
) -> None: ...
