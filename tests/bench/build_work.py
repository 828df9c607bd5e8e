"""The projects that the benchmark builds, and the cases in which it builds them."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
FIVE_ARCHS = ("7.5", "8.0", "8.6", "9.0", "12.0")


@dataclass(frozen=True)
class Edit:
    """Replaces the first occurrence of a text."""

    file: str
    old: str
    new: str

    def apply(self, source: Path) -> None:
        text = (source / self.file).read_text()
        if self.old not in text:
            raise SystemExit(f"{source / self.file} does not hold {self.old!r}")
        (source / self.file).write_text(text.replace(self.old, self.new, 1))


@dataclass(frozen=True)
class Case:
    name: str
    title: str
    contenders: tuple[str, ...] = ("cuimg", "ccache", "sccache")
    warm: bool = True
    new_commit: bool = True
    python: str = "3.12"
    more_archs: tuple[str, ...] = ()
    only_archs: tuple[str, ...] = ()


CASES = [
    Case("cold", "cold", ("cuimg", "pip"), warm=False),
    Case("five-archs", "cold, for five archs", ("cuimg", "pip"), warm=False, only_archs=FIVE_ARCHS),
    Case("unchanged", "nothing changed", ("cuimg", "ccache"), new_commit=False),
    Case("commit", "new commit, no compiled file changed"),
    Case("device", "new commit, one kernel changed"),
    Case("host", "host-only edit in a .cu file"),
    Case("arch", "one arch added", more_archs=("8.9",)),
    Case("python", "next Python version", python="3.13"),
    Case("tight", "cold, in 1.5 times the worst compile's memory", ("cuimg", "pip"), warm=False),
    Case("swarm", "32 heavy compiles at once, in 2 GiB", ("cuimg", "pip"), warm=False),
]
COLD = CASES[0]
WITHOUT_LIMIT = ("cold", *(case.name for case in CASES if case.warm))


@dataclass(frozen=True)
class Project:
    name: str
    recipe: dict[str, Any]
    edits: dict[str, Edit] = field(default_factory=dict)
    cases: tuple[str, ...] = WITHOUT_LIMIT
    archs: tuple[str, ...] = ("8.0", "9.0", "12.0")
    # CMake takes archs and compiler caches from variables.
    cmake: bool = False
    # For all contenders: it lets a setup.py compile with ninja.
    to_ninja: Edit | None = None
    # The build passes no arch to nvcc, so the peers add the flags.
    needs_arch_flags: bool = False

    @property
    def obeys_jobs(self) -> bool:
        return self.cmake or self.to_ninja is not None

    def archs_in(self, case: Case) -> list[str]:
        return sorted(case.only_archs or [*self.archs, *case.more_archs], key=float)


PROJECTS = [
    Project(
        "cuvec-lean",
        {
            "source": {"pypi": "cuvec==6.0.1"},
            "env": {"SKBUILD_CMAKE_DEFINE": "CMAKE_DISABLE_FIND_PACKAGE_pybind11=ON"},
        },
        {
            "device": Edit("cuvec/src/example_cpython/example_mod.cu", "src[y * X + x] + 1", "src[y * X + x] + 2"),
            "host": Edit("cuvec/src/example_cpython/example_mod.cu", "N.size() != 2", "N.size() < 2"),
        },
        cmake=True,
    ),
    Project(
        "pycudwt",
        {"source": {"pypi": "pycudwt==1.0.2"}, "env": {"LIBRARY_PATH": "/usr/local/cuda/lib64"}},
        {
            "device": Edit("pdwt/src/haar.cu", "= 0.5*HAAR_AVG", "= 0.25*HAAR_AVG"),
            "host": Edit("pdwt/src/haar.cu", "int tpb = 16", "int tpb = 32"),
        },
        needs_arch_flags=True,
    ),
    Project("cuvec", {"source": {"pypi": "cuvec==6.0.1"}}, cases=("cold", "tight"), cmake=True),
    Project(
        "swarm",
        # With a job for each file, as on 32 cores, only the budget of memory holds the compiles back.
        {"source": {"path": str(HERE / "build_swarm")}, "jobs": 32},
        cases=("swarm",),
        archs=("9.0",),
        needs_arch_flags=True,
    ),
    Project(
        "nerfacc",
        {"source": {"pypi": "nerfacc==0.5.3"}, "torch": "2.11.0+cu130"},
        {
            "device": Edit("nerfacc/cuda/csrc/pdf.cu", "tid < n_items", "tid + 1 < n_items"),
            "host": Edit("nerfacc/cuda/csrc/pdf.cu", "max_threads = 512", "max_threads = 256"),
        },
        cases=(*WITHOUT_LIMIT, "five-archs", "tight"),
        archs=("9.0",),
        to_ninja=Edit("setup.py", "use_ninja=False", "use_ninja=True"),
    ),
    Project(
        "torch-scatter",
        {
            "source": {"pypi": "torch-scatter==2.1.2"},
            "torch": "2.11.0+cu130",
            "env": {"FORCE_ONLY_CUDA": "1", "FORCE_CUDA": "0"},
        },
        {
            "device": Edit("csrc/cuda/scatter_cuda.cu", "if (thread_idx < numel)", "if (thread_idx + 1 < numel)"),
            "host": Edit("csrc/cuda/scatter_cuda.cu", "sizes[dim] = 0;", "sizes[dim] = 1;"),
        },
        cases=(*WITHOUT_LIMIT, "five-archs", "tight"),
        archs=("9.0",),
    ),
]
