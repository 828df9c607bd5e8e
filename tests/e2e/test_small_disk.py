"""What `build` does before it fills a disk."""

import os
import shutil
import time

import pytest
from lab import EXAMPLE, Lab, set_keys, tmpfs

pytestmark = pytest.mark.ci


@pytest.fixture
def disk(tmp_path):
    with tmpfs(tmp_path / "disk", "96m") as disk:
        yield disk


def test_a_build_that_cannot_fit_is_refused_before_it_starts(lab, disk, tmp_path):
    env = lab.home_with_no_compiles(tmp_path / "home")
    env["CONTAINERS_STORAGE_CONF"] = Lab(disk).env["CONTAINERS_STORAGE_CONF"]
    folder = lab.project(EXAMPLE, tmp_path / "project")
    result = lab.cuimg(folder, "build", "recipe.yaml", "--engine=buildah", env=env)
    assert (result.code, result.first["id"]) == (1, "disk-full"), result
    assert result.first["message"].startswith(f"{disk}/storage has ")
    assert "needs at least" in result.first["message"]
    assert "Assembling" not in result.progress

    set_keys(folder, ignore=["disk-full"])
    tried = lab.cuimg(folder, "build", "recipe.yaml", "--engine=buildah", env=env)
    assert (tried.code, tried.first["id"], "Assembling" in tried.progress) == (1, "disk-full", True), tried


def test_docker_is_refused_likewise(lab, docker, disk, tmp_path):
    """With the real daemon, whose answers are edited: its data is on the small disk, and it has nothing yet."""
    real = shutil.which("docker", path=lab.env["PATH"])
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/docker").write_text(
        f'#!/bin/sh\ncase "$*" in\n*DockerRootDir*) {real} "$@" | sed "1s|.*|{disk}|" ;;\n'
        f'images*|inspect*) {real} "$@" >/dev/null; [ "$1" = images ] ;;\n'
        f'system*) {real} "$@" | sed -E "s/[0-9.]+[MG]B$/0B/" ;;\n*) exec {real} "$@" ;;\nesac\n'
    )
    (tmp_path / "bin/docker").chmod(0o755)
    env = {**lab.home_with_no_compiles(tmp_path / "home"), "PATH": f"{tmp_path}/bin:{lab.env['PATH']}"}
    result = lab.cuimg(lab.project(EXAMPLE, tmp_path / "project"), "build", "recipe.yaml", "--engine=docker", env=env)
    assert (result.code, result.first["id"]) == (1, "disk-full"), result
    assert result.first["message"].startswith(f"{disk} has ")


def test_a_warm_build_needs_little(lab, disk, tmp_path):
    env = lab.home_with_no_compiles(tmp_path / "home")
    (tmp_path / "home/engine").symlink_to(disk)
    result = lab.build(lab.project(EXAMPLE, tmp_path / "project"), "--engine=buildah", "--no-image", env=env)
    assert "low-disk" not in result.ids


def test_old_images_give_way(lab, tmp_path):
    env = lab.home_with_no_compiles(tmp_path / "home")

    def stages():
        return set(
            lab.run("buildah", "images", "--format={{.Tag}}", "--filter=reference=localhost/cuimg/stage").split()
        )

    def build_with(package, **limit):
        folder = lab.project(EXAMPLE, tmp_path / package, packages={"pip": [package]})
        lab.build(folder, "--no-image", "--engine=buildah", env={**env, **limit})
        return stages()

    before = stages()
    old = build_with("iniconfig") - before
    for note in (tmp_path / "home/stages/buildah").iterdir():
        os.utime(note, (time.time() - 2 * 86400,) * 2)
    after = build_with("pluggy", CUIMG_IMAGE_LIMIT="1MiB")
    assert old and not old & after
    assert before < after


def test_old_downloads_give_way(lab, example, tmp_path):
    store = tmp_path / "home/store/sha256"
    env = lab.home_with_no_compiles(tmp_path / "home")
    (tmp_path / "home/store").unlink()
    shutil.copytree(lab.root / "home/store/sha256", store, copy_function=os.link)
    old = store / ("0" * 64)
    old.write_text("of a lock of long ago")
    os.utime(old, (time.time() - 2 * 86400,) * 2)
    folder = lab.project(EXAMPLE, tmp_path / "project")
    lab.build(folder, "--no-image", env=env)
    assert old.exists()
    lab.build(folder, "--no-image", env={**env, "CUIMG_STORE_LIMIT": "1MiB"})
    assert not old.exists()
    assert any(file.name in (folder / "recipe.lock").read_text() for file in store.iterdir())
