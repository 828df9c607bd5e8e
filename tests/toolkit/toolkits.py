"""Real CUDA toolkits for the launcher's tests. tests/run installs the default one; the others are fetched here."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
DEFAULT = "13.0"
INSTALL_WITH_RATTLER = """
import asyncio, os, sys, conda, rattler
async def install(folder, name, specs):
    records = await rattler.solve([conda.channel()], specs, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder + "/" + name, folder + "/packages", show_progress=False)
asyncio.run(install(sys.argv[1], sys.argv[2], sys.argv[3:]))
os._exit(0)
"""


def pip_install(folder: Path, *arguments: str | Path) -> None:
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target", folder]
    subprocess.run([*install, *arguments], check=True)


def from_wheels(version: str, folder: Path) -> None:
    pip_install(folder, f"cuda-toolkit[nvcc,nvvm,crt,cccl,cudart]=={version}.*")
    (folder / "nvidia/cu13").rename(folder / "cuda")
    (folder / "cuda/lib64").symlink_to("lib")


def conda_install(folder: Path, name: str, *specs: str) -> Path:
    """Makes the environment `folder / name`."""
    resolvers = REPOSITORY / "lib/inputs/packages/data"
    pip_install(folder, "--no-deps", "-r", resolvers / "tools.txt")
    argv = [sys.executable, "-B", "-c", INSTALL_WITH_RATTLER, folder, name, *specs]
    subprocess.run(argv, env={**os.environ, "PYTHONPATH": f"{folder}:{resolvers}"}, check=True)
    return folder / name


def from_conda(version: str, folder: Path) -> None:
    conda_install(folder, "cuda", f"cuda-nvcc-impl={version}")


def download_from_non_free(package: str, folder: Path) -> Path:
    """With the host's mirror, and an apt state of its own."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian"]
    mirror = subprocess.check_output(query, text=True).split()[0]
    (folder / "lists/partial").mkdir(parents=True)
    (folder / "sources.list").write_text(f"deb {mirror} bookworm non-free\n")
    places = {"State::Lists": "lists", "Cache": "", "Etc::SourceList": "sources.list", "Etc::SourceParts": "lists"}
    apt = ["apt-get", "-qq", *(f"--option=Dir::{key}={folder / name}" for key, name in places.items())]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "download", package], cwd=folder, check=True)
    return next(folder.glob(f"{package}_*.deb"))


def from_debian(version: str, folder: Path) -> None:
    """Debian's tools, with the headers of NVIDIA's wheels. The static runtime is left out: its package has 770 MB."""
    cuda = folder / "cuda"
    subprocess.run(["dpkg-deb", "--extract", download_from_non_free("nvidia-cuda-toolkit", folder), folder], check=True)
    pip_install(folder, f"cuda-toolkit[nvcc,cccl,cudart]=={version}.*")
    for part in (folder / "nvidia").glob("cuda_*"):
        shutil.copytree(part, cuda, dirs_exist_ok=True)
    shutil.copytree(folder / "usr/bin", cuda / "bin", dirs_exist_ok=True)
    for name in ("nvcc", "cicc", "crt"):
        (folder / "usr/lib/nvidia-cuda-toolkit/bin" / name).replace(cuda / "bin" / name)
    shutil.copy(REPOSITORY / "builder/assemble/nvcc.profile", cuda / "bin")
    subprocess.run([REPOSITORY / "cmd/install-packages", "g++-11"], check=True)
    for name in ("gcc", "g++"):
        (cuda / "bin" / name).symlink_to(f"/usr/bin/{name}-11")


OTHERS = {"11.8": from_debian, "12.4": from_conda, "12.8": from_conda, "12.9": from_conda, "13.5": from_wheels}


def toolkit_home(version: str) -> Path:
    if version == DEFAULT:
        return Path(os.environ["CUIMG_TEST_CUDA"])
    folder = REPOSITORY / "build/test-toolkits" / version
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        OTHERS[version](version, folder)
        (folder / "complete").touch()
    return folder / "cuda"
