"""The file of samples, and the Markdown tables that are made from it."""

from __future__ import annotations

import json
from pathlib import Path
from statistics import median
from typing import Any, Dict, Iterator

from build_work import CASES, PROJECTS

Sample = Dict[str, Any]

# Each row is a contender's span. The ccache peer runs in the hand-written Dockerfile, so its whole is that peer.
ROWS = [
    ("cuimg", "whole", "cuimg, whole"),
    ("cuimg", "compile", "cuimg, compile stage"),
    ("pip", "compile", "pip"),
    ("ccache", "compile", "pip with ccache"),
    ("sccache", "compile", "pip with sccache"),
    ("ccache", "whole", "Dockerfile with ccache, whole"),
]
HEADINGS = ["case", "contender", "runs", "wall s", "range", "CPU s", "peak MiB"]
HEADINGS += ["over cuimg's whole", "over its compile", "notes"]


def select(samples: list[Sample], **wanted: object) -> list[Sample]:
    return [sample for sample in samples if all(sample.get(key) == value for key, value in wanted.items())]


def passed(samples: list[Sample]) -> list[Sample]:
    return select(samples, failure=None)


def did_not_survive(samples: list[Sample]) -> bool:
    """Under a limit, these two failures are the result. Any other is a fault, and is tried again."""
    return any(sample["limit"] and sample.get("failure") in ("killed", "timed out") for sample in samples)


class Results:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.samples: list[Sample] = list(map(json.loads, file.read_text().splitlines())) if file.exists() else []

    def add(self, sample: Sample) -> None:
        self.samples.append(sample)
        with self.file.open("a") as lines:
            print(json.dumps(sample), file=lines)

    def latest(self, **wanted: object) -> list[Sample]:
        """Of these samples, those of the version that was measured last."""
        samples = select(self.samples, **wanted)
        return select(samples, version=samples[-1]["version"]) if samples else []


def middle(samples: list[Sample], span: str, figure: str) -> float:
    return float(median(sample[span][figure] for sample in samples))


def mib(size: float) -> str:
    return f"{size / 2**20:.0f}"


def notes(samples: list[Sample]) -> str:
    last = samples[-1]
    facts = {
        f"MAX_JOBS={last['jobs']}": last["jobs"],
        f"limit {mib(last['limit'] or 0)} MiB": last["limit"],
        "the limit was hit": any(sample.get("ran_out") for sample in samples),
        "{} hits, {} misses".format(*map(last.get("cache", {}).get, ("hits", "misses"))): last.get("cache"),
    }
    return "; ".join(text for text, applies in facts.items() if applies)


def best_and_failed(samples: list[Sample], span: str) -> tuple[list[Sample], list[Sample]]:
    """The samples of the fastest number of jobs that survives, and one sample for each number that fails."""
    survivors, failed = [], []
    for jobs in dict.fromkeys(sample["jobs"] for sample in samples):
        runs = select(samples, jobs=jobs)
        if did_not_survive(runs) or not passed(runs):
            failed.append([run for run in runs if "failure" in run][-1])
        elif span in passed(runs)[0]:
            survivors.append(passed(runs))
    return min(survivors, key=lambda runs: middle(runs, span, "wall"), default=[]), failed


def case_rows(results: Results, **cell: str) -> Iterator[list[str]]:
    ours: dict[str, float] = {}
    for contender, span, label in ROWS:
        best, failed = best_and_failed(results.latest(contender=contender, **cell), span)
        if best:
            wall = middle(best, span, "wall")
            walls = [sample[span]["wall"] for sample in best]
            if contender == "cuimg":
                ours[span] = wall
            ratios = [
                f"{wall / ours[s]:.2f}" if s in ours and contender != "cuimg" else "" for s in ("whole", "compile")
            ]
            figures = [f"{wall:.1f}", f"{min(walls):.1f} to {max(walls):.1f}", f"{middle(best, span, 'cpu'):.1f}"]
            yield [label, str(len(best)), *figures, mib(middle(best, span, "memory")), *ratios, notes(best)]
        for sample in failed if span == "compile" else ():
            outcome = f"**{sample['failure'].splitlines()[0]}**"
            yield [label.partition(",")[0], "", outcome, "", "", "", "", "", notes([sample])]


def markdown(results: Results) -> Iterator[str]:
    for project in PROJECTS:
        rows = [
            [case.title if number == 0 else "", *row]
            for case in CASES
            for number, row in enumerate(case_rows(results, project=project.name, case=case.name))
        ]
        if rows:
            yield f"### {project.name}\n"
            yield from (f"| {' | '.join(row)} |" for row in (HEADINGS, ["---"] * len(HEADINGS), *rows))
            yield ""
    for kind in ("cuimg", "launcher"):
        peaks = [sample.get("largest", {}).get(kind, 0) for sample in results.latest(contender="cuimg")]
        yield f"- Largest {kind} process: " + (f"{max(peaks) / 1e6:.1f} MB" if any(peaks) else "not seen")
    versions = {sample["contender"]: sample["version"] for sample in results.samples}
    yield "- Versions: " + ", ".join(map(" ".join, versions.items()))
