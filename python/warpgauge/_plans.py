"""Checks a call's types, shapes and options, and says what to allocate and run.

None of that depends on the arrays' contents or addresses, so a loop plans each of its calls once.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from ._libraries import Library, Order, Shape
from ._types import BOOL, HALVES, INT32, INT64, UINT64, Type

# In the order of `operations` in kernels.c.
_NOTHING, _SORT, _TOPK, _SEARCH, _MERGE, _SUM, _RUNS = range(7)


class Plan(NamedTuple):
    """The fields of wg_operands, with the order for an array in the place of each result."""

    operation: int
    type: int
    rows: int
    length: int
    result: Order | None
    positions: Order | None = None
    position_count: int = 0
    position_type: int = INT64.code
    other_count: int = 0
    other_type: int = INT64.code
    is_reversed: bool = False
    is_sorted: bool = False
    k: int = 0
    run_lengths: Order | None = None
    run_count: Order | None = None


def _cached(planner: Callable[..., Plan]) -> Callable[..., tuple[Any, ...]]:
    """C reads the plain tuple that this returns three times as fast as a named one."""

    @functools.lru_cache(maxsize=256, typed=True)
    def recall(*arguments: object) -> tuple[Any, ...]:
        if any(hasattr(each, "__dlpack__") for each in arguments):
            raise TypeError("an option that is an array can change, so its plan is not kept")
        return tuple(planner(*arguments))

    def plan(*arguments: object) -> tuple[Any, ...]:
        try:
            return recall(*arguments)
        except TypeError:  # if the planner raised it, it does so again
            pass
        return tuple(planner(*arguments))

    return plan


def _along(shape: Shape, dim: Any, axis: Any, default: int | None) -> tuple[Shape, int]:
    """The shape, which is flat for None, and the index of a dimension of adjacent items."""
    if dim != default and axis != default:
        raise TypeError("give dim or axis, not both")
    dim = axis if dim == default else dim
    if dim is None:
        return (math.prod(shape),), 0
    rank = len(shape)
    if not -rank <= operator.index(dim) < rank:
        raise IndexError(f"input has {rank} dimensions, so none is number {dim}")
    dim = operator.index(dim) % rank
    if math.prod(shape[dim + 1 :]) > 1:
        raise ValueError(
            f"dimension {dim} of input has a stride above 1: move it to the end, and pass a "
            "contiguous copy"
        )
    return shape, dim


def _refuse_halves(function: str, of: Type) -> None:
    if of in HALVES:
        raise TypeError(f"{function} does not take the dtype {of.name}")


def _length_of_vector(name: str, shape: Shape) -> int:
    if len(shape) != 1:
        raise ValueError(f"{name} has the shape {tuple(shape)}, and must have one dimension")
    return shape[0]


@_cached
def sort(
    library: Library,
    of: Type,
    shape: Shape,
    dim: int | None,
    axis: int | None,
    descending: bool,
    has_values: bool,
    has_indices: bool,
) -> Plan:
    # NumPy has `kind` in this place.
    if descending not in (False, True):
        raise TypeError(f"descending is {descending!r}, and must be a bool")
    shape, dim = _along(shape, dim, axis, -1)
    count = math.prod(shape)
    return Plan(
        _SORT if count else _NOTHING,
        of.code,
        math.prod(shape[:dim]),
        shape[dim],
        library.order(shape, of) if has_values else None,
        library.order(shape, INT64) if has_indices else None,
        count,
        is_reversed=descending,
    )


@_cached
def segmented_sort(
    library: Library,
    of: Type,
    shape: Shape,
    offset_type: Type,
    offset_shape: Shape,
    descending: bool,
    has_indices: bool,
) -> Plan:
    length = _length_of_vector("input", shape)
    if offset_type.name not in ("int32", "int64", "uint32", "uint64"):
        raise TypeError(
            f"offsets has the dtype {offset_type.name}, and needs integers of 32 or 64 bits"
        )
    offsets = _length_of_vector("offsets", offset_shape)
    if offsets < (2 if length else 1):
        raise ValueError("offsets must ascend from 0 to the length of input")
    whole = Plan(*sort(library, of, shape, -1, -1, descending, True, has_indices))
    # The offsets of an empty input are checked too.
    return whole._replace(operation=_SORT, other_count=offsets, other_type=offset_type.code)


@_cached
def topk(
    library: Library,
    of: Type,
    shape: Shape,
    dim: int | None,
    axis: int | None,
    k: int,
    smallest: bool,
    is_sorted: bool,
) -> Plan:
    shape, dim = _along(shape, dim, axis, -1)
    length = shape[dim]
    if not 0 <= k <= length:
        raise ValueError(f"k is {k}, and must be from 0 to {length}")
    shape = (*shape[:dim], k, *shape[dim + 1 :])
    count = math.prod(shape)
    return Plan(
        _TOPK if count else _NOTHING,
        of.code,
        math.prod(shape[:dim]),
        length,
        library.order(shape, of),
        library.order(shape, INT64),
        count,
        is_reversed=smallest,
        is_sorted=is_sorted,
        k=k,
    )


@_cached
def search(
    library: Library,
    of: Type,
    shape: Shape,
    needle_type: Type,
    needle_shape: Shape,
    is_upper: bool,
    out_int32: bool,
) -> Plan:
    _refuse_halves("searchsorted", of)
    length = _length_of_vector("sorted_sequence", shape)
    if needle_type is not of:
        raise TypeError(f"values has the dtype {needle_type.name}, and sorted_sequence {of.name}")
    if out_int32 and length >= 2**31:
        raise ValueError("out_int32 cannot hold the positions in 2^31 items or more")
    position_type = INT32 if out_int32 else INT64
    count = math.prod(needle_shape)
    return Plan(
        _SEARCH if count else _NOTHING,
        of.code,
        1,
        length,
        None,
        library.order(needle_shape, position_type),
        count,
        position_type.code,
        other_count=count,
        other_type=of.code,
        is_reversed=is_upper,
    )


@_cached
def merge(library: Library, of: Type, shape: Shape, rhs_type: Type, rhs_shape: Shape) -> Plan:
    _refuse_halves("merge", of)
    if rhs_type is not of:
        raise TypeError(f"other has the dtype {rhs_type.name}, and input {of.name}")
    length, rhs_length = _length_of_vector("input", shape), _length_of_vector("other", rhs_shape)
    return Plan(
        _MERGE if length + rhs_length else _NOTHING,
        of.code,
        1,
        length,
        library.order((length + rhs_length,), of),
        other_count=rhs_length,
        other_type=of.code,
    )


def is_summed_without_cast(of: Type, sum_type: Type) -> bool:
    return sum_type is of or ("float" not in of.name and sum_type in (INT64, UINT64))


@_cached
def cumsum(
    library: Library,
    of: Type,
    shape: Shape,
    dim: int | None,
    axis: int | None,
    sum_type: Type | None,
) -> Plan:
    """It may be run only if `is_summed_without_cast` holds."""
    shape, dim = _along(shape, dim, axis, None)
    if sum_type is None:
        is_unsigned = of.name[0] == "u" and not library.is_torch
        sum_type = of if "float" in of.name else UINT64 if is_unsigned else INT64
    if sum_type is BOOL or sum_type in HALVES:
        raise TypeError(
            f"cumsum cannot add in the dtype {sum_type.name}: pass a wider one as dtype"
        )
    count = math.prod(shape)
    return Plan(
        _SUM if count else _NOTHING,
        sum_type.code,
        math.prod(shape[:dim]),
        shape[dim],
        library.order(shape, sum_type),
        other_count=count if of.size < sum_type.size else 0,
        other_type=of.code,
    )


@_cached
def runs(
    library: Library, of: Type, shape: Shape, has_inverse: bool, has_counts: bool, padded: bool
) -> Plan:
    _refuse_halves("unique_consecutive", of)
    count = math.prod(shape)
    return Plan(
        _RUNS,
        of.code,
        1,
        count,
        library.order((count,), of),
        library.order(shape, INT64) if has_inverse or has_counts else None,
        count,
        run_lengths=library.order((count,), INT64) if has_counts else None,
        run_count=library.order((1,), INT64) if padded else None,
    )
