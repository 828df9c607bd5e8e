"""finish.main [FOLDER]: makes the wheels that the project built fit to ship, and puts them into /out/wheels."""

from __future__ import annotations

import fnmatch
import hashlib
import json
import os
import platform
import re
import shutil
import sys
import sysconfig
from pathlib import Path
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from builder.compile.environment import prepend
from builder.compile.output import warn
from builder.finish import binaries, in_place, stack
from builder.finish.artifacts import finish_artifacts
from builder.finish.needs import Needs
from builder.finish.repair import RepairError, repair
from builder.finish.versions import version_for_stack
from builder.finish.wheelfile import Wheel, sha256
from builder.layout import (
    CUIMG,
    IMAGE_FILES,
    ORIGINS,
    OUT,
    PRECOMPILED_LIBRARIES,
    RAW_WHEELS,
    SOURCE,
    SYSROOT,
    TOO_NEW_SYMBOLS,
    VENV,
)

# A stub's folder in an RPATH would hide the real driver, and the build's folders exist nowhere else.
BUILD_FOLDER = re.compile(rf"({SOURCE}|{VENV}|{OUT}|/tmp)(/|$)|.*/stubs/?$")
# Where the build found the libraries that the wheel's requirements are to bring.
OTHER_COPIES = re.compile(r"/.*(cuda|-packages/)")
NOT_COMPILED = re.compile(r"\..*|tests?|examples?|benchmarks?|docs?|third.?party|3rdparty|submodules|external")


class Finisher:
    def __init__(self, plan: dict[str, Any], *, is_only_wheel: bool = True) -> None:
        self.plan = plan
        self.is_only_wheel = is_only_wheel
        self.options = plan["wheel"]
        self.cuda_home = Path(os.environ["CUDA_HOME"])
        self.toolkit = stack.toolkit_version(self.cuda_home)
        self.torch: str = stack.installed_torch().get("__version__", "")
        self.torch_minor = ".".join(self.torch.split(".")[:2])

    def repaired(self, wheel: Wheel, needs: Needs) -> Wheel:
        """Grafts the libraries that are neither the host's nor a requirement's."""
        outside = wheel.outside_libraries()
        excluded = {name for name in outside if needs.provide(name) is not None}
        for pattern in self.plan["host_libraries"]:
            excluded.update(fnmatch.filter(outside, pattern))
        try:
            return repair(wheel, excluded)
        except RepairError as error:
            warn(
                "wheel-not-repaired",
                f"{wheel.filename} keeps its platform tag, since auditwheel said: {error}",
                "fix that, or set `wheel: {repair: false}`; system libraries that it needs go in `packages.runtime`",
            )
            return wheel

    def link_to_requirements(self, wheel: Wheel, needs: Needs) -> None:
        folders = {name: needs.provide(name) or [] for name in wheel.outside_libraries()}
        for file in wheel.binaries():
            found = [folder for name in binaries.needed(file) for folder in folders.get(name, [])]
            if found:
                site = Path(sysconfig.get_path("platlib"))
                from_here = [os.path.relpath(site / folder, site / wheel.installed_folder(file)) for folder in found]
                binaries.change_rpath(file, OTHER_COPIES, [f"$ORIGIN/{folder}" for folder in from_here])

    def is_on(self, option: str, needs: Needs) -> bool:
        return needs.links_torch if self.options[option] is None else bool(self.options[option])

    def pin_torch(self, wheel: Wheel, needs: Needs) -> None:
        """The recipe's torch overrides the project's, and no installer could meet two bounds that disagree."""
        for line in wheel.requirements():
            need = Requirement(line)
            if canonicalize_name(need.name) == "torch" and not need.specifier.contains(self.torch, prereleases=True):
                wheel.drop_requirement(line)
        stable = needs.links_torch and not needs.uses_torch_internals
        # A pre-release, as NGC's torch is, sorts before its own release.
        least = self.torch_minor + (".0a0" if re.search(r"^[\d.]+[a-z]", self.torch) else "")
        wheel.add_requirements([f"torch>={least}" if stable else f"torch=={self.torch_minor}.*"])

    def check_dependencies(self, needs: Needs) -> None:
        names = {
            canonicalize_name(need.name)
            for need in needs.declared
            if not need.marker or need.marker.evaluate({"extra": ""})
        }
        names |= {canonicalize_name("torch")} if needs.links_torch else set()
        of_base = needs.installed.keys() | {"torch"} if self.plan["own_torch"] else set()
        is_locked = self.plan["pinned"] or not self.plan["application"]
        if is_locked and (missing := sorted(names - set(self.plan["image_packages"]) - of_base)):
            message = f"the wheel requires {', '.join(missing)}, which the lock does not give the image"
            warn("dependency-not-in-image", message, "add to `packages.pip`")

    def stack_name(self, wheel: Wheel, needs: Needs) -> str:
        """A nightly that any torch will do for names none, so that one build serves the cells of all."""
        required = map(Requirement, wheel.requirements())
        has_bound = any(canonicalize_name(need.name) == "torch" and need.specifier for need in required)
        is_free = self.is_only_wheel and wheel.binaries() and not needs.links_torch and not has_bound
        names_torch = self.torch and not (self.options["nightly"] and is_free)
        return f"cu{self.toolkit.replace('.', '')}{f'torch{self.torch_minor}' if names_torch else ''}"

    def finish(self, wheel: Wheel) -> tuple[Wheel, Needs]:
        files = wheel.binaries()
        for file in files:
            binaries.change_rpath(file, BUILD_FOLDER)
        if files and wheel.tags[-1] == "any":  # a setup.py that calls nvcc itself looks pure to setuptools
            wheel.set_platform(f"linux_{os.uname().machine}")
        needs = Needs(wheel, self.plan, self.cuda_home, self.toolkit)
        if files and self.options["repair"]:
            wheel = self.repaired(wheel, needs)
            correct_platform(wheel)
        self.link_to_requirements(wheel, needs)
        self.check_dependencies(needs)
        wheel.add_requirements(needs.requirements())
        if self.torch and self.is_on("pin_torch", needs):
            self.pin_torch(wheel, needs)
        if self.is_on("local_version", needs) or self.options["nightly"]:
            wheel.set_version(version_for_stack(wheel.version, self.stack_name(wheel, needs), self.options["nightly"]))
        return wheel, needs


