"""Links to the shared cuBLAS and CUDA runtime, and declares neither."""

import subprocess
import sysconfig
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext


class BuildWithNvcc(build_ext):
    def build_extension(self, extension):
        library = Path(self.get_ext_fullpath(extension.name))
        library.parent.mkdir(parents=True, exist_ok=True)
        flags = ["--shared", "-Xcompiler=-fPIC", "-DPy_LIMITED_API=0x030A0000", f"-I{sysconfig.get_path('include')}"]
        libraries = ["--cudart=shared", "-lcublas"]
        subprocess.run(["nvcc", *extension.sources, *flags, *libraries, "-o", library], check=True)


setup(
    name="blas-dot",
    version="1.0",
    packages=["blas_dot"],
    ext_modules=[Extension("blas_dot._C", ["dot.cu"], py_limited_api=True)],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
    cmdclass={"build_ext": BuildWithNvcc},
)
