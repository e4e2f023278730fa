"""Calls warpgauge's kernels on DLPack arrays, and times Python functions in its harness."""

from ._benchmarks import benchmark, main
from ._cases import Input, Output
from ._kernels import (
    ValuesAndIndices,
    argsort,
    cumsum,
    merge,
    searchsorted,
    segmented_sort,
    sort,
    topk,
    unique_consecutive,
)
from ._measure import MeasurementError, measure
from ._native import BACKEND, VERSION
from ._results import load

__version__ = VERSION
__all__ = [
    "BACKEND",
    "Input",
    "MeasurementError",
    "Output",
    "ValuesAndIndices",
    "argsort",
    "benchmark",
    "cumsum",
    "load",
    "main",
    "measure",
    "merge",
    "searchsorted",
    "segmented_sort",
    "sort",
    "topk",
    "unique_consecutive",
]
