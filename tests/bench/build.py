#!/usr/bin/env python3
"""Times `cuimg build` beside pip, ccache, sccache and a hand-written Dockerfile. docs/benchmarks.md has the method.

Samples that the work folder already has are not taken again, so the benchmark can be run in slices.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Iterator

from build_contenders import CONTENDERS, Cuimg, Pip
from build_measure import measure
from build_results import Results, Sample, did_not_survive, markdown, passed, select
from build_site import Failure, Site, Tools, copy_tree, remove
from build_targets import targets_table
from build_work import CASES, COLD, HERE, PROJECTS, Case

CORES = len(os.sched_getaffinity(0))
TIMEOUT = 3600
SWARM_LIMIT = 2 << 30


class Benchmark:
    """One project's samples."""

    def __init__(self, site: Site, results: Results) -> None:
        self.site = site
        self.results = results
        self.failed_cold: set[str] = set()

    def contenders(self, case: Case, names: list[str]) -> Iterator[Cuimg | Pip]:
        for name in (name for name in case.contenders if name in names):
            choices: list[int | None] = [CORES]
            if name == "cuimg" or not self.site.project.obeys_jobs:
                choices = [None]
            elif name == "pip" and case is COLD:
                choices = [CORES, CORES + 1]
            elif name == "pip" and case.name in ("tight", "swarm"):
                choices = [CORES >> shift for shift in range(CORES.bit_length())]
            yield from (CONTENDERS[name](self.site, jobs) for jobs in choices)

    def run_case(self, case: Case, names: list[str], runs: int) -> None:
        """The contenders take turns, so that a drift in the machine's speed reaches them all."""
        contenders = list(self.contenders(case, names))
        for run in range(runs):
            for contender in list(contenders):
                taken = select(self.results.samples, **self.cell(case, contender))
                if len(passed(taken)) <= run and (did_not_survive(taken) or not self.take_sample(case, contender)):
                    contenders.remove(contender)

    def cell(self, case: Case, contender: Cuimg | Pip) -> Sample:
        who = {"contender": contender.name, "version": contender.version, "jobs": contender.jobs}
        return {"project": self.site.project.name, "case": case.name, **who}

    def take_sample(self, case: Case, contender: Cuimg | Pip) -> bool:
        sample = {**self.cell(case, contender), "limit": None}
        try:
            self.build(case, contender, sample)
        except Failure as failure:
            sample["failure"] = str(failure)
        if case is COLD and "failure" in sample:
            self.failed_cold.add(contender.name)
        self.results.add(sample)
        outcome = sample.get("failure") or "{wall:.1f} s, {cpu:.1f} CPU s".format(**sample["whole"])
        jobs = f" with {contender.jobs} jobs" if contender.jobs else ""
        print(f"{sample['project']}, {case.name}, {contender.name}{jobs}: {outcome}", file=sys.stderr)
        return "failure" not in sample

    def build(self, case: Case, contender: Cuimg | Pip, sample: Sample) -> None:
        """Each warm sample starts from a copy of the caches that the cold build left."""
        state, out = self.site.folder / "state", self.site.job / "out"
        after_cold = self.site.folder / f"cold-{contender.name}-{contender.version}"
        if case.warm and not after_cold.exists():
            if contender.name not in self.failed_cold:
                self.take_sample(COLD, contender)
            if not after_cold.exists():
                raise Failure("the cold build failed")
        remove(state)
        copy_tree(after_cold, state) if case.warm else state.mkdir(parents=True)
        if case.new_commit:
            (state / "commit").write_text(uuid.uuid4().hex)
        self.site.check_out(case, (state / "commit").read_text())
        command = contender.command(case, state)

        sample["limit"], timeout = self.limits(case)
        records = self.results.file.with_name("logs") / str(len(self.results.samples) + 1)
        records.mkdir(parents=True, exist_ok=True)
        os.sync()
        sample.update(measure(command, self.site.tools.cuimg, records / "output.log", sample["limit"], timeout))
        for record in (file for file in out.iterdir() if file.suffix in (".json", ".log")):
            shutil.copy(record, records)
        if "failure" in sample:
            return
        self.check_archs(case, out)
        if case.new_commit != ("compile" in sample):
            raise Failure("the compile stage did not run" if case.new_commit else "the cold build's layers are gone")
        if case.new_commit:
            sample["cache"] = contender.statistics(out)
        if case.name in self.site.project.edits and not sample["cache"]["misses"]:
            raise Failure("the edited file was not compiled")
        if case is COLD:
            copy_tree(state, after_cold)

    def limits(self, case: Case) -> tuple[int | None, float]:
        """Bytes and seconds. A build just above its limit can page its programs in and out without end."""
        if case.name == "swarm":
            return SWARM_LIMIT, 600
        if case.name != "tight":
            return None, TIMEOUT
        cold = passed(select(self.results.samples, project=self.site.project.name, case=COLD.name))
        if not cold:
            raise Failure("the limit comes from a cold build, and there is none")
        # The first sample's, so that the limit is the same for all.
        return cold[0]["largest"]["compiler"] * 3 // 2, 60 + 2 * cold[0]["whole"]["cpu"]

    def check_archs(self, case: Case, out: Path) -> None:
        wanted = self.site.project.archs_in(case)
        audit = [str(self.site.tools.cuimg), "audit", "--json", "--archs", ",".join(wanted), *out.glob("*.whl")]
        report = json.loads(subprocess.run(audit, stdout=subprocess.PIPE).stdout)
        found = [wheel["archs"] for wheel in report.get("wheels", [])]
        has_holes = any(finding["id"] == "missing-arch" for finding in report["findings"])
        if has_holes or [set(archs) for archs in found] != [set(wanted)]:
            raise Failure(f"the wheel's kernels do not all have exactly {wanted}; they have {found}")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, names in (
        ("--projects", [project.name for project in PROJECTS]),
        ("--cases", [case.name for case in CASES]),
        ("--peers", list(CONTENDERS)),
    ):
        parser.add_argument(flag, nargs="+", choices=names, default=names, help="default: all")
    parser.add_argument("--runs", type=int, default=3, help="samples wanted of each (default: 3); 0 prints the tables")
    parser.add_argument("--prepare", action="store_true", help="make the locks and images, and take no sample")
    parser.add_argument("--work", type=Path, default=HERE.parents[1] / "build/bench", help="default: build/bench")
    return parser.parse_args()


def prepare(site: Site, case: Case, peers: list[str]) -> None:
    site.check_out(case, "")
    if "cuimg" in peers:
        site.lock_job(case)
    if set(peers) & set(case.contenders) - {"cuimg"}:
        site.builder_arguments(case)


def main() -> None:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the build is stopped and its cgroup removed
    work = arguments.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    results = Results(work / "samples.jsonl")
    tools = Tools(Path(os.environ.get("CUIMG_TEST_PROGRAM", HERE.parents[1] / "build/cuimg")).resolve(), work / "tools")
    for project in (project for project in PROJECTS if project.name in arguments.projects):
        benchmark = Benchmark(Site(project, tools, work / project.name), results)
        for case in (case for case in CASES if case.name in arguments.cases and case.name in project.cases):
            if arguments.prepare:
                prepare(benchmark.site, case, arguments.peers)
            else:
                benchmark.run_case(case, arguments.peers, arguments.runs)
    print(*targets_table(results), "", *markdown(results), sep="\n")


if __name__ == "__main__":
    try:
        main()
    except Failure as failure:
        sys.exit(str(failure))
