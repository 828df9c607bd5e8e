"""Wheels that link to torch. The quick tests have a small torch of their own, on an index laid out as PyTorch's is."""

import subprocess
import sys

import pytest
from lab import PROJECTS, server, set_keys, targets_by_cuobjdump
from servers import BARE
from small_torch import LIBRARY, LINK, USES_INTERNALS, USES_STABLE_ABI, write_pages, write_torch
from wheels import extension, requirements, search_path, shared_library, write_wheel

TORCH = "2.9.0+cu130"  # the plain wheel of that release is for another CUDA


@pytest.fixture(scope="module")
def torch_index(tmp_path_factory):
    site = tmp_path_factory.mktemp("torch-index")
    write_torch(site / "cu130/torch", TORCH, shared_library(site, "libtorch.so", LIBRARY))
    vision = {"torchvision/__init__.py": ""}
    write_wheel(site / "cu130/torchvision", "torchvision", "0.24.0+cu130", vision, [f"torch=={TORCH}"])
    write_pages(site)
    with server("web_server.py", site) as web:
        yield {"CUIMG_TORCH_INDEX": f"http://127.0.0.1:{web['port']}"}


@pytest.fixture(scope="module")
def linked(lab, torch_index, tmp_path_factory):
    setup = "install_requires=['torch<2.6', 'torchvision'],"
    folder = extension(lab, tmp_path_factory.mktemp("linked"), code=USES_INTERNALS, link=LINK, setup=setup, torch=TORCH)
    assert lab.cuimg(folder, "lock", "recipe.yaml", env=torch_index).code == 0
    for line in (folder / "recipe.lock").read_text().splitlines():  # as on a machine that has only the lock
        if "name: torchvision," in line:
            for file in (lab.root / "home/store").rglob(line.split("sha256: ")[1].strip('"')[:64]):
                file.unlink()
    return lab.build(folder, env=torch_index)


def test_a_torch_that_the_store_has_dropped_is_fetched_for_the_audit(lab, linked, torch_index):
    (line,) = (line for line in (linked.folder / "recipe.lock").read_text().splitlines() if "name: torch," in line)
    stored = lab.root / "home/store/sha256" / line.split("sha256: ")[1].strip('"')[:64]
    stored.unlink()
    assert lab.build(linked.folder, "--no-cache", env=torch_index).bytes_made == linked.bytes_made
    assert stored.exists()


def test_it_requires_its_torch_and_names_its_stack(linked):
    assert sorted(requirements(linked.wheel)) == ["torch==2.9.*", "torchvision"]
    assert linked.wheel.name.startswith("blas_dot-1.0+cu130torch2.9-")
    assert search_path(linked.wheel) == ["$ORIGIN/../torch/lib"]


def test_pip_replaces_the_wrong_torch(linked, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", tmp_path / "env/bin/python"]
    install = [*pip, "install", "--quiet", "--no-index", "--find-links", tmp_path]
    write_wheel(tmp_path, "torchvision", "0.1")
    subprocess.run([*install, write_torch(tmp_path, "2.10.0")], env=BARE, check=True)
    assert subprocess.run([*install, linked.wheel], env=BARE).returncode == 1
    write_torch(tmp_path, "2.9.1")
    subprocess.run([*install, linked.wheel], env=BARE, check=True)
    assert "torch==2.9.1" in subprocess.check_output([*pip, "freeze"], env=BARE, text=True).split()


def test_the_image_has_torchs_companions_and_a_compiler(lab, linked):
    script = """python -c 'import torchvision, importlib.metadata as m; print(m.version("torchvision"))'
        printf '#include <Python.h>\\n#include <omp.h>\\n#include <vector>\\nstd::vector<int> v;' >a.cpp
        g++ -shared -fPIC -fopenmp $(python3-config --includes) a.cpp -o a.so
        python -c 'import ctypes; ctypes.CDLL("./a.so")'
        ! command -v nvcc"""
    assert lab.in_image(linked.report["image"]["name"], script) == "0.24.0+cu130\n"
    assert "no-compiler-in-image" not in linked.ids


def test_the_recipe_can_turn_both_off(lab, linked, torch_index, tmp_path):
    set_keys(linked.folder, wheel={"pin_torch": False, "local_version": False})
    result = lab.build(linked.folder, "--no-image", "--locked", "-o", tmp_path / "dist", env=torch_index)
    assert sorted(requirements(result.wheel)) == ["torch<2.6", "torchvision"]
    assert result.wheel.name.startswith("blas_dot-1.0-")


def test_the_stable_abi_gives_a_lower_bound_and_docker_a_compiler(lab, docker, pushed_base, torch_index, tmp_path):
    folder = extension(lab, tmp_path, code=USES_STABLE_ABI, link=LINK, torch=TORCH, base=pushed_base)
    result = lab.build(folder, "--no-image", "--engine=docker", env=torch_index)
    assert (requirements(result.wheel), result.ids) == (["torch>=2.9"], [])


@pytest.mark.ci
def test_the_real_torch_compiles_in_the_image(lab, tmp_path):
    result = lab.build(lab.project(PROJECTS / "torch_probe", tmp_path, base="debian12-cuda13.0"))
    assert sorted(requirements(result.wheel)) == ["torch", "torch==2.11.*"]
    assert targets_by_cuobjdump(result.wheel) == {"sm_80.cubin", "sm_90.cubin", "sm_90.ptx"}
    assert result.wheel.name.startswith("torch_probe-0.1+cu130torch2.11-")
    script = """python -c 'import torch, torch_probe; print(torch.compile(lambda x: x * 2 + 1)(torch.ones(1)).item())'
        find / -xdev -type f -name 'libcu*.so.*' -printf '%f\\n' | sort | uniq --repeated"""
    assert lab.in_image(result.report["image"]["name"], script) == "3.0\n"