def correct_platform(wheel: Wheel) -> None:
    """auditwheel goes by the versions of symbols, and those that the sysroot lacks are left with none."""
    too_new = set(TOO_NEW_SYMBOLS.read_text().split()) if TOO_NEW_SYMBOLS.exists() else set()
    if used := sorted(too_new & binaries.outside_symbols(wheel.binaries(), weak=False) if too_new else []):
        glibc = platform.libc_ver()[1]
        wheel.set_platform(f"manylinux_{glibc.replace('.', '_')}_{os.uname().machine}")
        message = f"{wheel.name} needs the base's glibc, {glibc}, since it uses {', '.join(used[:5])}"
        warn("glibc-too-old", message, "compile what uses that from its source, or set `glibc: base`")


def is_host_code(wheel: Wheel, project: Path, others: set[Path]) -> bool:
    """Whether it is right that the wheel has no kernel: its project has no CUDA source, or ships that as it is."""
    beside = {other for other in others if project in other.parents}
    sources = (file for file in project.rglob("*.cu") if not beside.intersection(file.parents))
    own = [file for file in sources if not any(map(NOT_COMPILED.fullmatch, file.relative_to(project).parts[:-1]))]
    return not own or (not wheel.binaries() and (any(wheel.root.rglob("*.cu")) or PRECOMPILED_LIBRARIES.exists()))


def digest_of_files() -> str:
    """Its only use is to change when they do: Buildah does not look at mounts when it reuses a layer."""
    digest = hashlib.sha256()
    for file in sorted(IMAGE_FILES.rglob("*")):
        content = os.readlink(file) if file.is_symlink() else sha256(file).hex() if file.is_file() else ""
        digest.update(os.fsencode(f"{file}\0{file.lstat().st_mode & 0o100}{content}\0"))
    return digest.hexdigest()


def main() -> None:
    plan = json.loads((CUIMG / "plan.json").read_text())
    raw_wheels = sorted((Path(sys.argv[1]) if sys.argv[1:] else RAW_WHEELS).glob("*.whl"))
    plan["image_packages"] += [canonicalize_name(raw.name.partition("-")[0]) for raw in raw_wheels]
    origins = {name: Path(folder) for name, folder in json.loads(ORIGINS.read_text()).items()}
    prepend("LD_LIBRARY_PATH", SYSROOT / "graft")
    finisher = Finisher(plan, is_only_wheel=len(raw_wheels) == 1)
    pins = []
    for_image: dict[str, Any] = {"wheels": [], "also": [], "nvidia": [], "host_code": []}
    for raw in raw_wheels:
        wheel, project = Wheel.unpack(raw), origins.get(raw.name)
        if project and plan["application"]:
            in_place.add_wrappers(wheel, project)
        wheel, needs = finisher.finish(wheel)
        if project:
            in_place.complete_copies(wheel, project, plan["image"]["copy"])
        if len(raw_wheels) > 1 and (not project or is_host_code(wheel, project, set(origins.values()))):
            for_image["host_code"].append(wheel.filename)
        if (CUIMG / "sbom.cdx.json").exists():
            (wheel.dist_info / "sboms").mkdir(exist_ok=True)
            shutil.copyfile(CUIMG / "sbom.cdx.json", wheel.dist_info / "sboms/cuimg.cdx.json")
        digest = sha256(wheel.pack(OUT / "wheels")).hex()
        pins.append(f"{wheel.name}=={wheel.version} --hash=sha256:{digest}\n")
        for_image["wheels"].append(wheel.name)
        for_image["also"] += ["torch"] * needs.links_torch  # which `pin_torch: false` leaves to the user
        for_image["nvidia"] += [nvidia._asdict() for nvidia in needs.nvidia_wheels.values()]
    if plan["artifacts"]["paths"]:
        finish_artifacts(plan, finisher.toolkit)
        for_image["artifacts"] = plan["artifacts"]["folder"]
    if plan["application"] or plan["artifacts"]["paths"]:
        for_image.update(files=digest_of_files())
        for_image.update(user=plan["image"]["user"], workdir=plan["image"]["workdir"])
    (OUT / "wheels.txt").write_text("".join(pins))
    (OUT / "needs.json").write_text(json.dumps(for_image))


if __name__ == "__main__":
    main()
