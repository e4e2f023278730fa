"""The `warpgauge` command, which the package holds."""

import os
import signal
import sys
from pathlib import Path

PROGRAM = Path(__file__).parent / "prefix" / "bin" / "warpgauge"


def main() -> None:
    # A suite's .py files run in this environment, whether or not it is activated.
    if not os.environ.get("WARPGAUGE_PYTHON"):
        os.environ["WARPGAUGE_PYTHON"] = sys.executable
    # Python ignores these two, and exec would pass that on.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    os.execv(PROGRAM, ["warpgauge", *sys.argv[1:]])
