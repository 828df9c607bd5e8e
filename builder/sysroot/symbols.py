"""The symbols of libraries and objects, as nm lists them."""

from __future__ import annotations

import subprocess
from pathlib import Path
from typing import Iterable, NamedTuple


class Symbol(NamedTuple):
    member: str  # of an archive
    name: str
    version: str  # the default one, in a shared library
    kind: str  # nm's letter

    @property
    def is_defined(self) -> bool:
        return self.kind not in "Uvw"


def symbols_of(file: Path, *flags: str) -> list[Symbol]:
    listed = subprocess.run(["nm", "--portability", *flags, file], check=True, capture_output=True, text=True).stdout
    member, symbols = "", []
    for line in listed.splitlines():
        if line.endswith("]:"):
            member = line[line.rindex("[") + 1 : -2]
        else:
            full_name, kind, *_ = line.split()
            symbols.append(Symbol(member, full_name.partition("@")[0], full_name.partition("@@")[2], kind))
    return symbols


def exported_by(libraries: Iterable[Path]) -> set[str]:
    return {symbol.name for library in libraries for symbol in symbols_of(library, "--dynamic", "--defined-only")}
