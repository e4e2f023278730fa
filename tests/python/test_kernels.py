"""Every function against NumPy, on seeded arrays with ties, extremes, both zeros and NaNs."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy
import pytest

import warpgauge
from warpgauge import _libraries, _native

INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
NUMBERS = [*INTEGERS, "float32", "float64", "bool"]
VECTORS = [(0,), (1,), (2,), (33,), (700,), (9001,)]
BATCHES = [(0, 5), (5, 0), (1, 70), (300, 3), (2, 3, 129), (3, 2500)]

assert_same = functools.partial(numpy.testing.assert_array_equal, strict=True)


def random_array(random: numpy.random.Generator, dtype: str, shape: tuple[int, ...]) -> Any:
    if dtype == "bool":
        return random.random(shape) < 0.5
    distinct = int(random.choice([3, 1 + math.prod(shape)]))
    pool = numpy.frombuffer(random.bytes(distinct * numpy.dtype(dtype).itemsize), dtype)
    if dtype in INTEGERS:
        special = [numpy.iinfo(dtype).min, numpy.iinfo(dtype).max, 0]
        pool = numpy.append(pool, numpy.array(special, dtype))
    else:
        nans = [math.nan, -math.nan] if random.random() < 0.6 else []
        odd = numpy.array([0.0, -0.0, math.inf, -math.inf, *nans], dtype)
        pool = numpy.append(pool[~numpy.isnan(pool)], odd)
    return random.choice(pool, shape)


def arrays(dtype: str, shapes: list[Any]) -> Iterator[tuple[numpy.random.Generator, Any]]:
    random = numpy.random.default_rng(list(dtype.encode()))
    for shape in shapes:
        x = random_array(random, dtype, shape)
        before = x.tobytes()
        yield random, x
        assert x.tobytes() == before


def stable_order(x: Any, descending: bool) -> Any:
    if not descending:
        return numpy.argsort(x, kind="stable")
    return x.shape[-1] - 1 - numpy.argsort(x[..., ::-1], kind="stable")[..., ::-1]


@pytest.mark.parametrize("dtype", [*NUMBERS, "float16"])
def test_sort_and_argsort(dtype: str) -> None:
    for random, x in arrays(dtype, [*VECTORS, *BATCHES]):
        descending = bool(random.integers(2))
        order = stable_order(x, descending)
        assert_same(warpgauge.argsort(x, descending=descending), order)
        assert_same(warpgauge.sort(x, -1, descending), numpy.take_along_axis(x, order, -1))


@pytest.mark.parametrize("dtype", [*NUMBERS, "float16"])
def test_segmented_sort(dtype: str) -> None:
    for random, x in arrays(dtype, VECTORS):
        cuts = numpy.sort(random.integers(0, x.size + 1, random.choice([0, 3, 60])))
        offsets = numpy.array([0, *cuts, x.size], random.choice(["int32", "int64", "uint32"]))
        descending = bool(random.integers(2))
        values, indices = warpgauge.segmented_sort(x, offsets, descending, return_indices=True)
        for start, end in zip(offsets, offsets[1:]):
            order = stable_order(x[start:end], descending)
            assert_same(indices[start:end], order)
            assert_same(values[start:end], x[start:end][order])
        assert_same(warpgauge.segmented_sort(x, offsets, descending), values)


@pytest.mark.parametrize("dtype", [*NUMBERS, "float16"])
def test_topk(dtype: str) -> None:
    for random, x in arrays(dtype, [*VECTORS, *BATCHES]):
        length = x.shape[-1]
        k = int(random.choice([length, min(length, 5), random.integers(length + 1)]))
        largest, is_sorted = map(bool, random.integers(2, size=2))
        values, indices = warpgauge.topk(x, k, largest=largest, sorted=is_sorted)
        best = numpy.take_along_axis(x, stable_order(x, largest)[..., :k], -1)
        assert_same(numpy.sort(values), numpy.sort(best))
        if is_sorted:
            assert_same(values, best)
        assert_same(numpy.take_along_axis(x, indices, -1), values)
        assert indices.dtype == "int64" and (numpy.diff(numpy.sort(indices)) > 0).all()


@pytest.mark.parametrize("dtype", NUMBERS)
def test_searchsorted_and_merge(dtype: str) -> None:
    for random, x in arrays(dtype, VECTORS * 2):
        haystack = numpy.sort(x)
        strangers = random_array(random, dtype, (int(random.choice([0, 1, 400])),))
        needles = numpy.append(strangers, x[::3])
        for side in ("left", "right"):
            expected = haystack.searchsorted(needles, side)
            assert_same(warpgauge.searchsorted(haystack, needles, side), expected)
        found = warpgauge.searchsorted(haystack, needles[None], right=True, out_int32=True)
        assert_same(found, expected.astype("int32")[None])
        other = numpy.sort(needles)
        merged = numpy.sort(numpy.append(haystack, other), kind="stable")
        # The bits show that a tie of zeros or of NaNs went to the left.
        assert warpgauge.merge(haystack, other).tobytes() == merged.tobytes()


@pytest.mark.parametrize("dtype", NUMBERS)
def test_cumsum(dtype: str) -> None:
    for random, x in arrays(dtype, [*VECTORS, *BATCHES]):
        if "float" in dtype:
            # These add exactly, in any order.
            x = random.integers(-100, 100, x.shape).astype(dtype)
            x.flat[x.size // 2 : x.size // 2 + 1] = random.choice([0, math.inf, math.nan])
        assert_same(warpgauge.cumsum(x), numpy.cumsum(x))
        assert_same(warpgauge.cumsum(x, axis=-1), numpy.cumsum(x, -1))
        if dtype in INTEGERS:
            assert_same(warpgauge.cumsum(x, -1, x.dtype), numpy.cumsum(x, -1, x.dtype))


@pytest.mark.parametrize("dtype", NUMBERS)
def test_unique_consecutive(dtype: str) -> None:
    for _, x in arrays(dtype, [*VECTORS, (4, 50)]):
        flat = x.ravel()
        is_head = numpy.append(True, flat[1:] != flat[:-1])[: x.size]
        values, inverse, counts = warpgauge.unique_consecutive(x, True, True)
        assert_same(values, flat[is_head])
        assert_same(inverse, (is_head.cumsum() - 1).reshape(x.shape))
        assert_same(counts, numpy.diff(numpy.append(numpy.flatnonzero(is_head), x.size)))
        assert_same(warpgauge.unique_consecutive(x), values)
        padded, all_counts, total = warpgauge.unique_consecutive(x, False, True, padded=True)
        assert padded.shape == all_counts.shape == flat.shape
        assert_same(padded[: total[0]], values)
        assert_same(all_counts[: total[0]], counts)


def test_views_and_axes() -> None:
    x = numpy.arange(12, 0, -1, dtype="int16")
    assert_same(warpgauge.sort(x[3:]), numpy.sort(x[3:]))
    assert_same(warpgauge.sort(x.reshape(3, 4), axis=None), numpy.sort(x))
    assert_same(warpgauge.sort(x[:, None], axis=0), numpy.sort(x)[:, None])
    assert_same(warpgauge.searchsorted(numpy.sort(x), numpy.array(5, "int16")), numpy.array(4))


def test_odd_arrays() -> None:
    x = numpy.arange(4.0, 0, -1)
    assert_same(warpgauge.cumsum(x, dtype="float"), x.cumsum(dtype="float"))
    assert_same(warpgauge.cumsum(numpy.array(3)), numpy.array([3]))
    assert_same(warpgauge.sort(numpy.broadcast_to(x, (1, 4))), numpy.sort(x)[None])
    assert_same(warpgauge.sort(x[:1][::-1]), x[:1])
    for offsets in ([0], [0, 0, 0]):
        assert_same(warpgauge.segmented_sort(x[:0], numpy.array(offsets)), x[:0])


class Foreign:
    """An array that has nothing but the first version of DLPack."""

    def __init__(self, array: Any, device: tuple[int, int] = (1, 0)) -> None:
        self.array = array
        self.device_pair = device

    def __dlpack__(self, stream: None = None) -> Any:
        return self.array.__dlpack__()

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device_pair


class Standard(Foreign):
    """An array of a library that follows the array API standard."""

    device = "only"

    def __array_namespace__(self) -> Any:
        return self

    int64, uint8 = "int64", "uint8"

    def empty(self, shape: tuple[int, ...], dtype: str, device: str) -> Standard:
        assert device == "only"
        return Standard(numpy.empty(shape, dtype))


def test_other_libraries() -> None:
    x = numpy.array([3, 1, 2])
    assert_same(warpgauge.sort(Foreign(x)), numpy.sort(x))
    result = warpgauge.sort(Standard(x))
    assert isinstance(result, Standard)
    assert_same(result.array, numpy.sort(x))


X = numpy.arange(6, dtype="int32")
KIND: Any = "stable"
REFUSALS: list[tuple[type[Exception], str, Callable[[], object]]] = [
    (ValueError, "input is on the device cuda", lambda: warpgauge.sort(Foreign(X, (2, 0)))),
    (TypeError, "input is a list", lambda: warpgauge.sort([1])),
    (TypeError, "complex64", lambda: warpgauge.sort(X.astype("complex64"))),
    (BufferError, "input, of dtype >i4", lambda: warpgauge.sort(X.astype(">i4"))),
    (TypeError, "masked", lambda: warpgauge.sort(numpy.ma.masked_less(X, 2))),
    (ValueError, "input has strides", lambda: warpgauge.sort(X[::2])),
    (ValueError, "input has strides", lambda: warpgauge.sort(X.reshape(2, 3).T)),
    (ValueError, "other has strides", lambda: warpgauge.merge(X, X[::-1])),
    (ValueError, "not aligned", lambda: warpgauge.sort(X.view("uint8")[1:9].view("int32"))),
    (ValueError, "dimension 0 .* stride", lambda: warpgauge.cumsum(X.reshape(2, 3), 0)),
    (IndexError, "none is number 1", lambda: warpgauge.argsort(X, 1)),
    (TypeError, "dim or axis", lambda: warpgauge.sort(X, 0, axis=0)),
    (TypeError, "descending is 'stable'", lambda: warpgauge.sort(X, -1, KIND)),
    (ValueError, "k is 7", lambda: warpgauge.topk(X, 7)),
    (ValueError, "k is -1", lambda: warpgauge.topk(X, -1)),
    (TypeError, "values has the dtype int8", lambda: warpgauge.searchsorted(X, X.astype("int8"))),
    (ValueError, "side is 'up'", lambda: warpgauge.searchsorted(X, X, "up")),
    (ValueError, "one dimension", lambda: warpgauge.searchsorted(X[None], X)),
    (TypeError, "float16", lambda: warpgauge.cumsum(X.astype("float16"))),
    (TypeError, "float16", lambda: warpgauge.unique_consecutive(X.astype("float16"))),
    (ValueError, "offsets must ascend", lambda: warpgauge.segmented_sort(X[:0], X)),
    (TypeError, "offsets has the dtype", lambda: warpgauge.segmented_sort(X, X.astype("float32"))),
]


@pytest.mark.parametrize(("kind", "message", "call"), REFUSALS)
def test_refusals(kind: type[Exception], message: str, call: Callable[[], object]) -> None:
    with pytest.raises(kind, match=message):
        call()


@pytest.mark.parametrize("offsets", [[], [0], [1, 6], [0, 5], [0, 4, 3, 6], [0, -1, 6], [0, 7, 6]])
def test_bad_offsets(offsets: list[int]) -> None:
    with pytest.raises(ValueError, match="offsets must ascend"):
        warpgauge.segmented_sort(X, numpy.array(offsets, "int32"))


def test_a_repeated_call_is_replayed_on_new_contents_and_never_for_other_arguments(
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    # NumPy's allocator does not repeat addresses as reliably as those of a GPU do.
    arenas = [numpy.empty(1 << 20, "uint8") for _ in range(3)]
    turns = itertools.cycle(arenas)
    place = _libraries.NumPy.place

    def empty(shape: tuple[int, ...], dtype: str) -> Any:
        return numpy.ndarray(shape, dtype, next(turns))

    monkeypatch.setattr(_libraries.NumPy, "place", lambda *given: (empty, *place(*given)[1:]))
    random = numpy.random.default_rng(1)
    x = numpy.empty(300, "int32")
    before = _native.replay_count()
    for _ in range(12):
        for k, largest in ((5, True), (5, False), (6, True)):
            x[:] = random.permutation(300)
            best = numpy.arange(299, 299 - k, -1) if largest else numpy.arange(k)
            values, indices = warpgauge.topk(x, k, largest=largest)
            assert values.tolist() == x[indices].tolist() == best.tolist()
    replays = _native.replay_count()
    assert replays > before
    warpgauge.measure(lambda: warpgauge.topk(x, 5), benchmark_min_time="20x")
    assert _native.replay_count() == replays


def test_an_option_may_be_an_array() -> None:
    x = numpy.array([3, 1, 2])
    descending: Any = numpy.array(True)
    first: Any = numpy.array(0)
    assert warpgauge.sort(x, first, descending).tolist() == [3, 2, 1]
    descending[...] = False
    assert warpgauge.sort(x, first, descending).tolist() == [1, 2, 3]
