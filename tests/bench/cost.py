"""What programs cost to run, for the benchmarks that time one beside its peer."""

from __future__ import annotations

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CUIMG = os.environ.get("CUIMG_TEST_PROGRAM", ROOT / "build/cuimg")


@dataclass
class Cost:
    """Of all the programs that it has run."""

    wall: float = 0
    cpu: float = 0
    peak_kib: int = 0

    def run(self, *argv: str | Path, good: tuple[int, ...] | None = (0,)) -> str:
        """The program's output. An exit code that is not among `good` ends the benchmark; with None, none does."""
        start = time.monotonic()
        with subprocess.Popen(argv, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            assert process.stdout
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if good and os.waitstatus_to_exitcode(status) not in good:
            raise SystemExit(f"{argv[0]} failed")
        self.wall += time.monotonic() - start
        self.cpu += usage.ru_utime + usage.ru_stime
        self.peak_kib = max(self.peak_kib, usage.ru_maxrss)
        return output
