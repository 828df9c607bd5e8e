"""The table that holds each project's ratios against the targets."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Callable, Iterator

from build_results import Results, Sample, best_and_failed, did_not_survive, middle
from build_work import PROJECTS, Project

CACHES = ("ccache", "sccache")
Samples = list[Sample]


def speed_up(figure: str) -> Callable[[Samples, Samples], float]:
    """cuimg's whole command against the peer's `pip wheel` alone."""
    return lambda ours, theirs: middle(theirs, "compile", figure) / middle(ours, "whole", figure)


def seconds_behind(ours: Samples, theirs: Samples) -> float:
    return middle(ours, "whole", "wall") - middle(theirs, "compile", "wall")


def own_share(ours: Samples, _: Samples) -> float:
    return seconds_behind(ours, ours)


@dataclass(frozen=True)
class Target:
    title: str
    case: str
    peers: tuple[str, ...]
    goal: float
    figure: Callable[[Samples, Samples], float] = speed_up("wall")
    with_torch: bool | None = None

    @property
    def is_ratio(self) -> bool:
        return self.figure not in (seconds_behind, own_share)

    def cell(self, results: Results, project: Project) -> str:
        """A figure for each peer. Misses are bold."""
        if self.with_torch not in (None, "torch" in project.recipe):
            return ""

        def taken(contender: str) -> Samples:
            return results.latest(project=project.name, case=self.case, contender=contender)

        ours, *peers = (best_and_failed(taken(name), "compile")[0] for name in ("cuimg", *self.peers))
        if ours and not any(peers) and all(did_not_survive(taken(name)) for name in self.peers):
            return "only cuimg finishes"
        if not ours or not all(peers):
            return "**cuimg is killed**" if did_not_survive(taken("cuimg")) else ""
        return " / ".join(self.show(self.figure(ours, theirs)) for theirs in peers)

    def show(self, value: float) -> str:
        text, is_met = (f"{value:.2f}", value >= self.goal) if self.is_ratio else (f"{value:.1f} s", value <= self.goal)
        return text if is_met else f"**{text}**"


TARGETS = [
    Target("cold, five archs: wall time", "five-archs", ("pip",), 2),
    Target("the same: CPU time", "five-archs", ("pip",), 2, speed_up("cpu")),
    Target("cold, one arch", "cold", ("pip",), 1.4, with_torch=True),
    Target("cold, tight memory", "tight", ("pip",), 2),
    Target("cold, no torch: time behind", "cold", ("pip",), 2, seconds_behind, with_torch=False),
    Target("a kernel edited", "device", CACHES, 1),
    Target("host code edited", "host", CACHES, 1),
    Target("the same: cuimg's own share", "host", ("cuimg",), 2, own_share),
    Target("an arch added", "arch", CACHES, 2),
    Target("the next Python", "python", CACHES, 2),
]


def targets_table(results: Results) -> Iterator[str]:
    columns = {project.name: [target.cell(results, project) for target in TARGETS] for project in PROJECTS}
    columns = {name: cells for name, cells in columns.items() if any(cells)}
    rows = [["case", "peer", "target", *columns], ["---"] * (3 + len(columns))]
    for target, *cells in zip(TARGETS, *columns.values(), strict=True):
        peers = " / ".join(peer for peer in target.peers if peer != "cuimg")
        rows.append([target.title, peers, f"{target.goal:g}" + ("" if target.is_ratio else " s"), *cells])
    yield from (f"| {' | '.join(row)} |" for row in rows)
