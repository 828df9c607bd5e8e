"""Recipes with a matrix: real builds, one lock for all cells, and another platform."""

import json
import platform
import re
import shutil
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from lab import EXAMPLE, commit, set_keys

on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="arm64 must be the other platform")


def statuses(result):
    return {cell["name"]: cell["status"] for cell in result.report["cells"]}


def locked_cells(folder):
    return re.findall(r"(?m)^  (\S+):\n    recipe:", (folder / "recipe.lock").read_text())


def test_two_pythons_share_their_device_code_while_other_cells_fail_or_are_skipped(lab, tmp_path):
    failing = {"python": "3.12", "archs": "8.0", "build": "exit 7"}
    matrix = {"python": ["3.12", "3.11"], "archs": ["7.0", "9.0"], "include": [failing]}
    folder = lab.project(EXAMPLE, tmp_path, matrix=matrix)
    with (folder / "saxpy.cu").open("a") as source:  # a kernel that no earlier test has compiled
        source.write(f"__global__ void mark(int* out) {{ *out = {uuid.uuid4().int % 10**9}; }}\n")
    result = lab.cuimg(folder, "build", "recipe.yaml", "--no-image")
    assert (result.code, result.first["cell"]) == (1, "py3.12_sm80_build-exit-7"), result
    assert statuses(result) == {
        "py3.12_sm70": "skipped",
        "py3.12_sm90": "passed",
        "py3.11_sm70": "skipped",
        "py3.11_sm90": "passed",
        "py3.12_sm80_build-exit-7": "failed",
    }
    assert json.loads((folder / "dist/report.json").read_text()) == result.report
    assert result.report["cells"][0]["id"] == "unsupported-arch"
    for wheel, python in zip(result.report["wheels"], ("3.12", "3.11"), strict=True):
        assert wheel["path"].startswith(f"dist/py{python}_sm90/saxpy-1.0.0-cp{python.replace('.', '')}-")
        assert json.loads((folder / wheel["path"]).with_name("report.json").read_text())["ok"]

    def device_steps(cell):
        return re.findall(r"\b(?:cicc|ptxas)\b", (folder / "dist" / cell / "trace.json").read_text())

    assert device_steps("py3.12_sm90") == ["cicc", "ptxas"]
    # The kernel's file includes Python.h, so it is parsed again. It gives the same PTX, whose machine code is reused.
    assert device_steps("py3.11_sm90") == ["cicc"]
    assert (folder / "recipe.lock").read_text().count("{name: g++,") == 1

    again = lab.build(folder, "--no-image", "--locked", "--offline", "--cell", "archs=9.0")
    assert again.report["wheels"] == result.report["wheels"]
    assert again.report["cache"]["misses"] == 0
    checked = lab.cuimg(folder, "check", "recipe.yaml", "--offline")
    assert (checked.code, list(statuses(checked).values()).count("passed")) == (0, 3)


def test_processes_that_lock_a_cell_each_agree_on_one_commit_and_lose_nothing(lab, tmp_path):
    upstream = tmp_path / "upstream"
    shutil.copytree(EXAMPLE, upstream, ignore=shutil.ignore_patterns("recipe.*", "dist"))
    old = commit(upstream)
    source = {"git": upstream.as_uri(), "ref": "main"}
    folder = lab.project(EXAMPLE, tmp_path / "recipe", source=source, matrix={"archs": ["8.0", "8.6", "8.9", "9.0"]})

    def lock(*arguments):
        result = lab.cuimg(folder, "lock", "recipe.yaml", *arguments)
        assert result.code == 0, result
        return result.report["moved"]

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda cell: lock("--cell", cell), ("sm80", "sm86", "sm89")))
    assert locked_cells(folder) == ["sm80", "sm86", "sm89"]
    assert lab.cuimg(folder, "build", "recipe.yaml", "--locked", "--cell", "sm90").first["id"] == "stale-lock"

    (upstream / "news").write_text("")
    new = commit(upstream)
    assert lock("--cell", "sm90") == []
    assert re.findall(r"(?m)^  commit: \"?(\w+)", (folder / "recipe.lock").read_text()) == [old]

    set_keys(folder, matrix={"archs": ["8.0", "9.0"]})
    assert lock("--update", "source") == [{"kind": "source", "name": "source", "from": old, "to": new, "cell": "sm80"}]
    assert locked_cells(folder) == ["sm80", "sm90"]


def push_arm_image(lab, registry):
    """It has no files: locking reads only its config."""
    image = f"{registry['host']}/team/arm:1"
    container = lab.run("buildah", "from", "scratch").strip()
    lab.run("buildah", "config", "--arch=arm64", "--env=CUDA_VERSION=13.0.2", container)
    lab.run("buildah", "commit", "--quiet", "--rm", "--tls-verify=false", container, f"docker://{image}")
    return image


@on_x86
def test_another_platform_is_locked_and_rendered_but_not_built(lab, registry, tmp_path):
    matrix = {"platform": ["linux/amd64", "linux/arm64"]}
    folder = lab.project(EXAMPLE, tmp_path, base=push_arm_image(lab, registry), matrix=matrix)
    locked = lab.cuimg(folder, "lock", "recipe.yaml")
    assert statuses(locked) == {"amd64": "failed", "arm64": "passed"}, locked
    assert locked.first["id"] == "image-not-found"
    text = (folder / "recipe.lock").read_text()
    assert "aarch64.whl" in text
    assert "linux-aarch64/python-3.12." in text
    assert "x86_64" not in text

    built = lab.cuimg(folder, "build", "recipe.yaml", "--cell", "arm64")
    assert (built.code, built.first["id"], statuses(built)) == (3, "other-platform", {"arm64": "not-tried"})

    recipe = folder / "recipe.yaml"
    recipe.write_text(re.sub(r"(?m)^matrix:.*", "platform: linux/arm64", recipe.read_text()))
    (digest,) = re.findall(r"digest: (\S+)", text)
    assert digest in lab.cuimg(folder, "render", "recipe.yaml").report["dockerfile"]


@on_x86
@pytest.mark.long
def test_the_backend_is_asked_on_this_platform_for_another(lab, registry, pushed_base, tmp_path):
    both = f"{registry['host']}/team/both:1"
    images = (f"docker://{image}" for image in (pushed_base, push_arm_image(lab, registry)))
    lab.run("buildah", "manifest", "create", "--tls-verify=false", both, *images)
    lab.run("buildah", "manifest", "push", "--all", "--rm", "--quiet", "--tls-verify=false", both, f"docker://{both}")
    folder = lab.project(EXAMPLE, tmp_path, base=both, platform="linux/arm64")
    script = folder / "setup.py"
    script.write_text(script.read_text().replace("py_modules", "install_requires=['PYYAML'.lower()], py_modules"))
    result = lab.cuimg(folder, "lock", "recipe.yaml")
    assert result.code == 0, result
    assert re.search(r"file: pyyaml-\S+aarch64\.whl", (folder / "recipe.lock").read_text())


@pytest.mark.long
def test_reproduce_compares_each_cell_with_its_own_folder(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, matrix={"archs": ["8.0", "9.0"]})
    lab.build(folder)
    result = lab.cuimg(folder, "reproduce", "recipe.yaml", "--against", "dist")
    assert [cell["compared"] for cell in result.report["cells"]] == [{"wheels": "same", "image": "same"}] * 2
