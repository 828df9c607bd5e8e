"""assemble.sysroot FOLDER PREFIX: makes conda's glibc and GCC libraries in FOLDER a sysroot, which will lie at PREFIX.

usr/include, usr/lib64, lib64   glibc, as on Red Hat's systems
c++                             the headers of libstdc++
gcc                             GCC's static libraries
graft                           what a wheel may carry along
"""

import re
import shutil
import sys
from pathlib import Path

STATIC_LIBRARIES = ("libgcc_eh.a", "libstdc++.a", "libstdc++fs.a", "libsupc++.a")
NOT_FOR_COMPILING = ("etc", "sbin", "usr/bin", "usr/libexec", "usr/sbin", "usr/share", "usr/lib64/locale")


def name_libraries_in_full(script: Path, prefix: str) -> None:
    """A linker script, such as libc.so, names the libraries from the sysroot's own root."""
    content = script.read_bytes()
    if content.startswith(b"/* GNU ld script"):
        script.unlink()  # it is a hard link into rattler's cache
        script.write_bytes(re.sub(rb" (?=(/usr)?/lib)", f" {prefix}".encode(), content))


def lay_out(folder: Path, prefix: str) -> None:
    conda = folder.rename(folder.with_name("conda"))
    next(conda.glob("*/sysroot")).rename(folder)
    for unwanted in NOT_FOR_COMPILING:
        shutil.rmtree(folder / unwanted, ignore_errors=True)
    for file in filter(Path.is_file, list(folder.glob("usr/lib64/lib*"))):
        name_libraries_in_full(file, prefix)

    min(conda.glob("**/include/c++/**/iostream")).parent.rename(folder / "c++")
    (folder / "gcc").mkdir()
    for name in STATIC_LIBRARIES:
        shutil.copyfile(next(conda.glob(f"**/{name}")), folder / "gcc" / name)
    (folder / "graft").mkdir()
    shutil.copyfile(conda / "lib/libgomp.so", folder / "graft/libgomp.so.1")
    shutil.rmtree(conda)


if __name__ == "__main__":
    lay_out(Path(sys.argv[1]), sys.argv[2])
