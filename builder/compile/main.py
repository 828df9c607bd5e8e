"""The compile stage. It runs as root, with no network if the inputs are pinned, and leaves its results in /out."""

from __future__ import annotations

import json
import os
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from builder.compile import answering, artifacts, card_dependence, environment, toolchain
from builder.compile.files import take_files
from builder.compile.output import Output, fail
from builder.compile.precompile import precompile
from builder.compile.progress import following_compiles
from builder.compile.projects import Project, ask_for_requirements, build_all, projects_of
from builder.compile.shard import compile_share
from builder.compile.trial import Outcome, Runner, Trials
from builder.layout import BUILDER, CACHE, CUIMG, EVENTS, LAUNCHER, OUT, PYTHON, RAW_WHEELS, SOURCE, STATE

BINARY = re.compile(r"\.(o|a|so(\.\d+)*|cubin|fatbin|ptx)$")


def reset_times(root: Path) -> None:
    """Engines differ in the times and modes that COPY gives.

    A binary among the sources is older than they are, so a build that has a rule for it makes it anew. The sources
    move forward, since a zip file holds no time before a folder's 1980.
    """
    epoch = int(os.environ["SOURCE_DATE_EPOCH"])
    paths = []
    for folder, _, files in os.walk(root):
        os.chmod(folder, 0o755)
        paths += [os.path.join(folder, name) for name in (*files, ".")]
    binaries = set(filter(BINARY.search, paths))
    for path in paths:
        time = epoch + 2 if binaries and path not in binaries else epoch
        os.utime(path, (time, time), follow_symlinks=False)


def prepare(plan: dict[str, Any], output: Output, *, has_gpu: bool = False) -> list[Project]:
    """Makes this process's environment the one in which the projects are built. A real GPU keeps its driver."""
    os.umask(0o022)
    for folder in (OUT, STATE, RAW_WHEELS):
        folder.mkdir(parents=True, exist_ok=True)
    projects = projects_of(plan)
    reset_times(SOURCE)

    output.stage("Checking the toolchain")
    environment.enter_python_environment()
    cuda_home = toolchain.find_toolkit()
    toolchain.check_torch(cuda_home)
    environment.add_stubs(cuda_home)
    environment.add_moved_headers(cuda_home)
    if not has_gpu:
        answering.add_driver(cuda_home)
    environment.configure_launcher(**plan["launcher"], state=str(STATE), cache=str(CACHE))
    if LAUNCHER.exists():
        environment.add_launcher(cuda_home, output)
        environment.add_overlap()
    else:
        answering.answer_native(cuda_home, plan["launcher"]["archs"])
    answering.add_answers(plan["launcher"]["archs"])
    return projects


def install_requirements(plan: dict[str, Any], projects: list[Project], output: Output) -> list[Project]:
    """With no lock, they come from the index, since nobody has asked the project for them yet. Gives the further
    projects that the requirements files name.
    """
    del os.environ["PIP_NO_INDEX"]
    folders = []
    if plan["requirements"]:
        output.run([PYTHON, str(BUILDER), "fetch.application"])
        folders = list(map(Path, json.loads((STATE / "required.json").read_text())))
    further = [Project(folder) for folder in folders if folder not in (project.folder for project in projects)]
    for project in further + projects:
        ask_backend = [] if project.build or len(further + projects) > 1 else ["wheel"]
        output.run([PYTHON, str(BUILDER), "fetch.requirements", str(project.folder), *ask_backend])
    return further


def compile_projects(plan: dict[str, Any], projects: list[Project], output: Output) -> None:
    def build(run: Runner, *, is_real: bool = False) -> bool:
        return (
            artifacts.build(plan, run)
            and build_all(projects, run, is_real=is_real)
            and precompile(plan, run, is_real=is_real)
        )

    output.stage("Compiling")
    archs = plan["launcher"]["archs"]
    if plan["launcher"]["shard_count"]:
        output.run(toolchain.smoke_kernel_command(archs))  # before its files could be dealt to another shard
        with following_compiles(plan["name"], output):
            compile_share(plan["launcher"]["shard_count"], lambda: build(output.succeeds))
        return

    with Trials(card_dependence.cards_to_try(plan), build, output) as trials:
        with toolchain.building_smoke_kernel(archs, output), following_compiles(plan["name"], output):
            succeeded = build(output.succeeds, is_real=True)
        if not succeeded:
            card_dependence.explain_failure(trials, archs)
            sys.exit(1)
        if not any(RAW_WHEELS.glob("*.whl")) and not plan["artifacts"]["paths"]:
            fail("no-wheel", "the recipe names nothing to build", "list the CUDA projects in `extensions`")
        built = Outcome.read(succeeded)
        output.stage("Finishing the wheel")
        output.run([PYTHON, str(BUILDER), "finish.main", str(RAW_WHEELS)])
        card_dependence.compare(trials, built, archs)


def main() -> None:
    plan = json.loads((CUIMG / "plan.json").read_text())
    output = Output(plan["log_limit"])
    projects = prepare(plan, output)
    if plan["task"] != "wheel":
        output.stage("Asking the project for its requirements")
        ask_for_requirements(projects, plan["task"], output)
        return

    take_files(plan["image"]["copy"])
    if not plan["pinned"]:
        projects = install_requirements(plan, projects, output) + projects
    try:
        compile_projects(plan, projects, output)
    finally:
        if EVENTS.exists():
            shutil.copyfile(EVENTS, OUT / EVENTS.name)
    for folder in (SOURCE, RAW_WHEELS):  # so that the engine has no large layer to store
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    main()
