"""The kernels, with the arguments and results of their namesakes in PyTorch and NumPy."""

from __future__ import annotations

import math
import operator
from typing import Any, NamedTuple

from . import _native
from ._libraries import Array, Shape, library_of
from ._types import BOOL, HALVES, INT32, INT64, UINT8, UINT64, Type, type_named

# In the order of `operations` in kernels.c.
_SORT, _TOPK, _SEARCH, _MERGE, _SUM, _RUNS = range(6)


class ValuesAndIndices(NamedTuple):
    values: Array
    indices: Array


class _Call:
    """A function's first array, which decides the library, the device and the stream."""

    __slots__ = ("address", "array", "device", "library", "owners", "shape", "type")

    def __init__(self, array: Array, name: str = "input") -> None:
        self.array = array
        self.library = library_of(array)
        self.address, self.type, self.shape, self.device, owner = self.library.view(array, name)
        self.owners = [owner]

    def other(self, array: Array, name: str) -> tuple[int, Type, Shape]:
        address, of, shape, device, owner = self.library.view(array, name)
        if device != self.device:
            raise ValueError(f"{name} is on device {device}, and the first array on {self.device}")
        self.owners.append(owner)
        return address, of, shape

    def empty(self, shape: Shape, of: Type) -> tuple[Array, int]:
        return self.library.empty(shape, of, self.array, self.device)

    def scratch(self, size: int) -> tuple[Array, int]:
        return self.library.empty((size,), UINT8, self.array, self.device)

    def run(self, operation: int, rows: int, length: int, *operands: Any) -> None:
        place = (self.scratch, self.device, self.library.stream(self.device), self.library.waits)
        _native.run(place, operation, self.type.code, self.address, rows, length, *operands)

    def along(self, dim: int | None) -> tuple[Shape, int]:
        """The shape, which is flat for None, and the index of a dimension of adjacent items."""
        if dim is None:
            return (math.prod(self.shape),), 0
        shape = self.shape
        rank = len(shape)
        if not -rank <= operator.index(dim) < rank:
            raise IndexError(f"input has {rank} dimensions, so none is number {dim}")
        dim %= rank
        if dim + 1 < rank and math.prod(shape[dim + 1 :]) > 1:
            raise ValueError(
                f"dimension {dim} of input has a stride above 1: move it to the end, and pass a "
                "contiguous copy"
            )
        return shape, dim

    def refuse_halves(self, function: str) -> None:
        if self.type in HALVES:
            raise TypeError(f"{function} does not take the dtype {self.type.name}")


def _either(dim: int | None, axis: int | None, default: int | None) -> int | None:
    if dim != default and axis != default:
        raise TypeError("give dim or axis, not both")
    return axis if dim == default else dim


def _require_vector(name: str, shape: Shape) -> int:
    if len(shape) != 1:
        raise ValueError(f"{name} has the shape {tuple(shape)}, and must have one dimension")
    return shape[0]


def _sort(
    call: _Call,
    dim: int | None,
    descending: bool,
    has_indices: bool,
    offsets: tuple[int, int, int] | None = None,
) -> Any:
    # NumPy has `kind` in this place.
    if descending not in (False, True):
        raise TypeError(f"descending is {descending!r}, and must be a bool")
    shape, dim = call.along(dim)
    count = math.prod(shape)
    values, address = call.empty(shape, call.type)
    indices, positions = call.empty(shape, INT64) if has_indices else (None, 0)
    # The offsets of an empty input are checked too.
    if count or offsets:
        found = (positions, INT64.code, count)
        rows = math.prod(shape[:dim])
        call.run(_SORT, rows, shape[dim], address, found, offsets, descending)
    return ValuesAndIndices(values, indices) if has_indices else values


def sort(
    input: Array,
    dim: int | None = -1,
    descending: bool = False,
    stable: bool | None = None,
    *,
    axis: int | None = -1,
    kind: str | None = None,
    return_indices: bool | None = None,
) -> Any:
    """Sorts along the last dimension, stably for any `stable` or `kind`. NaNs are the greatest.

    A tensor gives (values, indices), as torch.sort does, and any other array gives the values, as
    numpy.sort does. `return_indices` chooses for both.
    """
    call = _Call(input)
    has_indices = call.library.is_torch if return_indices is None else return_indices
    return _sort(call, _either(dim, axis, -1), descending, has_indices)


def argsort(
    input: Array,
    dim: int | None = -1,
    descending: bool = False,
    stable: bool | None = None,
    *,
    axis: int | None = -1,
    kind: str | None = None,
) -> Array:
    """The int64 indices of `sort`."""
    return _sort(_Call(input), _either(dim, axis, -1), descending, True).indices


def segmented_sort(
    input: Array, offsets: Array, descending: bool = False, *, return_indices: bool | None = None
) -> Any:
    """Sorts each input[offsets[i]:offsets[i + 1]], with the results of `sort`.

    The offsets ascend from 0 to len(input). An index counts from the start of its segment.
    """
    call = _Call(input)
    _require_vector("input", call.shape)
    address, of, shape = call.other(offsets, "offsets")
    if of.name not in ("int32", "int64", "uint32", "uint64"):
        raise TypeError(f"offsets has the dtype {of.name}, and needs integers of 32 or 64 bits")
    if _require_vector("offsets", shape) < (2 if call.shape[0] else 1):
        raise ValueError("offsets must ascend from 0 to the length of input")
    has_indices = call.library.is_torch if return_indices is None else return_indices
    return _sort(call, 0, descending, has_indices, (address, of.code, shape[0]))


