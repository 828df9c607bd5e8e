"""A folder of sources, compiled with the launcher in front of a real nvcc, or by that nvcc alone."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path
from typing import Any

ONE_ARCH = [{"target": "80"}]
TWO_ARCHS = [{"target": "80"}, {"target": "90", "ptx": True}]
KERNEL = "__global__ void fill(float* out) { out[threadIdx.x] = 1; }\n"
# The oldest standard halves the time that a tiny file takes.
QUICK = ["-std=c++11"]


class Build:
    def __init__(self, folder: Path, nvcc: Path) -> None:
        self.folder = folder
        self.source = folder / "source"
        self.nvcc = nvcc
        self.config: dict[str, Any] = {"archs": TWO_ARCHS, "state": f"{folder}/state", "cache": f"{folder}/cache"}
        self.env = {**os.environ, "CUIMG_LAUNCHER_CONFIG": f"{folder}/launcher.json"}
        self.env["PATH"] = f"{nvcc.parent}:{self.env['PATH']}"
        self.write("a.cu", KERNEL)

    def write(self, name: str, content: str) -> None:
        (self.source / name).parent.mkdir(parents=True, exist_ok=True)
        (self.source / name).write_text(content)

    def take(self, name: str) -> bytes:
        """Reads an output and removes it, so that the next compile has to make it anew."""
        content = (self.source / name).read_bytes()
        (self.source / name).unlink()
        return content

    def run(self, *argv: Any, fails: bool = False) -> str:
        (self.folder / "launcher.json").write_text(json.dumps(self.config))
        shutil.rmtree(self.folder / "state", ignore_errors=True)
        result = subprocess.run(argv, cwd=self.source, env=self.env, capture_output=True, text=True)
        assert (result.returncode != 0) == fails, result.stderr
        return result.stdout + result.stderr

    def compile(self, *arguments: str, fails: bool = False) -> str:
        return self.run(self.nvcc, *QUICK, *arguments, fails=fails)

    def compile_directly(self, *arguments: str) -> str:
        """nvcc by itself, with the temporary folder and the seed that the launcher would give it."""
        added = ["--keep", "--keep-dir", "/proc/self/fd/213"]
        added += re.findall(r"-frandom-seed=\d+", self.compile(*arguments, "--dryrun").replace('"', ""))[:1]
        (self.folder / "kept").mkdir(exist_ok=True)
        command = shlex.join([str(self.nvcc), *QUICK, *arguments, *added])
        return self.run("bash", "-c", f"CUIMG_LAUNCHER_INSIDE=1 {command} 213< ../kept")

    def events(self, kind: str) -> list[dict[str, Any]]:
        log = self.folder / "state" / "events.jsonl"
        events = map(json.loads, log.read_text().splitlines() if log.exists() else [])
        return [event for event in events if event["event"] == kind]

    def steps_run(self) -> set[str]:
        return {event["step"] for event in self.events("step")} - {"preprocess"}

    def planned(self, *arguments: str) -> list[str]:
        """The code that nvcc would put into its first fat binary."""
        line = next(line for line in self.compile(*arguments, "--dryrun").splitlines() if "#$ fatbinary" in line)
        return sorted(f"{kind}{sm}" for kind, sm in re.findall(r"kind=(\w+),sm=(\w+)", line))
