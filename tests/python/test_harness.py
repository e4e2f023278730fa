"""The decorator, as a program, and `measure`."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy
import pytest

import warpgauge

PREAMBLE = """
import functools, numpy, os, signal, warpgauge
from warpgauge import Input, Output
declare = functools.partial(
    warpgauge.benchmark, axes={"elements": [100]}, reference=lambda x: numpy.sort(x),
    arguments=lambda elements: {"x": Input(elements, "int32")})
"""


def run(folder: Path, source: str, *options: str) -> tuple[int, str, list[dict[str, Any]]]:
    program, report = folder / "bench.py", folder / "report.json"
    program.write_text(f"{PREAMBLE}{source}\nwarpgauge.main()\n")
    quick = ["--benchmark_min_time=2x", f"--benchmark_out={report}"]
    done = subprocess.run([sys.executable, str(program), *quick, *options], capture_output=True)
    return done.returncode, done.stderr.decode(), warpgauge.load(report) if report.exists() else []


@pytest.mark.parametrize("mode", ["--launch=graph", "--inputs=fresh", "--check_streams"])
def test_axes_rivals_and_work(tmp_path: Path, mode: str) -> None:
    source = """
@warpgauge.benchmark(
    axes={"input_type": ["float16", numpy.int32], "rows": 3, "scale": [0.5], "tag": "a b",
          "distribution": "normal"},
    arguments=lambda input_type, rows, scale, tag: {
        "x": Input((rows, 8), input_type, between=(0, 9)), "out": Output((rows, 8)), "by": scale},
    rivals={"loop": lambda x, out, by: [numpy.multiply(a, by, b) for a, b in zip(x, out)]},
    reference=lambda x, by: x * by,
    work=lambda rows, **rest: {"FLOP/s": 8 * rows})
def scale(x, out, by):
    out[:] = x * by
"""
    status, errors, rows = run(tmp_path, source, mode, "-a", "rows=2")
    assert status == 0, errors
    assert [(row["input_type"], row["impl"]) for row in rows] == [
        (name, impl) for name in ("half", "int32_t") for impl in ("native", "loop")
    ]
    for row in rows:
        assert (row["algo"], row["rows"], row["scale"], row["tag"]) == ("scale", 2, 0.5, "a b")
        assert row["verified"] and row["FLOP/s"] == pytest.approx(row["items_per_second"])
    assert rows[0]["speedup"] > 0


def test_each_mistake_fails_only_its_row(tmp_path: Path) -> None:
    source = """
def in_place(x):
    x.sort()
    return x
def remembers(x, first=[]):
    first += [] if first else [numpy.sort(x)]
    return first[0]
def missing(x):
    raise NotImplementedError("not here")
declare(name="sort", rivals={
    "unsorted": lambda x: x.copy(), "short": lambda x: numpy.sort(x)[1:], "none": lambda x: None,
    "raises": lambda x: 1 / 0, "in_place": in_place, "remembers": remembers, "missing": missing,
})(warpgauge.sort)
declare(name="lazy", arguments=lambda elements: {"x": Input(9), "out": Output(9)})(lambda x, y: 0)
declare(name="unchecked", reference=None)(lambda x: None)
"""
    status, _, rows = run(tmp_path, source)
    assert status == 1
    by_name = {row["impl"] if row["algo"] == "sort" else row["algo"]: row for row in rows}
    assert by_name["native"]["verified"] is True and by_name["unchecked"]["verified"] is None
    assert "not here" in by_name["missing"]["skip_message"]
    messages = {
        "unsorted": "of 100 items are wrong",
        "short": "the shape (99,), not (100,)",
        "none": "returned no array",
        "raises": "bench.py:18: ZeroDivisionError",
        "in_place": "modified its input x",
        "remembers": "after launches on another input",
        "lazy": "9 of 9 items are wrong",
    }
    for name, message in messages.items():
        assert message in by_name[name]["error_message"]


def test_an_input_from_a_file(tmp_path: Path) -> None:
    numpy.save(tmp_path / "x.npy", numpy.arange(100, dtype="int32")[::-1])
    source = "declare(name='sort', reference=lambda x: numpy.arange(100))(warpgauge.sort)"
    status, errors, rows = run(tmp_path, source, f"--input=x={tmp_path / 'x.npy'}")
    assert status == 0 and rows[0]["verified"], errors


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lambda size: {}", "unexpected keyword argument 'elements'"),
        ("lambda elements: [Input(3)]", "must return a dict"),
        ("lambda elements: {'x': Input(-1)}", "no shape"),
        ("lambda elements: {'x': Input(1, 'complex64')}", "complex64"),
    ],
)
def test_bad_arguments_are_bad_input(tmp_path: Path, arguments: str, message: str) -> None:
    status, errors, _ = run(tmp_path, f"declare(arguments={arguments})(warpgauge.sort)")
    assert status == 2 and message in errors


def test_a_signal_to_another_thread_keeps_the_finished_rows(tmp_path: Path) -> None:
    source = """
