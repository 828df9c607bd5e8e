"""Seeded sequences of edits. After each, the object is that of nvcc alone, and only the steps that see it have run."""

from __future__ import annotations

import random
from dataclasses import dataclass, replace

import pytest
from launched import Build

ARCHS = (80, 90)
TARGETS = [f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in ARCHS] + [
    "-gencode=arch=compute_90,code=compute_90"
]
SOURCE = """#include <shade.h>
__global__ void k(int* p) {{
#if __CUDA_ARCH__ == 900
  p[0] = {0.hopper};
#endif
#ifdef __CUDA_ARCH__
  p[1] = {0.device};
  p[2] = SHADE;
  p[3] = FLAG;
#endif
}}
int host() {{ return {0.host}; }}
"""


@dataclass(frozen=True)
class Project:
    """Each field is a number in the code, which an edit changes."""

    host: int = 1
    device: int = 2
    hopper: int = 3  # for one arch
    header: int = 4
    flag: int = 5  # on the command line
    shadow: int = 0  # a header of the same name, earlier on the search path; 0 where there is none

    def device_code(self, arch: int) -> tuple[int, ...]:
        return arch, self.device, self.shadow or self.header, self.flag, self.hopper if arch == 90 else 0

    def steps(self) -> set[tuple[object, ...]]:
        """The costly steps, each with all that it sees of the project."""
        steps: set[tuple[object, ...]] = {("cudafe++", self.host, bool(self.shadow))}
        for arch in ARCHS:
            steps.add((f"cicc compute_{arch}", self.device_code(arch), self.host))
            steps.add((f"ptxas sm_{arch}", self.device_code(arch)))
        return steps

    def write(self, build: Build) -> list[str]:
        """Returns the arguments that compile it."""
        build.write("a.cu", SOURCE.format(self))
        build.write("second/shade.h", f"#define SHADE {self.header}\n")
        build.write("first/shade.h", f"#define SHADE {self.shadow}\n")
        if not self.shadow:
            (build.source / "first/shade.h").unlink()
        return ["-c", "a.cu", "-Ifirst", "-Isecond", f"-DFLAG={self.flag}", "-MD", "-MF", "a.d", *TARGETS]


def history(seed: int, edits: str) -> list[Project]:
    """The first project, and what each of the edits makes of the one before, in a random order."""
    generator = random.Random(seed)
    order = generator.sample(edits.split(), len(edits.split()))
    projects = [Project()]
    for edit, number in zip(order, generator.sample(range(100, 1000), len(order)), strict=True):
        earlier = generator.choice(projects[:-1] or projects)
        projects.append(earlier if edit == "undo" else replace(projects[-1], **{edit: number}))
    return projects


@pytest.mark.parametrize(
    ("seed", "edits"),
    [
        pytest.param(5, "host device hopper shadow", id="short"),
        pytest.param(3, "host device hopper shadow header flag undo undo", id="long", marks=pytest.mark.long),
    ],
)
def test_edits(build: Build, seed: int, edits: str) -> None:
    done: set[tuple[object, ...]] = set()
    plain: dict[Project, tuple[bytes, bytes]] = {}
    for project in history(seed, edits):
        arguments = project.write(build)
        if project not in plain:
            build.compile_directly(*arguments)
            plain[project] = build.take("a.o"), build.take("a.d")
        build.compile(*arguments)
        assert (build.take("a.o"), build.take("a.d")) == plain[project], project
        costly = {step for step in build.steps_run() if step.startswith(("cudafe++", "cicc", "ptxas"))}
        assert costly == {step[0] for step in project.steps() - done}, project
        done |= project.steps()
