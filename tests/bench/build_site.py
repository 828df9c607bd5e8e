"""All that is made ready outside the timing: tools, sources, locks and the peers' images."""

from __future__ import annotations

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

from build_work import COLD, HERE, Case, Project

BASE = "debian12-cuda13.0"
# Every lock starts from this one, so that all projects share a base, and torch's layer is the one of that recipe.
FIRST_LOCK = HERE.parents[1] / "recipes/torch-scatter.lock"
BUILDAH = ["buildah", "build", "--runtime=runc", "--network=none", "--pull=never", "--force-rm", "--layers"]
# With these, the engine finds the layers that cuimg made.
AS_CUIMG = ["--identity-label=false", "--timestamp=315532800", "--http-proxy=false"]


class Failure(Exception):
    """Ends one sample, and not the benchmark."""


def run(*argv: str | Path) -> str:
    result = subprocess.run(argv, capture_output=True, text=True)
    if result.returncode != 0:
        raise Failure(f"{' '.join(map(str, argv[:2]))} failed:\n{(result.stdout + result.stderr)[-2000:]}")
    return result.stdout


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def copy_tree(source: Path, target: Path) -> None:
    remove(target)
    run("cp", "--archive", source, target)


class Tools:
    def __init__(self, cuimg: Path, folder: Path) -> None:
        self.cuimg = cuimg
        self.folder = folder
        self.cuimg_version = hashlib.sha256(cuimg.read_bytes()).hexdigest()[:12]

    def installed(self) -> Path:
        """The peers' newest releases, fetched once for a work folder."""
        conda, python = self.folder / "conda", self.folder / "python"
        if not python.exists():
            run("micromamba", "create", "--yes", "--prefix", conda, "--channel", "conda-forge", "ccache")
            run(sys.executable, "-m", "pip", "install", "--no-compile", "--target", python, "pip", "sccache")
        return self.folder

    @cached_property
    def peer_versions(self) -> dict[str, str]:
        conda, python = self.installed() / "conda", self.installed() / "python"
        return {
            "pip": next(python.glob("pip-*.dist-info")).stem.partition("-")[2],
            "ccache": run(conda / "bin/ccache", "--print-version").strip(),
            "sccache": run(python / "bin/sccache", "--version").split()[-1],
        }


class Site:
    """A project's folder. What it makes is kept, so that a later slice of the benchmark starts at once."""

    def __init__(self, project: Project, tools: Tools, folder: Path) -> None:
        self.project = project
        self.tools = tools
        self.folder = folder
        self.job = folder / "job"

    def write_recipe(self, folder: Path, case: Case, **keys: object) -> Path:
        recipe = {"name": self.project.name, "base": BASE, "python": case.python, "archs": self.project.archs_in(case)}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "recipe.yaml").write_text(json.dumps({**recipe, **self.project.recipe, **keys}, indent=2))
        return folder / "recipe.yaml"

    def context(self, case: Case) -> Path:
        """cuimg's context for the case's Python: the unedited source, and the pinned wheels."""
        folder = self.folder / f"python{case.python}"
        ready = folder / f"ready-{self.tools.cuimg_version}"  # another cuimg may need other layers
        if not ready.exists():
            recipe = self.write_recipe(folder, case)
            if not (folder / "recipe.lock").exists():
                first = FIRST_LOCK if case.python == COLD.python else self.context(COLD).with_name("recipe.lock")
                shutil.copy(first, folder / "recipe.lock")
            run(self.tools.cuimg, "render", recipe, "--engine=buildah", "-o", folder / "context")
            run(*BUILDAH, *AS_CUIMG, "--target=python", "--tag", self.image("python", case), folder / "context")
            for wheels in folder.glob("context/packages/torch*"):  # gigabytes, and now installed
                remove(wheels)
            ready.touch()
        return folder / "context"

    def check_out(self, case: Case, commit: str) -> None:
        """A clean tree in `job`. The file COMMIT keeps the engine from reusing another commit's layers."""
        remove(self.job)
        (self.job / "out").mkdir(parents=True)
        copy_tree(self.context(case) / "source", self.job / "source")
        (self.job / "source/COMMIT").write_text(commit)
        for edit in filter(None, (self.project.to_ninja, self.project.edits.get(case.name))):
            edit.apply(self.job / "source")

    def lock_job(self, case: Case) -> None:
        """The job's recipe names the tree, and has the pins of the peers' context."""
        recipe = self.write_recipe(self.job, case, source={"path": "source"})
        kept = self.context(case).with_name(
            "-".join([self.tools.cuimg_version, *self.project.archs_in(case)]) + ".lock"
        )
        shutil.copy(kept if kept.exists() else kept.with_name("recipe.lock"), self.job / "recipe.lock")
        if not kept.exists():
            run(self.tools.cuimg, "lock", recipe, "--engine=buildah")
            self.make_shared_layers(recipe)
            shutil.copy(self.job / "recipe.lock", kept)

    def make_shared_layers(self, recipe: Path) -> None:
        """Stops a build once it has installed Python and the packages, as the peers' image has."""
        argv = [self.tools.cuimg, "build", recipe, "--no-image", "--engine=buildah", "-o", self.folder / "stopped"]
        with subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as build:
            for line in build.stderr or ():
                if "Checking the toolchain" in line:
                    build.terminate()

    def builder_arguments(self, case: Case) -> list[str]:
        """Names the images that the peers' Dockerfile starts from."""
        context = self.context(case)
        python, builder = f"--build-arg=PYTHON={self.image('python', case)}", self.image("builder", case)
        if not (context / "builder-ready").exists():
            base = re.findall(r"(?m)^FROM (\S+-devel) ", (context / "Dockerfile").read_text())[0]
            copy_tree(self.tools.installed(), context / "tools")
            file = f"--file={HERE / 'build_peer/builder.Dockerfile'}"
            run(*BUILDAH, "--layers=false", file, f"--build-arg=BASE={base}", python, "--tag", builder, context)
            (context / "builder-ready").touch()
        return [python, f"--build-arg=BUILDER={builder}"]

    def image(self, kind: str, case: Case) -> str:
        return f"localhost/cuimg-bench/{self.project.name}:{kind}-{case.python}"


def users_cuimg_home() -> Path:
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("CUIMG_HOME") or caches / "cuimg").resolve()
