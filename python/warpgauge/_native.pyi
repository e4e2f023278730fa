from collections.abc import Callable
from typing import Any, Literal

from typing_extensions import TypeAlias

from ._libraries import Place

BACKEND: Literal["cuda", "hip", "host"]
VERSION: str

# A name; each axis's name, wg_axis_kind and defaults; the implementations; the maker of a case.
_Benchmark: TypeAlias = tuple[
    str, tuple[tuple[str, int, str], ...], tuple[str, ...], Callable[..., object]
]

def current_device() -> int: ...

# The address, the type, the shape, the device, and whether it is row-major and writable.
def read_capsule(
    capsule: object, /
) -> tuple[int, tuple[int, int, int], tuple[int, ...], tuple[int, int], bool, bool]: ...

# A Plan's four results, with None for those that it has no order for. The number of runs is then
# an int instead, for which it waits.
def run(plan: tuple[Any, ...], place: Place, input: int, other: int, /) -> tuple[Any, ...]: ...
def replay_count() -> int: ...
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
