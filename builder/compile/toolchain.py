"""Confirms, in the first seconds, what no table can: that this toolkit, host compiler and torch work together."""

from __future__ import annotations

import contextlib
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Iterator

from builder.compile.output import Output, fail
from builder.finish.stack import installed_torch, toolkit_version
from builder.layout import CUIMG, LAUNCHER, OUT


def find_toolkit() -> Path:
    """Also sets the variables by which builds look for it."""
    on_path = shutil.which("nvcc")
    homes = [os.environ.get("CUDA_HOME"), on_path and str(Path(on_path).parents[1]), "/usr/local/cuda"]
    home = next((Path(home) for home in homes if home and Path(home, "bin/nvcc").exists()), None)
    if home is None:
        fail("no-cuda-toolkit", "the base has no nvcc", "use a devel image as `base`, or set CUDA_HOME in `env`")
    if not shutil.which("g++"):
        fail("missing-tool", "the base has no g++", "add the C++ compiler to `packages.system`")
    os.environ["CUDA_HOME"] = str(home)
    os.environ.setdefault("CUDA_PATH", str(home))
    os.environ["PATH"] += f":{home}/bin"
    return home


def check_torch(home: Path) -> None:
    torch = installed_torch()
    if not torch:
        return
    toolkit = toolkit_version(home)
    fix = f"set `torch` to a build for CUDA {toolkit} (+cu{toolkit.replace('.', '')}), or change `base`"
    if not torch["cuda"]:
        fail("cpu-only-torch", f"torch {torch['__version__']} was built without CUDA", fix)
    if torch["cuda"].split(".")[0] != toolkit.split(".")[0]:
        message = f"torch {torch['__version__']} is for CUDA {torch['cuda']}, and the base's nvcc is {toolkit}"
        fail("cuda-torch-mismatch", message, fix)


def smoke_kernel_command(archs: list[dict[str, Any]]) -> list[str]:
    flags = [
        f"-gencode=arch=compute_{arch['target']},code={kind}_{arch['target']}"
        for arch in archs
        for kind, wanted in (("sm", arch["cubin"]), ("compute", arch["ptx"]))
        if wanted
    ]
    host_compiler = os.environ.get("CUDAHOSTCXX") or os.environ.get("CC")  # as CMake and torch choose it
    if host_compiler:
        flags += ["-ccbin", host_compiler]
    return ["env", "CUIMG_LAUNCHER_UNCOUNTED=1", "sh", str(CUIMG / "kernels/build.sh"), str(OUT), *flags]


@contextlib.contextmanager
def building_smoke_kernel(archs: list[dict[str, Any]], output: Output) -> Iterator[None]:
    """While the project configures itself, on one core. If nvcc refuses the host compiler or one of the archs, the
    stage ends at once.
    """

    def build() -> None:
        if LAUNCHER.exists() and not output.succeeds(smoke_kernel_command(archs)):
            os._exit(1)

    with ThreadPoolExecutor() as pool:
        built = pool.submit(build)
        yield
    built.result()
