"""Works out what a wheel needs that its project does not declare, from what it links to and imports."""

from __future__ import annotations

import ast
import re
from contextlib import suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Iterable, Iterator

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from builder.finish import binaries
from builder.finish.nvidia_wheels import NvidiaWheel, wheels_for
from builder.finish.wheelfile import Wheel
from builder.image import distributions, loader

TORCH_LIBRARY = re.compile(r"lib(torch|c10)(_\w+)?\.so")
# torch's stable ABI is a set of C functions, so it has none of these.
TORCH_INTERNAL = re.compile(r"_Z.*(?<!\d)(2at|3c10|5torch|6caffe2)|(_Z\d+)?THP")


def imported_on_load(files: Iterable[Path]) -> Iterator[str]:
    """The top-level modules that these files import outside any function, `if` or `try`."""
    for file in files:
        with suppress(SyntaxError, ValueError):  # a template, or code for another Python
            for statement in ast.parse(file.read_bytes()).body:
                if isinstance(statement, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in statement.names)
                elif isinstance(statement, ast.ImportFrom) and statement.module and not statement.level:
                    yield statement.module.partition(".")[0]


@lru_cache(maxsize=None)
def libraries_of_torch() -> set[str]:
    """With those that it loads: an image's own torch may take the image's CUDA libraries, which no package declares."""
    torch = find_spec("torch")
    own = Path(torch.origin).with_name("lib").glob("libtorch*.so") if torch and torch.origin else ()
    return {name for file in own for name in (file.name, *binaries.needed(file))}


class Needs:
    def __init__(self, wheel: Wheel, plan: dict[str, Any], cuda_home: Path, toolkit: str) -> None:
        self.toolkit = toolkit
        self.declared = [Requirement(line) for line in wheel.requirements()]
        self.added: list[str] = list(plan["wheel"]["requires"])
        self.nvidia_wheels: dict[str, NvidiaWheel] = {}
        self.closures: dict[tuple[str, ...], set[str]] = {}
        self.installed = distributions.installed()
        self.of_system = loader.system_libraries(cuda_home)
        self.of_packages = {name: distributions.libraries(package) for name, package in self.installed.items()}
        self.as_recipe_asks = {str(canonicalize_name(Requirement(line).name)): line for line in plan["pip_packages"]}
        self.of_image = list(dict.fromkeys([*self.as_recipe_asks, *plan["image_packages"]]))

        files = wheel.binaries()
        self.links_torch = any(TORCH_LIBRARY.fullmatch(name) for file in files for name in binaries.needed(file))
        # A library may leave torch's symbols to whoever loaded torch before it.
        symbols = binaries.outside_symbols(files) if find_spec("torch") else set()
        self.uses_torch_internals = any(map(TORCH_INTERNAL.match, symbols))
        self.links_torch |= self.uses_torch_internals or any(name.startswith("aoti_torch_") for name in symbols)
        self.require_imports(wheel)

    def present(self) -> set[str]:
        """The packages that pip would install with the wheel."""
        more = (*self.added, *["torch"] * self.links_torch)
        if more not in self.closures:
            self.closures[more] = distributions.closure([*self.declared, *map(Requirement, more)], self.installed)
        return self.closures[more]

    def require(self, name: str) -> None:
        if name not in self.present():
            self.added.append(self.as_recipe_asks.get(name, name))

    def require_imports(self, wheel: Wheel) -> None:
        """Those that the recipe gives the image, unless the project says that they are optional."""
        modules = set(imported_on_load(file for file in wheel.files() if file.suffix == ".py"))
        modules -= {entry.name.partition(".")[0] for entry in wheel.root.iterdir()}
        named = {canonicalize_name(need.name) for need in self.declared}
        for name in self.of_image:
            if name in self.installed and name not in named and modules & distributions.modules(self.installed[name]):
                self.require(name)

    def provide(self, soname: str) -> list[str] | None:
        """Requires what holds a library. Gives the folders below site-packages to search, or None if nothing does."""
        holders = {name: found[soname] for name, found in sorted(self.of_packages.items()) if soname in found}
        for name in sorted(self.present() & holders.keys()):
            return [holders[name].folder]
        if "torch" in self.present() and soname in libraries_of_torch():
            return []
        in_packages = {name: library.file for found in self.of_packages.values() for name, library in found.items()}
        if wheels := list(wheels_for(soname, self.toolkit, {**in_packages, **self.of_system})):
            self.nvidia_wheels.update((wheel.name, wheel) for wheel in wheels)
            return [wheel.folder for wheel in wheels]
        for name in self.of_image:
            if name in holders and soname not in self.of_system:
                self.require(name)
                return [holders[name].folder]
        return None

    def requirements(self) -> list[str]:
        present = self.present()
        return self.added + [wheel.requirement for name, wheel in self.nvidia_wheels.items() if name not in present]
