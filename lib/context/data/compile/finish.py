"""finish.py FOLDER: makes the wheels that the project built fit to ship, and puts them into /out/wheels."""

from __future__ import annotations

import email
import fnmatch
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import toolchain
from layout import CUIMG, OUT, SOURCE, VENV
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from versions import version_for_stack
from wheelfile import Wheel, sha256

# These count as the toolkit's, though nvidia/cuda keeps them in the system's folders.
BESIDE_THE_TOOLKIT = ["libcudnn*", "libnccl*"]
BUILD_FOLDER = re.compile(rf"({SOURCE}|{VENV}|{OUT}|/tmp)(/|$)|.*/stubs/?$")


def patchelf(*arguments: object) -> str:
    """Empty for a file that is not dynamically linked."""
    return subprocess.run(["patchelf", *map(str, arguments)], capture_output=True, text=True).stdout.strip()


def elf_files(wheel: Wheel) -> list[Path]:
    def is_elf(file: Path) -> bool:
        with file.open("rb") as stream:
            return stream.read(4) == b"\x7fELF"

    return [file for file in wheel.files() if is_elf(file)]


def drop_build_rpaths(file: Path) -> None:
    """A stub's folder in an RPATH would hide the real driver, and the build's folders exist nowhere else."""
    paths = patchelf("--print-rpath", file).split(":")
    kept = [path for path in paths if not BUILD_FOLDER.match(path)]
    if kept != paths:
        patchelf(*(["--set-rpath", ":".join(kept)] if kept else ["--remove-rpath"]), file)


def provided_libraries() -> set[str]:
    """The names of what the toolkit and the Python packages hold."""
    folders = [f"{os.environ['CUDA_HOME']}/lib64", *(path for path in sys.path if path.startswith(str(VENV)))]
    return {name for folder in folders for _, _, names in os.walk(folder) for name in names if ".so" in name}


def repaired(wheel: Wheel, never_grafted: list[str], warnings: list[dict[str, str]]) -> Wheel:
    needed = {name for file in elf_files(wheel) for name in patchelf("--print-needed", file).split()}
    of_host = needed & provided_libraries()
    for pattern in (*never_grafted, *BESIDE_THE_TOOLKIT):
        of_host.update(fnmatch.filter(needed, pattern))
    excluded = [f"--exclude={name}" for name in sorted(of_host)]
    work = Path(tempfile.mkdtemp())
    raw = wheel.pack(work, zipfile.ZIP_STORED)
    result = subprocess.run(
        ["auditwheel", "repair", *excluded, "--wheel-dir", str(work / "out"), str(raw)], capture_output=True, text=True
    )
    if result.returncode == 0:
        return Wheel(next((work / "out").glob("*.whl")))
    last_line = result.stderr.strip().rpartition("\n")[2]
    warnings.append(
        {
            "id": "wheel-not-repaired",
            "message": f"{raw.name} keeps its platform tag, since auditwheel said: {last_line}",
            "fix": "mend that, or set `wheel: {repair: false}`; "
            "system libraries that it needs go in `packages.runtime`",
        }
    )
    return Wheel(raw)


def mark_stack(wheel: Wheel, options: dict[str, Any]) -> None:
    torch = ".".join(toolchain.installed_torch().get("__version__", "").split(".")[:2])
    if options["local_version"] or options["nightly"]:
        cuda = toolchain.toolkit_version(Path(os.environ["CUDA_HOME"])).replace(".", "")
        stack = f"cu{cuda}{f'torch{torch}' if torch else ''}"
        wheel.set_version(version_for_stack(wheel.version, stack, options["nightly"]))
    if options["pin_torch"] and torch:
        wheel.edit("METADATA", r"^(Version: [^\n]*\n)", rf"\1Requires-Dist: torch=={torch}.*\n")


def check_dependencies(wheel: Wheel, image_packages: list[str], warnings: list[dict[str, str]]) -> None:
    metadata = email.message_from_bytes((wheel.dist_info / "METADATA").read_bytes())
    needs = [Requirement(line) for line in metadata.get_all("Requires-Dist", [])]
    names = {canonicalize_name(need.name) for need in needs if not need.marker or need.marker.evaluate({"extra": ""})}
    of_base = {"torch"} if find_spec("torch") else set()
    missing = sorted(names - set(image_packages) - of_base)
    if missing:
        message = f"the wheel requires {', '.join(missing)}, which the lock does not give the image"
        warnings.append({"id": "dependency-not-in-image", "message": message, "fix": "add to `packages.pip`"})


def main() -> None:
    plan = json.loads((CUIMG / "plan.json").read_text())
    pins = []
    warnings: list[dict[str, str]] = []
    for raw in sorted(Path(sys.argv[1]).glob("*.whl")):
        wheel = Wheel(raw)
        binaries = elf_files(wheel)
        for file in binaries:
            drop_build_rpaths(file)
        if binaries and wheel.tags[-1] == "any":  # a setup.py that calls nvcc itself looks pure to setuptools
            wheel.set_platform(f"linux_{os.uname().machine}")
        if binaries and plan["wheel"]["repair"]:
            wheel = repaired(wheel, plan["wheel"]["never_grafted"], warnings)
        mark_stack(wheel, plan["wheel"])
        check_dependencies(wheel, plan["image_packages"], warnings)
        (wheel.dist_info / "sboms").mkdir(exist_ok=True)
        shutil.copyfile(CUIMG / "sbom.cdx.json", wheel.dist_info / "sboms/cuimg.cdx.json")
        digest = sha256(wheel.pack(OUT / "wheels")).hex()
        pins.append(f"{wheel.name}=={wheel.version} --hash=sha256:{digest}\n")
    (OUT / "wheels.txt").write_text("".join(pins))
    (OUT / "warnings.json").write_text(json.dumps(warnings))


if __name__ == "__main__":
    main()
