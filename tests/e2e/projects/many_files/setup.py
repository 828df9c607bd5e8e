"""Compiles and runs a generator, compiles each kernel by itself, and links with no undefined symbol allowed."""

import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


def run(command):
    subprocess.run(command, shell=True, check=True)


class Build(build_ext):
    def build_extension(self, extension):
        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        run("gcc -c generator.c && gcc generator.o -o generator && ./generator >sizes.h")
        kernels = sorted(Path().glob("*.cu"))
        for kernel in kernels:
            run(f"nvcc -std=c++11 -Xcompiler=-fPIC -c {kernel}")
        objects = " ".join(f"{kernel.stem}.o" for kernel in kernels)
        run(f"nvcc --shared -Xlinker=-z,defs {objects} -o {library}")


setup(name="many_files", version="1", ext_modules=[Extension("kernels", [])], cmdclass={"build_ext": Build})
