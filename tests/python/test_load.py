import json
import sqlite3
from pathlib import Path

import pytest

import warpgauge

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"


def test_a_result_file_makes_a_table(tmp_path: Path) -> None:
    pandas = pytest.importorskip("pandas")
    text = (FORMATS / "release-1.0" / "output" / "export.json").read_text()
    saved = tmp_path / "saved.json"
    saved.write_text(text.replace("\n", "\r\n"), encoding="utf-8-sig")
    first = pandas.DataFrame(warpgauge.load(saved)).iloc[0]
    assert (first.revision, first.elements, first.gpu_median) == ("r3", 2**20, 110)


def test_a_history_of_release_1_0(tmp_path: Path) -> None:
    history = sqlite3.connect(tmp_path / "history.db")
    history.executescript((FORMATS / "release-1.0" / "history.sql").read_text())
    history.close()
    before = (tmp_path / "history.db").read_bytes()
    rows = warpgauge.load(tmp_path / "history.db")
    assert [(row["run"], row["revision"]) for row in rows][:1] == [(1, "r1")]
    assert {row["run"] for row in rows} >= {1, 2, 3, 4}
    assert (tmp_path / "history.db").read_bytes() == before


def test_an_axis_has_one_column_of_its_own(tmp_path: Path) -> None:
    rows = [{"threads": 1, "axes": {"threads": n, "run": 7, "size": 3}} for n in (1, 2)]
    (tmp_path / "rows.json").write_text(json.dumps({"context": {}, "benchmarks": rows}))
    assert warpgauge.load(tmp_path / "rows.json") == [
        {"threads": 1, "axes.threads": n, "axes.run": 7, "size": 3} for n in (1, 2)
    ]


OTHER_FILES = [b"", b"\xff\x00\xfe", b"[]", b'{"context": {}}', b"SQLite format 3\0 and no more"]


@pytest.mark.parametrize("content", [*OTHER_FILES, b'{"context": {}, "benchmarks": {}}'])
def test_another_file_is_named(tmp_path: Path, content: bytes) -> None:
    (tmp_path / "other").write_bytes(content)
    with pytest.raises(ValueError, match="other is n"):
        warpgauge.load(tmp_path / "other")
