"""A real torch extension, from a short recipe, on look-alikes of the images that users name."""

import shutil
import tempfile
from pathlib import Path

import pytest
from lab import PROJECTS, SLIM, server, set_keys, targets_by_cuobjdump
from look_alikes import LookAlikes
from modern_engines import ModernLab

pytestmark = pytest.mark.long

CUDA_13 = ("debian12-cuda13.0", "13.0.2")
# torch's header includes those of cuBLAS, cuSOLVER and cuSPARSE.
CHECKS = '#include <ATen/cuda/CUDAContextLight.h>\nstatic_assert(__GNUC__ == {gcc}, "not the fitting gcc");\n'
SHOW = "import sys, torch, torch_probe; print(*sys.version_info[:2], torch.version.cuda)"


def large_images(lab):
    """The built-in bases aside, which later tests use."""
    listed = lab.run("buildah", "images", "--format={{.ID}} {{.Name}}").splitlines()
    return {line.split()[0] for line in listed if "cuimg/debian" not in line}


@pytest.fixture
def look_alikes(lab, registry, tmp_path):
    site = tmp_path / "site"
    site.mkdir()
    before = large_images(lab)
    with server("web_server.py", site) as web:
        yield LookAlikes(lab, registry, site, f"http://127.0.0.1:{web['port']}")
    lab.run("buildah", "rmi", "--force", *large_images(lab) - before)


def probe(folder, gcc=12, **keys):
    shutil.copytree(PROJECTS / "torch_probe", folder)
    (folder / "recipe.yaml").write_text("name: torch-probe\nsource: {path: .}\narchs: [9.0]\n")
    with (folder / "module.cpp").open("a") as source:
        source.write(CHECKS.format(gcc=gcc))
    set_keys(folder, **keys)
    return folder


def build_and_import(lab, folder):
    """What the image says of its Python and CUDA."""
    result = lab.build(folder)
    assert targets_by_cuobjdump(result.wheel) == {"sm_90.cubin"}
    assert [finding for finding in result.report["findings"] if finding["severity"] != "note"] == []
    return lab.in_image(result.report["image"]["name"], f"python3 -c '{SHOW}'").split()


def test_nvidia_cuda_on_ubuntu_with_a_modern_docker(look_alikes, tmp_path):
    base = look_alikes.nvidia_cuda("debian12-cuda12.8", "12.8.1", "22.04")
    packages = {"system": ["libnccl-dev"], "runtime": ["libnccl-dev"]}
    folder = probe(tmp_path / "probe", base=base, torch="2.8.0", packages=packages)
    modern = ModernLab(Path(tempfile.mkdtemp(prefix="cuimg-")))
    try:
        with modern.dockerd():
            shared = look_alikes.lab.home_with_no_compiles(tmp_path / "home")
            result = modern.build(folder, "--engine=docker", env=shared)
            run = ["docker", "run", "--rm", "--network=none", result.report["image"]["name"]]
            assert modern.run(*run, "python", "-c", SHOW) == "== CUDA ==\n3 10 12.8\n"
            assert modern.run(*run, "dpkg-query", "--show", "libnccl*").count("2.25") == 2
    finally:
        modern.close()
    assert targets_by_cuobjdump(result.wheel) == {"sm_90.cubin"}


@pytest.mark.parametrize(("distro", "suite", "gcc"), [("20.04", "bullseye", 9), ("24.04", "trixie", 13)])
def test_nvidia_cuda_on_an_older_and_a_newer_ubuntu(bare_lab, look_alikes, tmp_path, distro, suite, gcc):
    base = look_alikes.nvidia_cuda(SLIM, "13.0.2", distro, suite, gcc)
    folder = probe(tmp_path / "probe", gcc, base=base, torch="2.11.0", packages={"system": ["libnccl-dev"]})
    assert build_and_import(bare_lab, folder) == ["3", "12", "13.0"]


def test_nvidia_cuda_on_rocky_9_gets_a_python_and_keeps_its_gcc(bare_lab, look_alikes, tmp_path):
    folder = probe(tmp_path / "probe", 11, base=look_alikes.rocky(SLIM, "13.0.2", 9), torch="2.11.0")
    assert build_and_import(bare_lab, folder) == ["3", "12", "13.0"]


def test_nvidia_cuda_on_rocky_8_gets_a_python_and_a_gcc(bare_lab, look_alikes, tmp_path):
    folder = probe(tmp_path / "probe", base=look_alikes.rocky(SLIM, "13.0.2", 8), torch="2.11.0")
    assert build_and_import(bare_lab, folder) == ["3", "12", "13.0"]
    assert "gcc-toolset-9-gcc-c++-9-1.noarch.rpm" in (folder / "recipe.lock").read_text()


def test_manylinux_takes_the_headers_that_it_lacks_from_torchs_wheels(bare_lab, look_alikes, tmp_path):
    folder = probe(tmp_path / "probe", base=look_alikes.manylinux(*CUDA_13), torch="2.11.0")
    assert build_and_import(bare_lab, folder) == ["3", "12", "13.0"]


@pytest.mark.parametrize("python", ["system", "conda"])
def test_pytorchs_image_keeps_its_torch(bare_lab, look_alikes, tmp_path, python):
    base = look_alikes.pytorch(SLIM, "13.0.2", "2.11.0", conda=python == "conda")
    folder = probe(tmp_path / "probe", base=base, torch="base", python="3.11")
    assert build_and_import(bare_lab, folder) == ["3", "11", "13.0"]
    assert "name: torch," not in (folder / "recipe.lock").read_text()
