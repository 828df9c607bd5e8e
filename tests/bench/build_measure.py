"""Runs one build in a cgroup, and measures the whole of it and its compile stage."""

from __future__ import annotations

import contextlib
import os
import re
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterable

from build_cgroup import CgroupV1, CgroupV2, make_cgroup

# cuimg's progress lines. The peers' script prints two of the same form.
STAGE = re.compile(rb"\[\d+:\d\d\] (.+)")
COMPILERS = {"cc1", "cc1plus", "cicc", "cudafe++", "lto1", "ptxas"}
MEMORY_INTERVAL = 0.05
PROCESS_INTERVAL = 0.2


@dataclass
class Command:
    argv: list[str | Path]
    env: dict[str, str]
    folder: Path


class Span:
    def __init__(self, group: CgroupV1 | CgroupV2) -> None:
        self.group = group
        self.begin = time.monotonic(), group.cpu_seconds()
        self.memory = 0

    def end(self) -> dict[str, float]:
        wall, cpu = time.monotonic() - self.begin[0], self.group.cpu_seconds() - self.begin[1]
        return {"wall": round(wall, 3), "cpu": round(cpu, 3), "memory": self.memory}


class Meter:
    def __init__(self, group: CgroupV1 | CgroupV2, cuimg: Path) -> None:
        self.group = group
        self.cuimg = cuimg
        self.spans = {"whole": Span(group)}
        self.largest: dict[str, int] = {}
        self.figures: dict[str, Any] = {"stages": [], "largest": self.largest}

    def take_line(self, line: bytes) -> None:
        if stage := STAGE.match(line):
            title = stage[1].decode(errors="replace")
            self.figures["stages"].append([title, round(time.monotonic() - self.spans["whole"].begin[0], 2)])
            if "compile" in self.spans:
                self.figures["compile"] = self.spans.pop("compile").end()
            if title == "Compiling":
                self.spans["compile"] = Span(self.group)

    def follow(self, lines: Iterable[bytes], log: Path) -> None:
        with log.open("wb", buffering=0) as copy:
            for line in lines:
                self.take_line(line)
                copy.write(line)

    def sample_memory(self) -> None:
        memory = self.group.memory()
        for span in list(self.spans.values()):
            span.memory = max(span.memory, memory)

    def sample_processes(self) -> None:
        for process in (Path("/proc", number) for number in self.group.processes()):
            with contextlib.suppress(OSError):  # it has ended
                if kind := self.kind_of(process):
                    peak = re.search(r"VmHWM:\s+(\d+)", (process / "status").read_text())
                    if peak and kind == self.kind_of(process):  # else it has become another program
                        self.largest[kind] = max(self.largest.get(kind, 0), int(peak[1]) * 1024)

    def kind_of(self, process: Path) -> str | None:
        program = Path(os.readlink(process / "exe"))
        if program == self.cuimg:
            return "cuimg"
        if program.name in COMPILERS:
            return "compiler"
        displaced = Path(f"{process}/root{program.parent}/.cuimg-real-{program.name}")
        return "launcher" if displaced.exists() else None

    def watch(self, build: subprocess.Popen[bytes], done: threading.Event, deadline: float) -> None:
        next_look = 0.0
        while not done.wait(MEMORY_INTERVAL):
            self.sample_memory()
            now = time.monotonic()
            if now > next_look:
                self.sample_processes()
                next_look = now + PROCESS_INTERVAL
            if now > deadline:
                self.figures["failure"] = "timed out"
                build.terminate()
                done.wait(10)
                self.group.kill()


def measure(command: Command, cuimg: Path, log: Path, limit: int | None, timeout: float) -> dict[str, Any]:
    """A build that fails has `failure` among its figures."""
    with contextlib.closing(make_cgroup(limit)) as group:
        meter = Meter(group, cuimg)
        build = subprocess.Popen(
            command.argv,
            cwd=command.folder,
            env={**os.environ, **command.env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            preexec_fn=group.enter,
        )
        done = threading.Event()
        watcher = threading.Thread(target=meter.watch, args=(build, done, time.monotonic() + timeout))
        with build:
            watcher.start()
            try:
                meter.follow(build.stdout or (), log)
                build.wait()
                meter.figures["whole"] = meter.spans["whole"].end()
            except KeyboardInterrupt:
                build.terminate()  # and not a kill, so that it removes its containers
                build.communicate()
                raise
            finally:
                done.set()
                watcher.join()
        meter.figures["ran_out"] = group.ran_out()
    if build.returncode != 0:
        meter.figures.setdefault("failure", "killed" if meter.figures["ran_out"] else f"exit {build.returncode}")
    return meter.figures
