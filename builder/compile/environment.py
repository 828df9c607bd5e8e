"""Makes the container look, to an unmodified project, like a developer's machine with the recipe's GPUs."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from builder.compile.output import Output
from builder.layout import BYTECODE, HUGE_PAGES, LAUNCHER, LAUNCHER_CONFIG, OUT, VENV, site_packages

COMPILER_NAME = re.compile(r"(.+-)?(cc|c\+\+|gcc|g\+\+|clang|clang\+\+)(-[\d.]+)?")
IN_A_FOLDER_OF_THEIR_OWN = ("eigen3", "opencv4")  # as distributions package them
INCLUDED_BY_TORCH = ("cublas_v2.h", "cusolverDn.h", "cusparse.h")


def prepend(variable: str, folder: Path) -> None:
    os.environ[variable] = ":".join(filter(None, [str(folder), os.environ.get(variable)]))


def enter_python_environment() -> None:
    prepend("PATH", VENV / "bin")
    os.environ.update(VIRTUAL_ENV=str(VENV), PYTHONPYCACHEPREFIX=str(BYTECODE), PYTHONUNBUFFERED="1")
    # A `build` command that calls pip gets the packages that are here, since there is no index. 0 means "no".
    os.environ.update(PIP_NO_INDEX="1", PIP_NO_BUILD_ISOLATION="0", PIP_DISABLE_PIP_VERSION_CHECK="1")


def header_folders(cuda_home: Path) -> list[Path]:
    return [cuda_home / "include", *sorted(cuda_home.glob("targets/*/include"))]


def write_nvml_stub(cuda_home: Path, stub: Path) -> None:
    """NVIDIA's wheels have the header without it. Each function says that no driver is loaded."""
    if header := next(filter(Path.exists, (folder / "nvml.h" for folder in header_folders(cuda_home))), None):
        names = sorted(set(re.findall(r"DECLDIR[^;(]*?\b(nvml\w+)\s*\(", header.read_text(errors="replace"))))
        code = "".join(f"int {name}(void) {{ return 9; }}\n" for name in names)
        stub.parent.mkdir(parents=True, exist_ok=True)
        argv = ["gcc", "-shared", "-fPIC", f"-Wl,-soname,{stub.name}.1", "-xc", "-", "-o", str(stub)]
        subprocess.run(argv, input=code, text=True, check=True)


def add_stubs(cuda_home: Path) -> None:
    """Puts the driver's stubs on the link path, and under their run-time names into /out for the import check."""
    stubs = cuda_home / "lib64/stubs"
    prepend("LIBRARY_PATH", stubs)
    if not (stubs / "libnvidia-ml.so").exists():
        write_nvml_stub(cuda_home, stubs / "libnvidia-ml.so")
    (OUT / "stubs").mkdir()
    for name in ("libcuda.so", "libnvidia-ml.so"):
        if (stubs / name).exists():
            shutil.copy(stubs / name, OUT / "stubs" / f"{name}.1")
    # ld reads this file to find what other libraries need. The loader would read it only after an ldconfig.
    with open("/etc/ld.so.conf", "a") as paths:
        paths.write(f"\n{OUT / 'stubs'}\n")


def add_moved_headers(cuda_home: Path) -> None:
    """Headers that are installed where no compiler looks. They come after a project's own, and the toolkit's."""
    toolkit = header_folders(cuda_home)
    # CUDA 13 has CUB, Thrust and libcu++ in a folder that only nvcc searches.
    folders = [folder / "cccl" for folder in toolkit if (folder / "cccl").is_dir()][:1]
    folders += filter(Path.is_dir, (Path("/usr/include", name) for name in IN_A_FOLDER_OF_THEIR_OWN))
    if not all(any((folder / name).exists() for folder in toolkit) for name in INCLUDED_BY_TORCH):
        folders += sorted(VENV.glob("shared-*/nvidia/*/include"))  # of the wheels that torch requires
    if folders:
        earlier = filter(None, [os.environ.get("CPLUS_INCLUDE_PATH")])
        os.environ["CPLUS_INCLUDE_PATH"] = ":".join([*earlier, *map(str, folders)])


def build_huge_pages(library: Path) -> None:
    source = Path(__file__).with_name("huge_pages.c")
    subprocess.run(["gcc", "-shared", "-fPIC", "-D_GNU_SOURCE", source, "-o", library], check=True)


def add_launcher(cuda_home: Path, output: Output) -> None:
    build_huge_pages(HUGE_PAGES)
    configure_launcher(preload=str(HUGE_PAGES))
    on_path = (file for folder in os.get_exec_path() for file in Path(folder).glob("*"))
    compilers = [str(file) for file in on_path if COMPILER_NAME.fullmatch(file.name) and file.exists()]
    named = (shutil.which(os.environ.get(name, "")) for name in ("CC", "CXX", "CUDAHOSTCXX", "CUDACXX"))
    LAUNCHER.chmod(0o755)  # a committed one may have come through a file system with no modes
    launcher = str(LAUNCHER)
    output.run([launcher, "install", str(cuda_home / "bin/nvcc"), *sorted(compilers), *filter(None, named)])
    jobs = str(json.loads(subprocess.check_output([launcher, "budget"]))["jobs"])
    os.environ.setdefault("MAX_JOBS", jobs)
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", jobs)


def configure_launcher(**settings: Any) -> None:
    earlier = json.loads(LAUNCHER_CONFIG.read_text()) if LAUNCHER_CONFIG.exists() else {}
    LAUNCHER_CONFIG.write_text(json.dumps({**earlier, **settings}))


def add_overlap() -> None:
    """Declares answers/cuimg_overlap.py as a plug-in of setuptools."""
    info = site_packages() / "cuimg_overlap-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: cuimg-overlap\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[setuptools.finalize_distribution_options]\ncuimg = cuimg_overlap:install\n"
    )
