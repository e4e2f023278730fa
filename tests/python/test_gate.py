"""The installed `warpgauge` command on suites of Python files, and `load` on what it writes."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

import warpgauge

EXAMPLES = Path(__file__).parents[2] / "examples" / "python"
SUITE = "benchmark_min_time: 3x\nbenchmarks: [my bench.py]\n"
# A planted wrong answer decides, whatever the times are. It is in a module, which a copy of the
# benchmark's file alone would miss.
BENCHMARK = """
import warpgauge
from answer import ANSWER
warpgauge.benchmark(name="ask", axes={"size": 1}, reference=lambda: 42)(lambda: ANSWER)
warpgauge.main()
"""


def command(folder: Path, *words: str, status: int = 0) -> str:
    program = Path(sys.executable).with_name("warpgauge")
    done = subprocess.run([str(program), *words], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def write_project(folder: Path, answer: int) -> None:
    folder.mkdir(exist_ok=True)
    (folder / "suite.yaml").write_text(SUITE)
    (folder / "my bench.py").write_text(BENCHMARK)
    (folder / "answer.py").write_text(f"ANSWER = {answer}\n")


def test_the_example_passes_the_gate(tmp_path: Path) -> None:
    assert Path(sys.prefix) in Path(warpgauge.__file__).parents
    assert Path(warpgauge.__file__).with_name("py.typed").exists()
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    options = ["--db", "a #1?.db", "--benchmark-min-time=2x"]
    printed = command(tmp_path, "run", "softmax.yaml", *options, "--report", "report.html")
    assert "8 new" in printed and "PASS" in printed
    assert "logarithms" in (tmp_path / "report.html").read_text()
    assert "PASS" in command(tmp_path, "run", "smoke", "-R", "scan", "-a", "elements=99", *options)
    rows = warpgauge.load(tmp_path / "a #1?.db")
    assert {(row["run"], row["algo"]) for row in rows} == {(1, "softmax"), (2, "scan")}
    assert all(row["verified"] for row in rows)


def test_compare_measures_two_folders(tmp_path: Path) -> None:
    write_project(tmp_path / "old", 42)
    write_project(tmp_path / "new", 43)
    options = ["--suite", "new/suite.yaml", "--processes=2"]
    printed = command(tmp_path, "compare", "old", "new", *options, status=1)
    assert "ask,1,native" in printed and "is 43, not 42" in printed


def test_bisect_finds_the_commit(tmp_path: Path) -> None:
    git = ["git", "-C", str(tmp_path), "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "init", "-q"], check=True)
    for subject, answer in [("Begin", 42), ("Break", 43), ("Go on", 44)]:
        write_project(tmp_path, answer)
        subprocess.run([*git, "add", "."], check=True)
        subprocess.run([*git, "commit", "-qm", subject], check=True)
    options = ["--good=HEAD~2", "--bad=HEAD", "--build=true", "--suite=suite.yaml", "--processes=2"]
    printed = command(tmp_path, "bisect", *options)
    guilty = subprocess.check_output([*git, "rev-parse", "HEAD~1"], text=True)
    assert f"first bad  {guilty[:12]}" in printed


def test_a_broken_file_is_named(tmp_path: Path) -> None:
    write_project(tmp_path, 42)
    (tmp_path / "answer.py").unlink()
    assert "No module named 'answer'" in command(tmp_path, "run", "suite.yaml", "-l", status=3)


def test_the_library_loads_after_any_other() -> None:
    """With static thread-local storage it would not, such as after PyTorch."""
    (library,) = Path(warpgauge.__file__).parent.glob("prefix/lib/*")
    section = subprocess.check_output(["readelf", "--dynamic", str(library)], text=True)
    assert "SONAME" in section and "STATIC_TLS" not in section


def test_the_gpu_checks_say_that_they_are_skipped() -> None:
    printed = subprocess.check_output([sys.executable, str(EXAMPLES / "check_gpu.py")], text=True)
    assert printed.startswith("Skipped")
