"""isolate.py NEEDS BASE PLAN: makes this container a host with only what the wheel requires, and runs check.py.

NEEDS is finish.py's file. BASE is the root of the build, whose `packaging` this image may lack.
"""

from __future__ import annotations

import fnmatch
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import loader

HERE = Path(__file__).parent
STUBS = Path("/stubs")


def remove_packages(needs: dict[str, Any], settings: dict[str, Any], base: Path) -> dict[str, list[str]]:
    """Gives the modules that went, those of the wheel's extras, and the requirements that the image never had."""
    search_path = list(sys.path)
    sys.path += map(str, base.glob("opt/build/lib/python*/site-packages"))
    import distributions
    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name

    sys.path[:] = search_path
    installed = distributions.installed()
    required = distributions.closure(map(Requirement, needs["wheels"] + needs["also"]), installed)
    ours = [Requirement(line) for name in needs["wheels"] for line in installed[canonicalize_name(name)].requires or []]
    # What the image's own torch needs is the image's affair, and often declared by nothing.
    removable = installed.keys() & settings["image_packages"] if settings["own_torch"] else installed.keys()
    kept = {
        module
        for name in installed.keys() - (removable - required)
        for module in distributions.modules(installed[name])
    }
    for name in removable - required:
        root = Path(str(installed[name].locate_file("")))
        modules = distributions.modules(installed[name]) - kept - {""}
        for file in distributions.recorded(installed[name]):
            if file.partition("/")[0] not in modules:
                (root / file).unlink(missing_ok=True)
        for module in modules:  # an empty folder would still be a package
            shutil.rmtree(root / module, ignore_errors=True)
    return {
        "optional": [canonicalize_name(need.name) for need in ours if "extra" in str(need.marker)],
        "absent": sorted(required - installed.keys() - {"torch"}),
    }


def hide_toolkit(patterns: list[str]) -> list[Path]:
    """Its files stay, for the links from NVIDIA's wheels. Gives what is left of LD_LIBRARY_PATH."""

    def is_cuda(file: Path) -> bool:
        return any(fnmatch.fnmatch(file.name, pattern) for pattern in patterns)

    def is_toolkit(folder: Path) -> bool:
        return any(map(is_cuda, folder.glob("lib*"))) and not any(folder.glob("libc.so*"))

    for settings in (Path("/etc/ld.so.conf"), *Path("/etc/ld.so.conf.d").glob("*.conf")):
        lines = settings.read_text().splitlines()
        kept = [line for line in lines if not (line.startswith("/") and is_toolkit(Path(line.strip())))]
        settings.write_text("\n".join([*kept, ""]))
    linked = {link.resolve(): link for link in Path(sys.prefix).glob("lib*/python*/*-packages/nvidia/*/lib/*")}
    for file in filter(is_cuda, loader.system_libraries().values()):
        if not is_toolkit(file.parent):  # in the system's own folder, as cuDNN and NCCL often are
            if (real := file.resolve()) in linked and real.parent == file.parent.resolve():
                linked[real].unlink()
                shutil.move(str(real), linked[real])
            file.unlink(missing_ok=True)
    for link in Path("/usr/local").glob("cuda*/lib64"):  # a path that code may spell out
        if link.is_symlink():
            link.unlink()
    subprocess.run([loader.LDCONFIG, "-X"], check=True)
    return [folder for folder in loader.library_path() if not is_toolkit(folder)]


def main() -> None:
    needs = json.loads(Path(sys.argv[1]).read_text())
    settings = json.loads(Path(sys.argv[3]).read_text())
    facts = remove_packages(needs, settings, Path(sys.argv[2]))
    folders = loader.library_path() if settings["own_torch"] else hide_toolkit(settings["cuda_libraries"])
    os.environ["LD_LIBRARY_PATH"] = ":".join(map(str, [STUBS, *folders]))
    request = json.dumps({**settings["check"], **facts, **needs, "host_libraries": settings["host_libraries"]})
    bytecode = f"pycache_prefix={sys.pycache_prefix or ''}"
    os.execv(sys.executable, [sys.executable, "-IBX", bytecode, str(HERE / "check.py"), request])


if __name__ == "__main__":
    main()
