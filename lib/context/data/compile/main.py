"""The compile stage. It runs as root in a container with no network, and leaves its results in /out."""

from __future__ import annotations

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import environment
import toolchain
from layout import CUIMG, OUT, RAW_WHEELS, SOURCE, STATE, VENV
from output import Output, fail


def reset_times(root: Path) -> None:
    """Engines differ in the times and modes that COPY gives."""
    epoch = int(os.environ["SOURCE_DATE_EPOCH"])
    for folder, _, files in os.walk(root):
        os.chmod(folder, 0o755)
        for name in (*files, "."):
            os.utime(os.path.join(folder, name), (epoch, epoch), follow_symlinks=False)


def build_with_command(command: str, project: Path, output: Output) -> None:
    before = set(SOURCE.rglob("*.whl"))
    os.environ["CUIMG_WHEEL_DIR"] = str(RAW_WHEELS)
    output.run([shutil.which("bash") or "sh", "-ec", command], cwd=project)
    if not any(RAW_WHEELS.glob("*.whl")):
        for wheel in sorted(set(SOURCE.rglob("*.whl")) - before):
            shutil.copy(wheel, RAW_WHEELS)
    if not any(RAW_WHEELS.glob("*.whl")):
        fail("no-wheel", "the recipe's `build` made no wheel", "write it below the source, or to $CUIMG_WHEEL_DIR")


def prepare(plan: dict[str, Any], output: Output) -> None:
    """Makes this process's environment the one in which the project is built."""
    os.umask(0o022)
    for folder in (OUT, STATE, RAW_WHEELS):
        folder.mkdir(parents=True)
    reset_times(SOURCE)

    output.stage("Checking the toolchain")
    environment.make_python_environment(output)
    cuda_home = toolchain.find_toolkit()
    toolchain.check_torch(cuda_home)
    environment.add_stubs(cuda_home)
    environment.add_launcher(cuda_home, plan["launcher"], output)
    environment.add_answers(plan["launcher"]["archs"])


def main() -> None:
    plan = json.loads((CUIMG / "plan.json").read_text())
    project = SOURCE / plan["subdir"]
    output = Output(plan["log_limit"])
    prepare(plan, output)

    python = str(VENV / "bin/python")
    backend = [python, str(CUIMG / "backend.py"), plan["task"], str(project)]
    if plan["task"] != "wheel":
        output.stage("Asking the project for its requirements")
        output.run([*backend, str(OUT / "requirements.json")])
        return

    toolchain.build_smoke_kernel(plan["launcher"]["archs"], output)
    output.stage("Compiling")
    with output.following_compiles():
        if plan["build"]:
            build_with_command(plan["build"], project, output)
        else:
            output.run([*backend, str(RAW_WHEELS)])

    output.stage("Finishing the wheel")
    output.run([python, str(CUIMG / "finish.py"), str(RAW_WHEELS)])
    output.keep_records()
    for folder in (SOURCE, VENV, RAW_WHEELS, environment.BYTECODE):  # so that the engine has no large layer to store
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    main()
