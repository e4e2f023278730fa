"""Holds a function's results against a reference's."""

from __future__ import annotations

from typing import Any

import numpy

from ._libraries import to_host

HostArrays = list[numpy.ndarray[Any, Any]]


def _host_copy(array: object) -> numpy.ndarray[Any, Any]:
    if numpy.ma.is_masked(array):
        raise TypeError("an array with masked items cannot be compared")
    copy = to_host(array)
    if copy.dtype == object:
        raise TypeError(f"this {type(array).__name__} is no array of numbers")
    return copy


def host_copies(results: object) -> HostArrays:
    """Of an array, or of a tuple of them."""
    arrays = results if isinstance(results, (tuple, list)) else [results]
    if results is None or not arrays:
        raise ValueError("it returned no array, so nothing can be compared")
    return [_host_copy(array) for array in arrays]


def difference(found: HostArrays, expected: HostArrays, rtol: float, atol: float) -> str | None:
    """Says what is wrong first. A NaN matches only a NaN, and an infinity only itself."""
    if len(found) != len(expected):
        return f"it gave {len(found)} results, and the reference {len(expected)}"
    for number, (ours, theirs) in enumerate(zip(found, expected)):
        name = f"result {number}" if len(found) > 1 else "the result"
        if ours.shape != theirs.shape:
            return f"{name} has the shape {ours.shape}, not {theirs.shape}"
        is_right = (ours == theirs) | ((ours != ours) & (theirs != theirs))
        if (rtol or atol) and not is_right.all():
            # In 16 or 32 bits the difference or the bound could overflow, and a float64 would
            # round an integer of 64.
            least = numpy.longdouble if theirs.dtype in ("int64", "uint64") else numpy.float64
            wide = theirs.astype(numpy.result_type(theirs, least))
            with numpy.errstate(all="ignore"):
                is_right |= numpy.isclose(ours, wide, rtol, atol)
        wrong = numpy.flatnonzero(~is_right)
        if wrong.size:
            first = wrong[0]
            return (
                f"item {first} of {name} is {ours.flat[first]!s}, not {theirs.flat[first]!s}; "
                f"{wrong.size} of {ours.size} items are wrong"
            )
    return None
