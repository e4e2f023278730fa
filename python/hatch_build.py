"""Has make build the package, so that pip picks the back end as make does."""

from __future__ import annotations

import os
import subprocess
import sys
import sysconfig
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class MakeHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.stage = tempfile.TemporaryDirectory()
        settings = {"PYTHON": sys.executable, "PYTHON_STAGE": self.stage.name}
        subprocess.run(
            ["make", "python-package"], cwd=self.root, env={**os.environ, **settings}, check=True
        )
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["force_include"][os.path.join(self.stage.name, "warpgauge")] = "warpgauge"
        build_data["pure_python"] = False
        build_data["tag"] = f"cp39-abi3-{platform}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()
