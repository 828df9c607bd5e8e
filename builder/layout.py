"""Where things are in the compile stage. These paths end up in objects, so they are the same in every build."""

from pathlib import Path

CUIMG = Path("/cuimg")
BUILDER = CUIMG / "builder"
SOURCE = Path("/src")
OTHER_SOURCES = SOURCE / ".cuimg-sources"
SDISTS = Path("/sdists")
OUT = Path("/out")
IMAGE_FILES = OUT / "files"  # laid out as in the image
VENV = Path("/opt/build")
PYTHON = str(VENV / "bin/python")
BYTECODE = Path("/opt/bytecode")
SYSROOT = Path("/opt/sysroot")  # of the glibc that the wheel is for, unless that is the base's
TOO_NEW_SYMBOLS = SYSROOT / "too-new.txt"  # what only the base's glibc has
RAW_WHEELS = Path("/tmp/cuimg-wheels")
RUN = Path("/run/cuimg")
LAUNCHER_CONFIG = RUN / "launcher.json"
HUGE_PAGES = RUN / "huge_pages.so"
STATE = RUN / "state"
EVENTS = STATE / "events.jsonl"
ORIGINS = STATE / "origins.json"  # the folder of each wheel's project, by its file name
ARTIFACTS = STATE / "artifacts.json"  # the files that each entry of `artifacts` stands for
PRECOMPILED = Path("/tmp/cuimg-precompiled")
PRECOMPILED_LIBRARIES = PRECOMPILED / "libraries"
CACHE = Path("/var/cache/cuimg")
LAUNCHER = CUIMG / "launcher"  # the single Dockerfile has none


def site_packages() -> Path:
    return next(VENV.glob("lib/python*/site-packages"))
