"""The toolchain stage: makes the build's virtual environment, once for all builds with the same pins."""

from __future__ import annotations

import os
import site
import subprocess
import sys
from pathlib import Path

from builder.layout import BYTECODE, VENV, site_packages

# Buildah gives this time to every file of a layer, and bytecode is valid only for the time that its source had.
LAYER_TIME = 315532800
PACKAGES = Path("/run/wheels")
USED_BY_MOST_BUILDS = """
    build concurrent.futures.thread setuptools.build_meta setuptools.command.bdist_wheel setuptools.command.build_ext
    setuptools.command.egg_info setuptools.command.install setuptools.config.pyprojecttoml distutils.unixccompiler
    setuptools_scm scikit_build_core.build.wheel Cython.Build Cython.Compiler.Pipeline Cython.Distutils numpy
    auditwheel.main auditwheel.repair auditwheel.wheel_abi torch.utils.cpp_extension
"""
USED_BY_THE_CHECK = "ctypes filecmp importlib.metadata json mmap runpy subprocess sysconfig tempfile traceback torch"
# One that is not there fails, which does no harm.
IMPORT_EACH = """import contextlib, sys
for name in sys.argv[1:]:
    with contextlib.suppress(Exception):
        __import__(name)
"""


def install() -> None:
    uv = ["/run/uv/uv", "--quiet", "--no-config", "--no-cache", "--offline"]
    subprocess.run([*uv, "venv", "--python", sys.executable, str(VENV)], check=True)
    add_shared_packages()
    if not PACKAGES.exists():  # nothing is pinned, and a later step installs from the index
        return
    command = ["pip", "install", "--python", str(VENV), "--no-index", "--no-deps", "--require-hashes"]
    command += ["--no-installer-metadata"]  # it holds times, and a newer Buildah hashes what a step mounts
    # uv builds these last, with the wheels installed.
    sdists = (file.name.rpartition("-")[0] for file in PACKAGES.iterdir() if file.suffix in (".gz", ".zip"))
    command += [f"--no-build-isolation-package={name}" for name in sdists]
    subprocess.run([*uv, *command, "--find-links", str(PACKAGES), "-r", str(PACKAGES / "pins.txt")], check=True)
    for file in VENV.rglob("*.py"):
        os.utime(file, (LAYER_TIME, LAYER_TIME))


def add_shared_packages() -> None:
    """Those that the final image has too, such as torch.

    Paths of headers end up in preprocessed text. These have no Python version in them, so one Python's compiled
    steps serve the next.
    """
    lines = []
    for number, folder in enumerate(site.getsitepackages()):
        link = VENV / f"shared-{number}"
        link.symlink_to(folder)
        lines.append(f"import site; site.addsitedir({str(link)!r})\n")
    (site_packages() / "cuimg_shared.pth").write_text("".join(lines))


def make_bytecode() -> None:
    """Without it, each build and each import check would spend seconds on compiling torch's and the tools' Python."""
    BYTECODE.mkdir()
    for python, modules in [(str(VENV / "bin/python"), USED_BY_MOST_BUILDS), (sys.executable, USED_BY_THE_CHECK)]:
        argv = [python, "-IX", f"pycache_prefix={BYTECODE}", "-c", IMPORT_EACH, *modules.split()]
        subprocess.run(argv, capture_output=True)


if __name__ == "__main__":
    os.umask(0o022)
    try:
        install()
    except subprocess.CalledProcessError:
        sys.exit(1)  # uv has printed the cause
    make_bytecode()
