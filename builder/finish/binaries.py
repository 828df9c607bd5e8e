"""What ELF files link to, and where they look for it."""

from __future__ import annotations

import re
import subprocess
from pathlib import Path
from typing import Iterable


def is_elf(file: Path) -> bool:
    with file.open("rb") as stream:
        return stream.read(4) == b"\x7fELF"


def ask(*argv: object) -> str:
    """Empty for a file that is not dynamically linked."""
    return subprocess.run(list(map(str, argv)), capture_output=True, text=True).stdout.strip()


def needed(file: Path) -> list[str]:
    """patchelf would read the whole file, and torch's have a gigabyte."""
    return re.findall(r"\(NEEDED\).*\[(.*)\]", ask("readelf", "--dynamic", "--wide", file))


def outside_symbols(files: Iterable[Path], *, weak: bool = True) -> set[str]:
    """Those that one of the files uses and none defines."""
    used: set[str] = set()
    defined: set[str] = set()
    for file in files:
        for name, kind in re.findall(r"(?m)^(\S+) (\S)", ask("nm", "--dynamic", "--portability", file)):
            if weak or kind not in "vw":
                (used if kind in "Uvw" else defined).add(name)
    return used - defined


def rpath(file: Path) -> list[str]:
    return [path for path in ask("patchelf", "--print-rpath", file).split(":") if path]


def move_origin(file: Path, origin: str) -> None:
    """For a copy of a file of the folder `origin`."""
    paths = [re.sub(r"\$\{?ORIGIN\}?", origin, path) for path in rpath(file)]
    change_rpath(file, re.compile(""), paths)


def change_rpath(file: Path, drop: re.Pattern[str], add: Iterable[str] = ()) -> None:
    """It becomes a DT_RPATH, which LD_LIBRARY_PATH does not override: a host's toolkit may be of any release."""
    paths = rpath(file)
    kept = list(dict.fromkeys([*(path for path in paths if not drop.match(path)), *add]))
    if kept != paths or add:
        subprocess.run(["patchelf", "--remove-rpath", file], check=True)
        if kept:
            subprocess.run(["patchelf", "--force-rpath", "--set-rpath", ":".join(kept), file], check=True)
