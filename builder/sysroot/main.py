"""sysroot.main: the step of the toolchain stage that points gcc to the sysroot.

It writes gcc's `specs` file, which holds however a project calls the compiler.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path

from builder.layout import SYSROOT, TOO_NEW_SYMBOLS
from builder.sysroot.nonshared import make_nonshared
from builder.sysroot.symbols import exported_by

NONSHARED = SYSROOT / "gcc/libstdc++_nonshared.a"
# Programs that are written on glibc 2.34 or newer do not name these, which it has merged into libc.
MERGED_INTO_LIBC = "-lpthread -ldl -lrt -lutil"


def ask_gcc(question: str) -> str:
    return subprocess.check_output(["g++", question], text=True)


def library(name: str) -> Path:
    return Path(ask_gcc(f"-print-file-name={name}").strip()).resolve()


def add_other_headers() -> None:
    """Those of cuDNN, NCCL and header-only packages, and what a build installs."""
    of_toolchain = ("c++", ask_gcc("-print-multiarch").strip())
    for entry in Path("/usr/include").iterdir():
        if entry.name not in of_toolchain and not os.path.lexists(link := SYSROOT / "usr/include" / entry.name):
            link.symlink_to(entry)
    (SYSROOT / "usr/local").symlink_to("/usr/local")


def specs() -> str:
    headers = SYSROOT / "c++"
    folders = [headers, next(headers.glob("*/bits/c++config.h")).parents[1], headers / "backward"]
    additions = {
        "self_spec": f"-B{SYSROOT}/usr/lib64/ -isysroot {SYSROOT}",
        "cc1plus": f"%{{!nostdinc*:-nostdinc++ {' '.join(f'-isystem {folder}' for folder in folders)}}}",
        # These folders come before a project's own. The base's shared libraries ask for symbols of its newer glibc.
        "link": f"-L{SYSROOT}/gcc -L{SYSROOT}/usr/lib64 --allow-shlib-undefined --exclude-libs {NONSHARED.name}",
        # Also for a project that links C++ with gcc.
        "lib": f"{NONSHARED} --push-state --as-needed {MERGED_INTO_LIBC} --pop-state -lc",
    }
    return ask_gcc("-dumpspecs") + "".join(f"*{name}:\n+ {text}\n\n" for name, text in additions.items())


def main() -> None:
    os.umask(0o022)
    shared = library("libstdc++.so")
    make_nonshared(SYSROOT / "gcc/libstdc++.a", shared, NONSHARED)
    (SYSROOT / "gcc/libstdc++.so").write_text(f"INPUT ( {NONSHARED} {shared} )\n")
    too_new = exported_by(map(library, ("libc.so.6", "libm.so.6"))) - exported_by(SYSROOT.glob("lib64/lib*.so.*"))
    TOO_NEW_SYMBOLS.write_text("\n".join(sorted(too_new)))
    add_other_headers()
    library("libgcc.a").with_name("specs").write_text(specs())


if __name__ == "__main__":
    main()
