"""Follows the launcher's events, for the progress line and for the record that the next build's line draws on."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import threading
import time
from pathlib import Path
from typing import Any, Iterator

from layout import CACHE, EVENTS, SOURCE
from output import Output, ToolCount

SECONDS_BETWEEN_TICKS = 3


def memory_in_use() -> int:
    """Of all processes in the container."""
    pages = 0
    for process in Path("/proc").glob("[0-9]*/statm"):
        with contextlib.suppress(OSError):  # it has ended
            resident, shared = map(int, process.read_text().split()[1:3])
            pages += resident - shared
    return pages * os.sysconf("SC_PAGE_SIZE")


def short(file: str) -> str:
    return file[len(f"{SOURCE}/") :] if file.startswith(f"{SOURCE}/") else file


class Record:
    """What the builds of one name came to. lib/cache reads it too."""

    def __init__(self, name: str) -> None:
        self.file = CACHE / "builds" / f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json"
        self.values: dict[str, Any] = {"name": name, "hits": 0, "misses": 0, "seconds": {}, "speed": 1.0}
        with contextlib.suppress(OSError, ValueError):  # there is none yet, or a crash tore it
            self.values.update(json.loads(self.file.read_text()))

    def update(self, done: list[dict[str, Any]], elapsed: float) -> None:
        misses = {short(event["file"]): event for event in done if not event["cached"]}
        hits = sum(event["cached"] for event in done)
        self.values["hits"] += hits
        self.values["misses"] += len(done) - hits
        self.values["last"] = {"hits": hits, "missed": {file: event["miss"] for file, event in misses.items()}}
        compiled = {file: event["busy"] / 1e6 for file, event in misses.items() if event["status"] == 0}
        seconds = self.values["seconds"]
        if all(event["status"] == 0 for event in done):
            seconds = {short(event["file"]): seconds.get(short(event["file"]), 0.1) for event in done}
        self.values["seconds"] = {**seconds, **compiled}
        if compiled and not hits:
            self.values["speed"] = sum(compiled.values()) / elapsed
        self.values.pop("time", None)
        self.values["time"] = time.time()  # last, as the end of a file tells its versions apart
        with contextlib.suppress(OSError):  # a cache that cannot be written fails no build
            self.file.parent.mkdir(exist_ok=True)
            self.file.write_text(json.dumps(self.values))


class Follower:
    def __init__(self, record: Record, output: Output) -> None:
        self.record = record
        self.output = output
        self.began = time.monotonic()
        self.done: list[dict[str, Any]] = []
        self.current = ""

    def seconds_left(self) -> float:
        """The files to come, at their last cost, less the share of work that the cache has been saving."""
        costs: dict[str, float] = self.record.values["seconds"]
        speed: float = self.record.values["speed"]
        finished = {short(event["file"]) for event in self.done}
        work = sum(costs.get(file, 0) for file in finished)
        busy: float = sum(event["busy"] for event in self.done) / 1e6
        to_come = (sum(costs.values()) - work) * (min(busy / work, 1) if work else 1)
        under_way = max((time.monotonic() - self.began) * speed - busy, 0)
        return (to_come - under_way) / speed

    def line(self) -> str:
        """It starts with the percentage, if that is known, of which the host makes a bar."""
        elapsed = time.monotonic() - self.began
        done, expected = len(self.done), len(self.record.values["seconds"])
        if expected > done:
            parts, left = [f"{done} of {expected} done"], self.seconds_left()
        else:
            parts, left = [f"{done} done"], self.output.count.seconds_left()
        if done:
            parts.append(f"{done * 60 / elapsed:.1f}/min")
        parts.append(f"{memory_in_use() / 2**30:.1f} GiB")
        if left >= 1:
            parts.append(f"{int(left) // 60}:{int(left) % 60:02} left")
            share = elapsed / (elapsed + left)
        else:
            share = done / expected if expected > done else self.output.count.share
        percent = f"{share:.0%} " if share or expected > done else ""
        return f"{percent}{', '.join(parts)}  {self.current}"

    def follow(self, stop: threading.Event) -> None:
        pending = b""
        shown = time.monotonic()
        with EVENTS.open("rb") as events:
            stopped = False
            while not stopped:
                stopped = stop.wait(0.2)
                *lines, pending = (pending + events.read()).split(b"\n")
                for event in (json.loads(line.decode(errors="replace")) for line in lines):
                    if event["event"] == "done":
                        self.done.append(event)
                    elif event["event"] == "start":
                        self.current = short(event["file"])
                        self.output.step(self.line())
                if self.current and time.monotonic() - shown > SECONDS_BETWEEN_TICKS:
                    shown = time.monotonic()
                    self.output.tick(self.line())


@contextlib.contextmanager
def following_compiles(name: str, output: Output) -> Iterator[None]:
    EVENTS.write_text("")  # the smoke kernel is no part of the project's figures
    output.count = ToolCount()
    follower = Follower(Record(name), output)
    stop = threading.Event()
    thread = threading.Thread(target=follower.follow, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        if follower.done:
            follower.record.update(follower.done, time.monotonic() - follower.began)
