#!/usr/bin/env python3
"""Measures the disk that a first build with torch takes, on a new file system that holds CUIMG_HOME and the engine.

Usage, as root: tests/bench/disk.py buildah|podman|docker-classic|docker-containerd [KEY=VALUE...]

The keys are set in the recipe of the test project torch_probe. Docker is that of tests/e2e/modern_engines.py.
"""

import contextlib
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from lab import PROJECTS, Lab, set_keys
from modern_engines import ModernLab

SIZE = "40G"  # of a sparse file


@contextlib.contextmanager
def new_disk() -> Iterator[Path]:
    with tempfile.NamedTemporaryFile() as image, tempfile.TemporaryDirectory(prefix="cuimg-") as folder:
        subprocess.run(["mkfs.ext4", "-q", "-m0", image.name, SIZE], check=True, stdout=subprocess.DEVNULL)
        subprocess.run(["mount", "-o", "loop,discard", image.name, folder], check=True)
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--recursive", folder], check=True)


def main() -> None:
    setup, *keys = sys.argv[1:]
    engine = setup.partition("-")[0]
    with new_disk() as disk, contextlib.ExitStack() as stack:
        lab = ModernLab(disk) if engine == "docker" else Lab(disk)
        if isinstance(lab, ModernLab):
            stack.enter_context(lab.dockerd(containerd_store=setup.endswith("containerd")))
        folder = shutil.copytree(PROJECTS / "torch_probe", disk / "project")
        set_keys(folder, **dict(key.split("=") for key in keys))
        begin, peak = time.monotonic(), 0
        build = ThreadPoolExecutor().submit(lab.build, folder, f"--engine={engine}", env={"TMPDIR": str(disk)})
        while not build.done():
            peak = max(peak, shutil.disk_usage(disk).used)
            time.sleep(0.05)
        print(build.result().progress, file=sys.stderr)
        kept, minutes = shutil.disk_usage(disk).used, (time.monotonic() - begin) / 60
        print(f"{setup}: at most {peak / 1e9:.1f} GB, keeps {kept / 1e9:.1f} GB, in {minutes:.1f} minutes")


if __name__ == "__main__":
    main()
