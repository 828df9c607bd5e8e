"""What the compile stage prints. The host reads the lines that start with "cuimg: "."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from typing import Any, NoReturn

from layout import EVENTS, OUT

ERROR_LINE = re.compile(rb"\berror\b|Error|Killed|out of memory")
TOOL_COUNT = re.compile(rb"\[(\d{1,9})/([1-9]\d{0,8})\] |\[ *(\d{1,3})%\] ")  # ninja's, and that of CMake's makefiles


def say(text: str) -> None:
    os.write(1, f"cuimg: {text}\n".encode(errors="replace"))


def fail(cause: str, message: str, fix: str) -> NoReturn:
    say(f"error [{cause}]: {message}")
    say(f"fix: {fix}")
    sys.exit(1)


def events(kind: str) -> list[dict[str, Any]]:
    """The launcher's, so far. A line may have been cut by a full disk."""
    lines = EVENTS.read_text(errors="replace").split("\n") if EVENTS.exists() else []
    return [json.loads(line) for line in lines if line.startswith(f'{{"event":"{kind}"') and line.endswith("}")]


def say_what_failed(argv: list[str], folder: Path) -> None:
    """For `cuimg shell`: the last call of a compiler that failed, or else this program."""
    failures = events("failed")
    call = (failures[-1]["folder"], failures[-1]["argv"]) if failures else (str(folder), argv)
    say(f"command {json.dumps(call)}")


class ToolCount:
    """How far the project's build tool says that it is. A project may run the tool several times."""

    def __init__(self) -> None:
        self.share = 0.0
        self.began = self.moved = time.monotonic()

    def read(self, line: bytes) -> None:
        if count := TOOL_COUNT.match(line):
            share = int(count[1] or count[3]) / int(count[2] or 100)
            if share < self.share:
                self.began = self.moved
            self.share, self.moved = share, time.monotonic()

    def seconds_left(self) -> float:
        end = self.began + (self.moved - self.began) / self.share if self.share else 0
        return end - time.monotonic()


class Output:
    """Runs programs and passes on what they print.

    An engine may drop all output past a limit, errors included. So past `limit` bytes (0 for none) lines go to a
    file, and a failure prints the ones around its first error and its last ones.
    """

    def __init__(self, limit: int) -> None:
        self.room = limit or sys.maxsize
        self.count = ToolCount()

    def stage(self, title: str) -> None:
        say(f"stage {title}")

    def step(self, text: str) -> None:
        say(f"step {text}")

    def tick(self, text: str) -> None:
        """For a terminal only. It is not worth the room that an error may need."""
        self.room -= len(text)
        if self.room > 0:
            say(f"tick {text}")

    def run(self, argv: list[str], cwd: Path | None = None) -> None:
        """A failure ends the stage."""
        if not self.succeeds(argv, cwd):
            sys.exit(1)

    def succeeds(self, argv: list[str], cwd: Path | None = None) -> bool:
        first_error: list[bytes] = []
        last: deque[bytes] = deque(maxlen=150)
        process = subprocess.Popen(argv, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        with process, (OUT / "rest.log").open("ab") as rest:
            for line in process.stdout or ():
                self.count.read(line)
                self.room -= len(line)
                if self.room > 0:
                    sys.stdout.buffer.write(line)
                    sys.stdout.buffer.flush()
                    continue
                rest.write(line)
                wanted = len(first_error) < 150 and (first_error or ERROR_LINE.search(line))
                (first_error if wanted else last).append(line[:1000].rstrip() + b"\n")
        if process.returncode != 0:
            sys.stdout.buffer.writelines([*first_error, *last])
            sys.stdout.buffer.flush()
            say_what_failed(argv, cwd or Path.cwd())
        return process.returncode == 0
