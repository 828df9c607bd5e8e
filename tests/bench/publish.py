#!/usr/bin/env python3
"""Times `cuimg publish` of one wheel to a folder that lists 10,000, beside Python reading and writing its catalog.

Usage: tests/bench/publish.py BUILD_FOLDER
"""

from __future__ import annotations

import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from cost import CUIMG, Cost

WHEELS = 10_000
RUNS = 5


def measure(argv: list[str | Path]) -> tuple[float, float, int]:
    """Seconds, CPU seconds and peak MiB."""
    cost = Cost()
    cost.run(*argv)
    return cost.wall, cost.cpu, cost.peak_kib // 1024


def crowded_catalog(catalog: Path, projects: int) -> str:
    """Copies of the catalog's entry under other names. Their wheels need not exist, since publishing reads none."""
    stored = json.loads(catalog.read_text())
    entry = stored["wheels"][0]
    name, _, tags = entry["file"].split("-", 2)
    names = [name, *(f"project{number}" for number in range(1, projects))]
    stored["wheels"] = [{**entry, "file": f"{names[n % projects]}-0.0.0.{n}-{tags}"} for n in range(WHEELS)]
    return json.dumps(stored)


def main() -> None:
    print("| projects | s | CPU s | peak MiB | CPU, times json.tool |\n|---|---|---|---|---|")
    for projects in (1, 100, WHEELS):
        with tempfile.TemporaryDirectory() as work:
            catalog = Path(work, "index/cuimg-index.json")
            publish = [CUIMG, "publish", sys.argv[1], "--to", str(catalog.parent), "--allow-unverified", "-q"]
            measure(publish)
            crowded = crowded_catalog(catalog, projects)
            runs = []
            for _ in range(RUNS):
                shutil.rmtree(catalog.parent)
                catalog.parent.mkdir()
                catalog.write_text(crowded)
                runs.append(measure(publish))
            peer = measure([sys.executable, "-m", "json.tool", "--compact", str(catalog), f"{work}/copy"])[1]
        seconds, cpu, memory = map(statistics.median, zip(*runs))
        print(f"| {projects} | {seconds:.2f} | {cpu:.2f} | {memory} | {cpu / peer:.1f} |", flush=True)


if __name__ == "__main__":
    main()