import threading, time
other = threading.Thread(target=time.sleep, args=[60], daemon=True)
other.start()
declare()(warpgauge.sort)
@declare()
def stops(x):
    signal.pthread_kill(other.ident, signal.SIGTERM)
    while other.is_alive():
        time.sleep(0.001)
"""
    status, _, rows = run(tmp_path, source)
    assert status == -signal.SIGTERM and rows[0]["verified"]


def test_a_function_that_cannot_be_captured_is_skipped(tmp_path: Path) -> None:
    """The emulator captures nothing, so each call but the first is said to be captured."""
    source = """
from warpgauge._cases import Case
launch = Case.launch
Case.launch = lambda case, name, _: launch(case, name, bool(case.results))
@declare(reference=None)
def waits(x, calls=[]):
    calls.append(x)
    if len(calls) > 1:
        raise RuntimeError("not while capturing")
"""
    _, _, (row,) = run(tmp_path, source)
    assert "cannot be captured" in row["skip_message"] and "not while" in row["skip_message"]


def test_the_allocator_keeps_its_cache_for_the_second_input(tmp_path: Path) -> None:
    """A graph is captured on that input at once, and CuPy cannot ask the driver then."""
    source = """
import sys
from warpgauge._libraries import NumPy
NumPy.release_cache = lambda _: print("release", file=sys.stderr)
declare(axes={"elements": [5, 6]}, name="sort")(warpgauge.sort)
"""
    status, errors, _ = run(tmp_path, source)
    # Before each case, and at the end.
    assert status == 0 and errors.count("release") == 3


@pytest.mark.parametrize(
    ("found", "expected", "message"),
    [
        (numpy.array(2**60 + 100), numpy.array(2**60), "1 of 1 items are wrong"),
        ((None,), (None,), "NoneType is no array of numbers"),
        (numpy.ma.masked_less([1, 2], 2), numpy.array([1, 2]), "mask"),
    ],
)
def test_what_must_not_pass_a_check(found: object, expected: object, message: str) -> None:
    with pytest.raises(warpgauge.MeasurementError, match=message):
        warpgauge.measure(lambda: found, reference=lambda: expected, atol=1)


def test_measure(capfd: pytest.CaptureFixture[str]) -> None:
    x = numpy.linspace(1, 0, 50)
    row = warpgauge.measure(
        lambda: warpgauge.cumsum(x), reference=x.cumsum, rtol=1e-12, benchmark_min_time="3x"
    )
    assert row["iterations"] == 3 and row["verified"] and row["gpu_median"] > 0
    row = warpgauge.measure(x.sum, synchronizes=True, benchmark_dry_run=True)
    assert "unheld" in row["marks"] and row["verified"] is None
    row = warpgauge.measure(x.sum, benchmark_min_time="2x", benchmark_repetitions=3)
    assert row["aggregate_name"] == "median"
    assert capfd.readouterr() == ("", "")


def test_measure_raises_and_can_go_on() -> None:
    with pytest.raises(warpgauge.MeasurementError, match="ZeroDivisionError") as raised:
        warpgauge.measure(lambda: 1 / 0)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    with pytest.raises(warpgauge.MeasurementError, match="is 1.0, not inf"):
        warpgauge.measure(lambda: 1.0, reference=lambda: numpy.inf, rtol=1)
    with pytest.raises(warpgauge.MeasurementError, match="colour"):
        warpgauge.measure(int, colour="red")
    with pytest.raises(TypeError, match="benchmark_out"):
        warpgauge.measure(int, benchmark_out="mine.json")
    # A background job starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        warpgauge.measure(lambda: os.kill(os.getpid(), signal.SIGINT))
    assert warpgauge.measure(int, benchmark_min_time="1x")["iterations"] == 1
