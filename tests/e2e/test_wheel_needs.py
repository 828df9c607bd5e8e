"""A wheel declares what it links to and imports, and the import check has nothing else."""

import subprocess
import sys

import pytest
from lab import PROJECTS, set_keys
from wheels import extension, requirements, search_path, write_wheel

CUDA_LIBRARIES_LOADED = """import blas_dot, re
print(*sorted(set(re.findall(r"/\\S*/lib(?:cu|nv)[^/\\s]*", open("/proc/self/maps").read()))))"""
REAL_COPIES = "find / -xdev -type f \\( -name 'libcudart.so*' -o -name 'libcublas*.so*' \\) -printf '%f\\n'"


def loaded_after_install(wheel, installer, index_tools, folder):
    """The CUDA libraries that the import maps, in an environment that had nothing."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    python = folder / "bin/python"
    install = {
        "pip": [sys.executable, "-m", "pip", "--python", python, "install"],
        "uv": [index_tools / "uv", "pip", "install", "--native-tls", "--python", python],
    }
    subprocess.run([*install[installer], "--quiet", wheel], check=True)
    return subprocess.check_output([python, "-Ic", CUDA_LIBRARIES_LOADED], text=True).split()


@pytest.fixture(scope="module")
def shared_runtime(lab, tmp_path_factory):
    link = '"--cudart=shared", "-Xlinker=-rpath=/usr/local/cuda/lib64:/usr/local/cuda/lib64/stubs"'
    return lab.build(extension(lab, tmp_path_factory.mktemp("shared"), link=link))


def test_a_cuda_library_is_required_and_found_by_a_relative_path(shared_runtime):
    assert requirements(shared_runtime.wheel) == ["nvidia-cuda-runtime>=13.0,<14"]
    assert search_path(shared_runtime.wheel) == ["$ORIGIN/../nvidia/cu13/lib"]
    assert shared_runtime.wheel.name.startswith("blas_dot-1.0-cp")
    assert shared_runtime.report["smoke"]["imported"] == ["blas_dot", "blas_dot._C"]


@pytest.mark.parametrize("installer", ["pip", "uv"])
def test_it_imports_in_an_empty_environment(shared_runtime, installer, index_tools, tmp_path):
    (library,) = loaded_after_install(shared_runtime.wheel, installer, index_tools, tmp_path)
    assert library.startswith(f"{tmp_path}/") and library.endswith("/nvidia/cu13/lib/libcudart.so.13")


def test_the_image_has_the_requirement_and_one_copy(lab, shared_runtime):
    version = "import blas_dot, importlib.metadata as m; print(m.version('nvidia-cuda-runtime'))"
    said = lab.in_image(shared_runtime.report["image"]["name"], f'python -c "{version}"; {REAL_COPIES}')
    assert said.split() == ["13.0", "libcudart.so.13"]


@pytest.mark.long
def test_cublas(lab, index_tools, tmp_path):
    result = lab.build(lab.project(PROJECTS / "blas", tmp_path / "project", base="debian12-cuda13.0"))
    assert sorted(requirements(result.wheel)) == ["nvidia-cublas>=13.1,<14", "nvidia-cuda-runtime>=13.0,<14"]
    names = ["libcublas.so.13", "libcublasLt.so.13", "libcudart.so.13"]
    assert sorted(lab.in_image(result.report["image"]["name"], REAL_COPIES).split()) == names
    loaded = loaded_after_install(result.wheel, "uv", index_tools, tmp_path / "empty")
    assert loaded == [f"{next(tmp_path.glob('empty/lib/*/site-packages'))}/nvidia/cu13/lib/{name}" for name in names]


def test_a_broken_module_that_its_package_hides_fails_the_build(lab, tmp_path):
    init = "try:\n    from . import _C\nexcept ImportError:\n    print('falling back to slow code')\n"
    folder = extension(lab, tmp_path, code="extern int forgotten; int* address = &forgotten;", init=init)
    set_keys(folder, smoke={"import": ["blas_dot"]})
    result = lab.cuimg(folder, "build", "recipe.yaml", "--no-image")
    assert (result.code, result.first["id"]) == (1, "import-failed")
    assert "blas_dot._C" in result.first["message"] and "undefined symbol: forgotten" in result.first["message"]
    assert not list(folder.glob("dist/*.whl"))

    set_keys(folder, ignore=["import-failed"])
    result = lab.build(folder, "--no-image")
    assert (result.ids, result.report["smoke"]["imported"]) == (["import-not-checked"], ["blas_dot"])


def test_a_module_that_needs_a_gpu_to_load_is_not_called_imported(lab, tmp_path):
    folder = extension(lab, tmp_path, init="from . import _C\nraise RuntimeError('no CUDA device')")
    result = lab.build(folder, "--no-image")
    assert (result.ids, result.report["smoke"]["imported"]) == (["import-not-checked"], ["blas_dot._C"])


def test_the_check_has_only_what_the_wheel_requires(lab, tmp_path):
    for name in ("plain", "computed", "unused"):
        write_wheel(tmp_path / "index", f"cuimg-{name}", "1.0", {f"cuimg_{name}/__init__.py": ""})
    index = {"PIP_FIND_LINKS": str(tmp_path / "index")}
    init = "import cuimg_plain\n__import__('cuimg_' + 'computed')"
    packages = {"pip": ["cuimg-plain>=1", "cuimg-computed", "cuimg-unused"]}
    folder = extension(lab, tmp_path / "project", init=init, packages=packages)
    result = lab.cuimg(folder, "build", "recipe.yaml", env=index)
    assert (result.code, result.first["id"]) == (1, "missing-module")
    assert "cuimg_computed" in result.first["message"] and "wheel.requires" in result.first["fix"]

    set_keys(folder, wheel={"requires": ["cuimg-computed"]})
    result = lab.build(folder, env=index)
    assert sorted(requirements(result.wheel)) == ["cuimg-computed", "cuimg-plain>=1"]
    assert lab.in_image(result.report["image"]["name"], "python -c 'import cuimg_unused; print(1)'") == "1\n"
