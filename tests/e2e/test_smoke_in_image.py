"""`cuimg smoke --image`, as far as a host with no GPU can take it."""

import json
import shutil

import pytest
from lab import EXAMPLE

# Podman reads what a device brings from this folder. The test's own mount namespace gets one that brings no GPU.
WITH_DEVICE = [
    *("unshare", "--mount", "sh", "-ec"),
    'mkdir -p /run/cdi; mount -t tmpfs none /run/cdi; printf %s "$0" >/run/cdi/gpu.json; exec "$@"',
    json.dumps(
        {
            "cdiVersion": "0.3.0",
            "kind": "nvidia.com/gpu",
            "devices": [{"name": "all", "containerEdits": {"env": ["GPU=none"]}}],
        }
    ),
]


def test_it_needs_the_image_of_that_build(lab, example, tmp_path):
    dist = shutil.copytree(example.folder / "dist", tmp_path / "dist")
    assert lab.cuimg(tmp_path, "smoke", "dist", "--engine=buildah").code == 2
    report = json.loads((dist / "report.json").read_text())
    (dist / "report.json").write_text(json.dumps({**report, "image": {**report["image"], "digest": "0" * 64}}))
    other = lab.cuimg(tmp_path, "smoke", "dist", "--image")
    assert (other.code, other.first["id"]) == (3, "no-engine")
    (dist / "report.json").unlink()
    assert lab.cuimg(tmp_path, "smoke", "dist", "--image").first["id"] == "bad-usage"


@pytest.mark.long
@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_with_no_gpu_the_run_is_pending(lab, tmp_path, request, engine):
    if engine == "docker":
        request.getfixturevalue("docker")
    folder = lab.build(lab.project(EXAMPLE, tmp_path, name="smoked"), f"--engine={engine}").folder
    result = lab.cuimg(folder, "smoke", "dist", f"--engine={engine}")
    assert (result.code, result.first["id"], result.report["smoke"]) == (3, "no-gpu", {"gpu": "pending"})
    if engine == "podman":
        # The bundle checks its wheel before it looks for a GPU, so this verdict can only come from inside the image.
        (wheel,) = folder.glob("dist/smoke/wheels/*.whl")
        wheel.unlink()
        wheel.write_text("another")
        result = lab.cuimg(folder, "smoke", "dist", "--image", prefix=WITH_DEVICE)
        assert (result.code, result.first["id"]) == (1, "smoke-failed")
        assert "its hash differs" in result.first["message"]


@pytest.mark.long
def test_the_engine_is_tried_once_for_a_matrix(lab, example, tmp_path):
    calls = tmp_path / "calls"
    (tmp_path / "podman").write_text(f'#!/bin/sh\necho "$1" >>{calls}\nexec {shutil.which("podman")} "$@"\n')
    (tmp_path / "podman").chmod(0o755)
    for cell in "ab":
        shutil.copytree(example.folder / "dist", tmp_path / "dist" / cell)
    lab.cuimg(tmp_path, "smoke", "dist", "--engine=podman", env={"PATH": f"{tmp_path}:{lab.env['PATH']}"})
    assert calls.read_text().split()[-3:] == ["run", "inspect", "run"]
