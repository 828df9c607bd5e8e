"""Follows the launcher's events, for the progress line and for the record that the next build's line draws on."""

from __future__ import annotations

import contextlib
import json
import os
import threading
import time
from pathlib import Path
from typing import Any, Iterator

from builder.compile.output import Output
from builder.compile.record import Record, short
from builder.compile.time_left import FileCosts, ToolCount
from builder.layout import EVENTS

SECONDS_BETWEEN_TICKS = 3


def memory_in_use() -> int:
    """Of all processes in the container."""
    pages = 0
    for process in Path("/proc").glob("[0-9]*/statm"):
        with contextlib.suppress(OSError):  # it has ended
            resident, shared = map(int, process.read_text().split()[1:3])
            pages += resident - shared
    return pages * os.sysconf("SC_PAGE_SIZE")


class Follower:
    def __init__(self, record: Record, output: Output) -> None:
        self.output = output
        self.began = time.monotonic()
        self.expected = len(record.values["seconds"])
        self.costs = FileCosts(record.values["seconds"], record.values["speed"])
        self.done: list[dict[str, Any]] = []
        self.current = ""

    def line(self) -> str:
        """It starts with the percentage, if that is known, of which the host makes a bar."""
        now = time.monotonic()
        elapsed, done = now - self.began, len(self.done)
        on_record = self.expected > done
        parts = [f"{done} of {self.expected} done" if on_record else f"{done} done"]
        if done:
            parts.append(f"{done * 60 / elapsed:.1f}/min")
        parts.append(f"{memory_in_use() / 2**30:.1f} GiB")
        left = (on_record and self.costs.seconds_left(now)) or self.output.count.seconds_left(now)
        if left >= 1:
            parts.append(f"{int(left) // 60}:{int(left) % 60:02} left")
            share = elapsed / (elapsed + left)
        else:
            share = done / self.expected if on_record else self.output.count.share
        percent = f"{share:.0%} " if share or on_record else ""
        return f"{percent}{', '.join(parts)}  {self.current}"

    def take(self, event: dict[str, Any]) -> None:
        if event["event"] == "start":
            self.current = short(event["file"])
            self.costs.start(self.current, time.monotonic())
            self.output.step(self.line())
        elif event["event"] == "done":
            self.done.append(event)
            self.costs.finish(short(event["file"]), event["busy"] / 1e6, hit=event["cached"])
            if event["cached"]:
                self.output.count.note_hit(time.monotonic())

    def follow(self, stop: threading.Event) -> None:
        pending = b""
        shown = time.monotonic()
        with EVENTS.open("rb") as stream:
            stopped = False
            while not stopped:
                stopped = stop.wait(0.2)
                *lines, pending = (pending + stream.read()).split(b"\n")
                for line in lines:
                    self.take(json.loads(line.decode(errors="replace")))
                if self.current and time.monotonic() - shown > SECONDS_BETWEEN_TICKS:
                    shown = time.monotonic()
                    self.output.tick(self.line())


@contextlib.contextmanager
def following_compiles(name: str, output: Output) -> Iterator[None]:
    EVENTS.touch()
    output.count = ToolCount(time.monotonic())
    record = Record(name)
    follower = Follower(record, output)
    stop = threading.Event()
    thread = threading.Thread(target=follower.follow, args=(stop,))
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        if follower.done:
            record.update(follower.done, time.monotonic() - follower.began)
