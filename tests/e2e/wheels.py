"""Small wheels for a test's own index, small extensions to build, and what a built wheel says."""

import email
import shutil
import subprocess
import zipfile

from lab import PROJECTS

MODULE = """#include <Python.h>
__global__ void nothing() {{}}
{code}
static PyModuleDef definition = {{PyModuleDef_HEAD_INIT, "_C", nullptr, -1}};
PyMODINIT_FUNC PyInit__C() {{ return PyModule_Create(&definition); }}
"""


def write_wheel(folder, name, version, files=None, requires=(), tag="py3-none-any"):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    needs = "".join(f"Requires-Dist: {line}\n" for line in requires)
    files = {
        **(files or {}),
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{needs}",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name.replace('-', '_')}-{version}-{tag}.whl"
    with zipfile.ZipFile(file, "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
    return file


def shared_library(folder, name, code):
    argv = ["g++", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-xc++", "-", "-o", folder / name]
    subprocess.run(argv, input=code, text=True, check=True)
    return (folder / name).read_bytes()


def extension(lab, folder, *, code="", link="", init="from . import _C", setup="", **keys):
    """The package blas_dot with other code. `link` and `setup` are Python: nvcc's flags, and arguments of setup()."""
    lab.project(PROJECTS / "blas", folder, archs=[9.0], smoke={}, **keys)
    (folder / "dot.cu").write_text(MODULE.format(code=code))
    (folder / "blas_dot/__init__.py").write_text(init)
    script = (folder / "setup.py").read_text().replace('"--cudart=shared", "-lcublas"', link)
    (folder / "setup.py").write_text(script.replace("\nsetup(", f"\nsetup({setup}"))
    return folder


def requirements(wheel):
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        return email.message_from_bytes(archive.read(name)).get_all("Requires-Dist", [])


def search_path(wheel):
    """Of its one library."""
    with zipfile.ZipFile(wheel) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(".so"))
        library = archive.extract(name, wheel.parent.parent / "unpacked")
    dynamic = subprocess.check_output(["readelf", "--dynamic", library], text=True)
    shutil.rmtree(wheel.parent.parent / "unpacked")
    return [folder for line in dynamic.splitlines() if "PATH)" in line for folder in line.split("[")[1][:-1].split(":")]
