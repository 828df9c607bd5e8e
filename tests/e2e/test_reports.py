"""Five public reports of failed builds, in miniature.

In each, a plain Dockerfile fails as reported, `explain` names the cause from that log, and cuimg either builds the
project as it is or refuses it with a fix that works.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lab import EXAMPLE, SLIM, commit, git, set_keys

REPORTS = Path(__file__).parent / "reports"
TORCH = "2.11.0+cu130"
PIP_WHEEL = "python -m pip wheel --no-build-isolation --no-deps ."


def plain_builder(lab, folder, **keys):
    """Gives a function that builds a project with no cuimg, on the same toolkit, and explains the failure."""
    tools = {"pip": ["pip", "setuptools", "ninja"]}
    result = lab.build(lab.project(EXAMPLE, folder, packages=tools, **keys))
    (devel,) = re.findall(r"FROM (\S+) AS toolchain", (folder / "dist/Dockerfile").read_text())

    def cause(project, before="true", flags=()):
        (project.parent / "Dockerfile").write_text(f"""FROM {devel}
COPY {project.name} /src
RUN --mount=type=bind,from={result.report["image"]["name"]},source=/opt/python,target=/opt/python \\
    cd /src && export PATH=/opt/python/bin:$PATH && {before} && {PIP_WHEEL}
""")
        argv = [
            "buildah",
            "build",
            "--runtime=runc",
            "--network=none",
            "--no-cache",
            "--force-rm",
            *flags,
            project.parent,
        ]
        plain = subprocess.run(argv, env=lab.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert plain.returncode != 0
        explained = lab.cuimg(project, "explain", "-", input=plain.stdout)
        assert explained.code == 1, plain.stdout
        print(plain.stdout)
        return explained.first["id"]

    return cause


@pytest.fixture(scope="module")
def plain_cause(lab, tmp_path_factory):
    return plain_builder(lab, tmp_path_factory.mktemp("plain"))


@pytest.fixture(scope="module")
def plain_torch_cause(lab, tmp_path_factory):
    return plain_builder(lab, tmp_path_factory.mktemp("plain"), torch=TORCH)


def miniature(lab, tmp_path, name, **keys):
    recipe = {"name": name, "source": {"path": "."}, "python": "3.12", "archs": ["9.0"], **keys}
    return lab.project(REPORTS / name, tmp_path / name, **recipe)


def archs_built(lab, folder):
    return lab.build(folder, "--no-image").report["wheels"][0]["archs"]


def refusal(lab, folder):
    result = lab.cuimg(folder, "build", "recipe.yaml", "--offline")
    assert result.code == 1, result
    assert not (folder / "dist/build.log").exists()
    return result.first


@pytest.mark.long
def test_colossalai_asks_for_a_gpu(lab, plain_torch_cause, tmp_path):
    folder = miniature(lab, tmp_path, "colossalai", torch=TORCH)
    assert plain_torch_cause(folder) == "no-gpu-at-build"
    assert archs_built(lab, folder) == ["9.0"]


@pytest.mark.long
def test_xformers_mixes_toolkit_and_torch(lab, plain_torch_cause, tmp_path):
    folder = miniature(lab, tmp_path, "xformers", torch=TORCH, base="nvidia/cuda:12.4.1-devel-ubuntu22.04")
    refused = refusal(lab, folder)
    assert refused["id"] == "cuda-torch-mismatch"
    assert re.search("set `base: [^`]*13[.]0", refused["fix"])

    install = "import asyncio, rattler, sys; solve = rattler.solve(['conda-forge'], ['cuda-nvcc-tools=12.4'], "
    install += "virtual_packages=rattler.VirtualPackage.detect()); "
    install += "asyncio.run(rattler.install(asyncio.run(solve), 'cuda-12', 'cache', execute_link_scripts=False))"
    (tools,) = (path for path in (lab.root / "home/tools").iterdir() if path.is_dir())
    subprocess.run([sys.executable, "-c", install], cwd=folder, env={**lab.env, "PYTHONPATH": tools})
    assert plain_torch_cause(folder, "export CUDA_HOME=/src/cuda-12 TORCH_CUDA_ARCH_LIST=9.0") == "cuda-torch-mismatch"

    (folder / ".gitignore").write_text("/cuda-12\n/cache\n")
    set_keys(folder, base=SLIM)
    assert archs_built(lab, folder) == ["9.0"]


def test_energonai_needs_cub_and_names_an_old_arch(lab, plain_cause, tmp_path):
    folder = miniature(lab, tmp_path, "energonai", base="nvidia/cuda:10.2-devel-ubuntu18.04", archs=["7.5"])
    assert plain_cause(folder) == "unsupported-arch"
    like_cuda_10 = "rm -r /usr/local/cuda/include/cccl/cub && sed -i s/_70/_75/g setup.py"
    assert plain_cause(folder, like_cuda_10) == "missing-header"

    refused = lab.cuimg(folder, "check", "recipe.yaml", "--offline")
    assert (refused.code, refused.first["id"]) == (1, "missing-header")
    assert "base:" in refused.first["fix"]
    set_keys(folder, base=SLIM)
    assert archs_built(lab, folder) == ["7.5"]


def test_horovod_lacks_submodules_and_links_the_driver(lab, plain_cause, tmp_path):
    (tmp_path / "scale").mkdir()
    (tmp_path / "scale/scale.h").write_text("#define SCALE 2\n")
    commit(tmp_path / "scale")
    upstream = shutil.copytree(REPORTS / "horovod", tmp_path / "upstream")
    commit(upstream)
    git(upstream, "submodule", "add", "-q", "../scale", "third_party/scale")
    commit(upstream)
    git(upstream, "archive", "--prefix=horovod/", "-o", tmp_path / "tag.tar", "HEAD")
    shutil.unpack_archive(tmp_path / "tag.tar", tmp_path)

    folder = miniature(lab, tmp_path, "horovod")
    assert plain_cause(folder) == "missing-submodule"
    assert plain_cause(upstream, "unset LIBRARY_PATH") == "libcuda-missing"
    assert refusal(lab, folder)["id"] == "missing-submodule"
    set_keys(folder, source={"git": upstream.as_uri()})
    assert archs_built(lab, folder) == ["9.0"]


@pytest.mark.long
def test_onnxruntime_has_a_huge_folder_no_protoc_and_too_many_jobs(lab, plain_cause, tmp_path):
    folder = miniature(lab, tmp_path, "onnxruntime", jobs={"max": 8, "memory": "400MiB"})
    assert plain_cause(folder) == "missing-tool"
    with_protoc = "ln -s /bin/true /usr/bin/protoc"
    assert plain_cause(folder, with_protoc, ["--memory=400m", "--memory-swap=400m"]) == "out-of-memory"

    (folder / ".gitignore").write_text("/Release\n")
    (folder / "Release").mkdir()
    with (folder / "Release/objects").open("wb") as sparse:
        sparse.truncate(23 << 30)
    refused = refusal(lab, folder)
    assert refused["id"] == "missing-tool"
    assert "protobuf-compiler" in refused["fix"]
    set_keys(folder, packages={"system": ["protobuf-compiler"]})
    result = lab.build(folder, "--no-image")
    assert result.report["compile"]["peak_memory"] <= 400 << 20
