"""Makes a static library of what libstdc++ has gained since manylinux_2_28, as Red Hat's toolsets have one.

All else stays in the shared libstdc++. A second copy of the whole would have locales and exceptions in flight of its
own, and crash on a stream that torch's copy writes to. For the same reason, a part that shares variables with older
code is left out: a wheel that uses one takes it from the shared library, and gets a newer tag.
"""

from __future__ import annotations

import re
import subprocess
import tempfile
from pathlib import Path

from builder.sysroot.symbols import Symbol, symbols_of

NEWEST = {"GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11)}
# The others hold only addresses, which the loader sets.
VARIABLES = re.compile(r"(?m)^\.(?:t?bss|t?data(?!\.rel\.ro|\S*\.DW\.ref))\S*\s+[1-9]")


def is_new(symbol: Symbol) -> bool:
    family, _, number = symbol.version.rpartition("_")
    return family in NEWEST and number[0].isdigit() and tuple(map(int, number.split("."))) > NEWEST[family]


def reduce(members: list[Path], wanted: set[str], part: Path) -> set[str]:
    """Keeps these symbols and what they use, and shows the linker only these. Gives the symbols that are missing."""
    roots = (f"--undefined={name}" for name in sorted(wanted))
    subprocess.run(
        ["ld", "-r", "-S", "--gc-sections", "--force-group-allocation", *roots, *members, "-o", part], check=True
    )
    others = sorted({symbol.name for symbol in symbols_of(part, "--extern-only", "--defined-only")} - wanted)
    for action in ("weaken", "localize"):  # objcopy makes a unique symbol local only once it is weak
        changes = (f"--{action}-symbol={name}" for name in others)
        subprocess.run(["objcopy", "--strip-unneeded", *changes, part], check=True)
    return {symbol.name for symbol in symbols_of(part, "--undefined-only")}


def has_variables(file: Path) -> bool:
    return bool(VARIABLES.search(subprocess.check_output(["size", "--format=sysv", file], text=True)))


def is_copy_from_header(symbol: Symbol) -> bool:
    """An inline function, or a class's vtable and type."""
    return symbol.kind == "W" or symbol.name.startswith("_ZT")


def make_nonshared(static: Path, shared: Path, result: Path) -> None:
    exported = symbols_of(shared, "--dynamic", "--defined-only")
    new = {symbol.name for symbol in exported if is_new(symbol)}
    old = {symbol.name for symbol in exported} - new
    defined = symbols_of(static, "--extern-only", "--defined-only")
    owners = {symbol.name: symbol.member for symbol in reversed(defined) if symbol.name not in old}
    with_old_code = {symbol.member for symbol in defined if symbol.name in old and not is_copy_from_header(symbol)}
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["ar", "x", static], cwd=folder, check=True)
        parts = []
        for member in sorted({owners[name] for name in new & owners.keys()}):
            part, wanted = Path(folder, f"new-{member}"), {name for name in new if owners.get(name) == member}
            members: set[str] = set()
            more = {member}
            while more:  # for what the shared library keeps to itself
                members |= more
                missing = reduce([Path(folder, name) for name in sorted(members)], wanted, part)
                more = {owners[name] for name in (missing - new) & owners.keys()} - members
            if not (members & with_old_code and has_variables(part)):
                parts.append(part)
        subprocess.run(["ar", "rcsD", result, *parts], check=True)
