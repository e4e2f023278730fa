"""Result files and histories as flat records."""

from __future__ import annotations

import contextlib
import json
import os
import sqlite3
import subprocess
from pathlib import Path
from typing import Any

from ._command import PROGRAM

Record = dict[str, Any]

_CONTEXT_KEYS = ("date", "revision", "host_name", "device_name", "backend", "timing_mode", "seed")


def _records(text: bytes, path: Path) -> list[Record]:
    try:
        document = json.loads(text)
        context = document["context"]
        facts = {key: context[key] for key in _CONTEXT_KEYS if key in context}
        if not isinstance(document["benchmarks"], list):
            raise TypeError
        rows = [{**facts, **row} for row in document["benchmarks"]]
        for row in rows:
            for axis, value in row.pop("axes", {}).items():
                row[f"axes.{axis}" if axis in row or axis == "run" else axis] = value
    except ValueError as error:
        raise ValueError(f"{path} is neither JSON nor a history: {error}") from None
    except (AttributeError, KeyError, TypeError):
        raise ValueError(f"{path} is no result file: it needs context and benchmarks") from None
    return rows


def _history(path: Path) -> list[Record]:
    try:
        with contextlib.closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as history:
            runs = history.execute("SELECT id FROM runs ORDER BY id").fetchall()
    except sqlite3.Error as error:
        raise ValueError(f"{path} is no history: {error}") from None
    rows = []
    for (run,) in runs:
        # The command knows every version of the store.
        done = subprocess.run([PROGRAM, "export", "--db", path, str(run)], capture_output=True)
        if done.returncode:
            raise ValueError(done.stderr.decode(errors="replace").strip())
        rows += [{"run": run, **row} for row in _records(done.stdout, path)]
    return rows


def load(path: str | os.PathLike[str]) -> list[Record]:
    """The rows of a result file, or of every run of a history, for pandas.DataFrame.

    A record has the row's keys, a key for each axis, and the run's date, revision and device. One
    of a history also has `run`, the run's number.
    """
    file = Path(path).absolute()
    with file.open("rb") as stream:
        start = stream.read(16)
        if start != b"SQLite format 3\0":
            return _records(start + stream.read(), file)
    return _history(file)
