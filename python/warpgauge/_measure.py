"""Times one function from a notebook."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import _native
from ._benchmarks import run
from ._cases import Benchmark, Case, Session
from ._results import Record, load


class MeasurementError(RuntimeError):
    """The function failed or was wrong, or the harness refused."""


@contextlib.contextmanager
def _redirected(descriptor: int, path: str | Path) -> Iterator[None]:
    saved = os.dup(descriptor)
    try:
        with open(path, "wb") as file:
            os.dup2(file.fileno(), descriptor)
        yield
    finally:
        os.dup2(saved, descriptor)
        os.close(saved)


def measure(
    function: Callable[[], object],
    *,
    reference: Callable[[], object] | None = None,
    rtol: float = 0,
    atol: float = 0,
    synchronizes: bool = False,
    **options: object,
) -> Record:
    """Times function() on the current device, and returns its row as `load` gives it.

    Other keywords are the harness's options, such as precision="1%" or l2="warm". With several
    repetitions the row is their median.
    """
    if any(key.startswith("benchmark_out") for key in options):
        raise TypeError("measure returns its row, and takes no benchmark_out or its format")
    benchmark = Benchmark(
        "measure",
        {"native": function},
        reference=reference,
        rtol=rtol,
        atol=atol,
        synchronizes=synchronizes,
    )

    def make_case(of: Benchmark, *rest: Any) -> Case:
        # The harness would end the process on an interrupt, and the notebook with it.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        return Case(of, session, *rest)

    settings = {"device": _native.current_device(), **options}
    flags = [
        f"--{key}={str(v).lower() if isinstance(v, bool) else v}" for key, v in settings.items()
    ]
    sys.stdout.flush()
    sys.stderr.flush()
    with tempfile.TemporaryDirectory() as folder:
        report, errors = Path(folder, "report.json"), Path(folder, "errors")
        # The environment may ask for another format.
        flags += [f"--benchmark_out={report}", "--benchmark_out_format=json"]
        argv = ["warpgauge.measure", *flags]
        with _redirected(1, os.devnull), _redirected(2, errors), Session() as session:
            status = run([benchmark], argv, make_case)
        rows = load(report) if report.exists() else []
        reasons = [row.get("error_message") or row.get("skip_message") for row in rows]
        if status or not rows or any(reasons):
            reason = next(filter(None, reasons), errors.read_text(errors="replace").strip())
            raise MeasurementError(reason) from session.error
    return next((row for row in rows if row.get("aggregate_name") == "median"), rows[0])