def topk(
    input: Array,
    k: int,
    dim: int | None = -1,
    largest: bool = True,
    sorted: bool = True,
    *,
    axis: int | None = -1,
) -> ValuesAndIndices:
    """The k largest or smallest items along the last dimension, as torch.topk gives them."""
    call = _Call(input)
    shape, dim = call.along(_either(dim, axis, -1))
    k, length = operator.index(k), shape[dim]
    if not 0 <= k <= length:
        raise ValueError(f"k is {k}, and must be from 0 to {length}")
    shape = (*shape[:dim], k, *shape[dim + 1 :])
    count = math.prod(shape)
    values, address = call.empty(shape, call.type)
    indices, positions = call.empty(shape, INT64)
    if count:
        found = (positions, INT64.code, count)
        call.run(_TOPK, count // k, length, address, found, None, not largest, sorted, k)
    return ValuesAndIndices(values, indices)


def searchsorted(
    sorted_sequence: Array,
    values: Array,
    side: str | None = None,
    *,
    right: bool = False,
    out_int32: bool = False,
) -> Array:
    """Where each value would go in an ascending vector. NaNs sort last, as in NumPy."""
    if side not in (None, "left", "right") or (side == "left" and right):
        raise ValueError(f"side is {side!r}, and must be 'right' or, without right=True, 'left'")
    call = _Call(sorted_sequence, "sorted_sequence")
    call.refuse_halves("searchsorted")
    length = _require_vector("sorted_sequence", call.shape)
    needles, of, shape = call.other(values, "values")
    if of is not call.type:
        raise TypeError(f"values has the dtype {of.name}, and sorted_sequence {call.type.name}")
    if out_int32 and length >= 2**31:
        raise ValueError("out_int32 cannot hold the positions in 2^31 items or more")
    position_type = INT32 if out_int32 else INT64
    result, address = call.empty(shape, position_type)
    count = math.prod(shape)
    if count:
        found = (address, position_type.code, count)
        call.run(_SEARCH, 1, length, 0, found, (needles, of.code, count), right or side == "right")
    return result


def merge(input: Array, other: Array) -> Array:
    """Merges two ascending vectors. `input` wins ties, and NaNs sort last."""
    call = _Call(input)
    call.refuse_halves("merge")
    rhs, of, shape = call.other(other, "other")
    if of is not call.type:
        raise TypeError(f"other has the dtype {of.name}, and input {call.type.name}")
    length, rhs_length = _require_vector("input", call.shape), _require_vector("other", shape)
    result, address = call.empty((length + rhs_length,), of)
    if length + rhs_length:
        call.run(_MERGE, 1, length, address, None, (rhs, of.code, rhs_length))
    return result


def cumsum(
    input: Array, dim: int | None = None, dtype: object = None, *, axis: int | None = None
) -> Array:
    """The running sums along the last dimension, or of all items if no dimension is given.

    Integers are widened to 64 bits first, unless `dtype` says otherwise.
    """
    call = _Call(input)
    shape, dim = call.along(_either(dim, axis, None))
    if dtype is not None:
        # To an axis "float" is C's, but here it is NumPy's.
        of = type_named(float if isinstance(dtype, str) and dtype == "float" else dtype)
    elif "float" in call.type.name:
        of = call.type
    else:
        of = UINT64 if call.type.name[0] == "u" and not call.library.is_torch else INT64
    if of is BOOL or of in HALVES:
        raise TypeError(f"cumsum cannot add in the dtype {of.name}: pass a wider one as dtype")
    if of is not call.type:
        call = _Call(call.library.cast(input, of))
    result, address = call.empty(shape, of)
    count = math.prod(shape)
    if count:
        call.run(_SUM, count // shape[dim], shape[dim], address)
    return result


def unique_consecutive(
    input: Array, return_inverse: bool = False, return_counts: bool = False, *, padded: bool = False
) -> Any:
    """The first item of each run of equal ones, as torch.unique_consecutive gives them.

    It waits for the device, to learn the number of runs. With `padded` it does not, and so can be
    captured in a graph: the values and the counts are as long as the input, and a last result, an
    array of one int64, says how many of them are valid.
    """
    call = _Call(input)
    call.refuse_halves("unique_consecutive")
    count = math.prod(call.shape)
    values, address = call.empty((count,), call.type)
    has_inverse = return_inverse or return_counts
    inverse, runs = call.empty(call.shape, INT64) if has_inverse else (None, 0)
    counts, lengths = call.empty((count,), INT64) if return_counts else (None, 0)
    total, total_address = call.empty((1,), INT64)
    found = (runs, INT64.code, count), (lengths, INT64.code, count)
    call.run(_RUNS, 1, count, address, *found, False, False, 0, total_address)
    valid = slice(None if padded else int(total[0]))
    results = [values[valid]]
    if return_inverse:
        results.append(inverse)
    if counts is not None:
        results.append(counts[valid])
    if padded:
        results.append(total)
    return tuple(results) if len(results) > 1 else results[0]
