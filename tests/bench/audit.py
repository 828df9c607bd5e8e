"""Times `cuimg audit` against unzip followed by cuobjdump, and checks that the two see the same targets.

usage: CUIMG_TEST_CUDA=TOOLKIT python3 tests/bench/audit.py WHEEL...
"""

from __future__ import annotations

import json
import os
import re
import sys
import tempfile
from pathlib import Path

from cost import CUIMG, Cost

CUOBJDUMP = Path(os.environ["CUIMG_TEST_CUDA"]) / "bin/cuobjdump"
ROUNDS = 3


def with_cuimg(wheel: Path) -> tuple[Cost, set[str]]:
    cost = Cost()
    archs = json.loads(cost.run(CUIMG, "audit", "--json", wheel, good=(0, 1)))["wheels"][0]["archs"]
    return cost, {re.sub(r"\D", "", arch) for arch in archs}


def with_peer(wheel: Path) -> tuple[Cost, set[str]]:
    cost = Cost()
    with tempfile.TemporaryDirectory() as folder:
        cost.run("unzip", "-q", wheel, "-d", folder)
        libraries = Path(folder).rglob("*.so*")  # cuobjdump fails on those with no device code
        listings = [cost.run(CUOBJDUMP, "--list-elf", "--list-ptx", path, good=None) for path in libraries]
    return cost, set(re.findall(r"\.sm_(\d+)", "".join(listings)))


def main() -> int:
    print("| wheel | size | audit | peer | ratio, wall | ratio, CPU | peak memory |\n|---|---|---|---|---|---|---|")
    agreed = True
    for wheel in map(Path, sys.argv[1:]):
        rounds = [(with_cuimg(wheel), with_peer(wheel)) for _ in range(ROUNDS)]
        (ours, found), (peer, listed) = (min(side, key=lambda run: run[0].wall) for side in zip(*rounds))
        print(
            f"| {' '.join(wheel.name.split('-')[:2])} | {wheel.stat().st_size / 1e6:.0f} MB | {ours.wall:.1f} s "
            f"| {peer.wall:.1f} s | {ours.wall / peer.wall:.2f} | {ours.cpu / peer.cpu:.2f} "
            f"| {ours.peak_kib / 1000:.0f} MB |"
        )
        if found != listed:
            # cuobjdump also lists fatbins without kernels, so only a target that it lacks is a fault for certain.
            print(f"only cuimg: {sorted(found - listed)}; only cuobjdump: {sorted(listed - found)}", file=sys.stderr)
        agreed &= found <= listed
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
