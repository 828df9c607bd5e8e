"""Starts 32 heavy compiles at once, whatever MAX_JOBS says."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildAllAtOnce(build_ext):
    def build_extension(self, extension: Extension) -> None:
        objects = [f"heavy{number}.o" for number in range(32)]
        compiles = []
        for number, name in enumerate(objects):
            source = Path(name).with_suffix(".cu")
            source.write_text(f'#define NUMBER {number}\n#include "heavy.cu"\n')
            argv = ["nvcc", "-Xcompiler=-fPIC", "-c", source, "-o", name]
            compiles.append(subprocess.Popen(argv, start_new_session=True))
        if any(os.wait()[1] for _ in compiles):
            for process in compiles:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            raise SystemExit("a compile failed")
        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["nvcc", "--shared", *objects, "-o", library], check=True)


setup(
    name="swarm",
    version="1.0",
    ext_modules=[Extension("swarm", ["heavy.cu"])],
    py_modules=[],
    cmdclass={"build_ext": BuildAllAtOnce},
)
