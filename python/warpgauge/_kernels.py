"""The kernels, with the arguments and results of their namesakes in PyTorch and NumPy."""

from __future__ import annotations

import operator
from typing import Any, NamedTuple

from . import _native, _plans
from ._libraries import Array, Library, View, library_of
from ._types import type_named


class ValuesAndIndices(NamedTuple):
    values: Array
    indices: Array


def _view_beside(library: Library, device: int, array: Array, name: str) -> View:
    """Of a later argument. The first one decides the library, the device and the stream."""
    view = library.view(array, name)
    if view[3] != device:
        raise ValueError(f"{name} is on device {view[3]}, and the first array on {device}")
    return view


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
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    has_indices = library.is_torch if return_indices is None else bool(return_indices)
    plan = _plans.sort(library, of, shape, dim, axis, descending, True, has_indices)
    values, indices, _, _ = _native.run(plan, library.place(input, device), address, 0)
    return ValuesAndIndices(values, indices) if has_indices else values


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
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    plan = _plans.sort(library, of, shape, dim, axis, descending, False, True)
    return _native.run(plan, library.place(input, device), address, 0)[1]


def segmented_sort(
    input: Array, offsets: Array, descending: bool = False, *, return_indices: bool | None = None
) -> Any:
    """Sorts each input[offsets[i]:offsets[i + 1]], with the results of `sort`.

    The offsets ascend from 0 to len(input). An index counts from the start of its segment.
    """
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    cuts = _view_beside(library, device, offsets, "offsets")
    has_indices = library.is_torch if return_indices is None else bool(return_indices)
    plan = _plans.segmented_sort(library, of, shape, cuts[1], cuts[2], descending, has_indices)
    values, indices, _, _ = _native.run(plan, library.place(input, device), address, cuts[0])
    return ValuesAndIndices(values, indices) if has_indices else values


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
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    plan = _plans.topk(library, of, shape, dim, axis, operator.index(k), not largest, bool(sorted))
    values, indices, _, _ = _native.run(plan, library.place(input, device), address, 0)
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
    library = library_of(sorted_sequence)
    address, of, shape, device, _owner = library.view(sorted_sequence, "sorted_sequence")
    needles = _view_beside(library, device, values, "values")
    is_upper = bool(right) or side == "right"
    plan = _plans.search(library, of, shape, needles[1], needles[2], is_upper, out_int32)
    return _native.run(plan, library.place(sorted_sequence, device), address, needles[0])[1]


def merge(input: Array, other: Array) -> Array:
    """Merges two ascending vectors. `input` wins ties, and NaNs sort last."""
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    rhs = _view_beside(library, device, other, "other")
    plan = _plans.merge(library, of, shape, rhs[1], rhs[2])
    return _native.run(plan, library.place(input, device), address, rhs[0])[0]


def cumsum(
    input: Array, dim: int | None = None, dtype: object = None, *, axis: int | None = None
) -> Array:
    """The running sums along the last dimension, or of all items if no dimension is given.

    Integers are widened to 64 bits first, unless `dtype` says otherwise.
    """
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    sum_type = None
    if dtype is not None:
        # To an axis "float" is C's, but here it is NumPy's.
        sum_type = type_named(float if isinstance(dtype, str) and dtype == "float" else dtype)
    plan = _plans.cumsum(library, of, shape, dim, axis, sum_type)
    if sum_type and not _plans.is_summed_without_cast(of, sum_type):
        return cumsum(library.cast(input, sum_type), dim, dtype, axis=axis)
    return _native.run(plan, library.place(input, device), address, address)[0]


def unique_consecutive(
    input: Array, return_inverse: bool = False, return_counts: bool = False, *, padded: bool = False
) -> Any:
    """The first item of each run of equal ones, as torch.unique_consecutive gives them.

    It waits for the device, to learn the number of runs. With `padded` it does not, and so can be
    captured in a graph: the values and the counts are as long as the input, and a last result, an
    array of one int64, says how many of them are valid.
    """
    library = library_of(input)
    address, of, shape, device, _owner = library.view(input, "input")
    plan = _plans.runs(library, of, shape, return_inverse, return_counts, padded)
    values, inverse, counts, total = _native.run(plan, library.place(input, device), address, 0)
    results = [values if padded else values[:total]]
    if return_inverse:
        results.append(inverse)
    if counts is not None:
        results.append(counts if padded else counts[:total])
    if padded:
        results.append(total)
    return tuple(results) if len(results) > 1 else results[0]
