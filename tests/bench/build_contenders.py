"""How each contender builds a site's job, and what its cache says afterwards."""

from __future__ import annotations

import json
import re
import shlex
import shutil
from collections import Counter
from pathlib import Path
from typing import Any

from build_measure import Command
from build_site import BUILDAH, Failure, Site, users_cuimg_home
from build_work import HERE, Case

# The folders of CUIMG_HOME that hold inputs. The rest of a sample's home, with the compile cache, is its own.
SHARED_WITH_THE_USER = ("conda", "layers", "store", "tools", "uv")


class Cuimg:
    name = "cuimg"

    def __init__(self, site: Site, jobs: int | None) -> None:
        self.site = site
        self.jobs = jobs
        self.version = site.tools.cuimg_version

    def command(self, case: Case, state: Path) -> Command:
        self.site.lock_job(case)
        for name in SHARED_WITH_THE_USER:
            if (users_cuimg_home() / name).exists() and not (state / name).exists():
                (state / name).symlink_to(users_cuimg_home() / name)
        arguments = ["build", "recipe.yaml", "--no-image", "--locked", "--engine=buildah", "-o", "out"]
        return Command([self.site.tools.cuimg, *arguments], {"CUIMG_HOME": str(state)}, self.site.job)

    def statistics(self, out: Path) -> dict[str, Any]:
        report = json.loads((out / "report.json").read_text())
        return {**report["cache"], "compile": report["compile"]}


class Pip:
    """`pip wheel` in the hand-written Dockerfile, so that one build gives the figures of both."""

    name = "pip"
    cache = ""

    def __init__(self, site: Site, jobs: int | None) -> None:
        self.site = site
        self.jobs = jobs
        self.version = site.tools.peer_versions[self.name]

    def variables(self, case: Case) -> dict[str, str]:
        project = self.site.project
        archs = project.archs_in(case)
        numbers = [arch.replace(".", "") for arch in archs]
        flags = [f"-gencode=arch=compute_{number},code=sm_{number}" for number in numbers]
        return {
            "CACHE": self.cache,
            "USES_CMAKE": "yes" if project.cmake else "",
            "ARCH_FLAGS": " ".join(flags) if project.needs_arch_flags else "",
            "TORCH_CUDA_ARCH_LIST": ";".join(archs),
            # Not CUDAARCHS, which a project's own default may precede.
            "CMAKE_ARGS": "-DCMAKE_CUDA_ARCHITECTURES=" + ";".join(f"{number}-real" for number in numbers),
            "MAX_JOBS": str(self.jobs or 1),
            "CMAKE_BUILD_PARALLEL_LEVEL": str(self.jobs or 1),
            **project.recipe.get("env", {}),
        }

    def command(self, case: Case, state: Path) -> Command:
        job = self.site.job
        lines = (f"{name}={shlex.quote(value)}\n" for name, value in self.variables(case).items())
        (job / "source/peer.env").write_text("".join(lines))
        shutil.copy(HERE / "build_peer/wheel.sh", job / "source")
        recipe = ["--file", str(HERE / "build_peer/Dockerfile"), *self.site.builder_arguments(case)]
        # Buildah keeps cache mounts in TMPDIR.
        return Command([*BUILDAH, *recipe, "--output=type=local,dest=.", job], {"TMPDIR": str(state)}, job / "out")

    def statistics(self, out: Path) -> dict[str, Any]:
        return {}


def totals(hits: Counter[str], misses: Counter[str]) -> dict[str, Any]:
    """Both count compiles by language."""
    for language in ("CUDA", "C/C++"):
        if not hits[language] + misses[language]:
            raise Failure(f"the cache took no {language} compile")
    return {"hits": hits["CUDA"] + hits["C/C++"], "misses": misses["CUDA"] + misses["C/C++"]}


class Ccache(Pip):
    name = cache = "ccache"

    def statistics(self, out: Path) -> dict[str, Any]:
        hits: Counter[str] = Counter()
        misses: Counter[str] = Counter()
        for file, results in re.findall(r"(?m)^# (.*)\n([^#]*)", (out / "ccache.log").read_text()):
            language = "CUDA" if file.endswith(".cu") else "C/C++"
            hits[language] += bool({"direct_cache_hit", "preprocessed_cache_hit"} & set(results.split()))
            misses[language] += "cache_miss" in results.split()
        return totals(hits, misses)


class Sccache(Pip):
    name = cache = "sccache"

    def statistics(self, out: Path) -> dict[str, Any]:
        stats = json.loads((out / "sccache.json").read_text())["stats"]
        hits, misses = (Counter(stats[kind]["counts"]) for kind in ("cache_hits", "cache_misses"))
        return {**totals(hits, misses), "step_hits": hits, "step_misses": misses}


CONTENDERS: dict[str, type[Cuimg | Pip]] = {kind.name: kind for kind in (Cuimg, Pip, Ccache, Sccache)}
