"""The example on the newest Docker, Podman and Buildah, as root and rootless."""

import contextlib
import hashlib
import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import pytest
from lab import EXAMPLE
from modern_engines import ModernLab, in_apptainer

pytestmark = pytest.mark.long

# Assembling the base takes minutes, so all but one pull it.
DOCKERS = ["docker-containerd", "docker-containerd-assembling", "docker-containerd-rootless", "docker-classic"]
SETUPS = [*DOCKERS, "podman", "podman-rootless", "buildah", "buildah-rootless"]
IMPORT = ["python", "-c", "import saxpy; print(saxpy.__name__)"]


class Machine:
    """An engine that starts with no images, and has built the example."""

    def __init__(self, setup, lab, folder, reference):
        self.setup = setup
        self.engine = setup.split("-")[0]
        self.lab = lab
        self.folder = folder
        self.reference = reference
        self.first = self.build()

    def build(self, *flags, **options):
        return self.lab.build(self.folder, "--locked", f"--engine={self.engine}", *flags, **options)


@pytest.fixture(scope="module")
def on_pushed_base(lab, pushed_base, tmp_path_factory):
    return lab.build(lab.project(EXAMPLE, tmp_path_factory.mktemp("pushed"), base=pushed_base), "--no-image")


@pytest.fixture(scope="module", params=SETUPS)
def machine(request, lab, registry):
    setup = request.param
    reference = request.getfixturevalue("example" if "assembling" in setup else "on_pushed_base")
    own = ModernLab(Path(tempfile.mkdtemp(prefix="cuimg-")), rootless="rootless" in setup)
    with contextlib.ExitStack() as stack:
        stack.callback(own.close)
        folder = shutil.copytree(reference.folder, own.root / "example", ignore=shutil.ignore_patterns("dist"))
        inputs = own.root / "inputs.tar"
        assert lab.cuimg(folder, "cache", "export", "recipe.yaml", "-o", inputs).code == 0
        own.hand_over()
        assert own.cuimg(folder, "cache", "import", inputs).code == 0
        inputs.unlink()

        login = ["login", "--username", registry["user"], "--password-stdin", registry["host"]]
        if setup in DOCKERS:
            for port in (registry["port"], registry["token_port"]):
                stack.enter_context(own.port_as_socket(port))
            stack.enter_context(own.dockerd(containerd_store="containerd" in setup))
            own.run("docker", *login, input=registry["password"])
        else:
            own.run("buildah", login[0], "--tls-verify=false", *login[1:], input=registry["password"])
        yield Machine(setup, own, folder, reference)


def test_the_wheel_is_that_of_the_hosts_engine(machine):
    assert (machine.first.report["engine"], machine.first.report["cache"]["hits"]) == (machine.engine, 0)
    assert machine.first.wheel.read_bytes() == machine.reference.wheel.read_bytes()
    assert "Nothing has changed" in machine.build().progress


def test_publish_pushes_the_image_once(machine, lab, registry):
    built = machine.build()
    name = f"{registry['host']}/modern/{machine.lab.root.name.encode().hex()}:1"
    publish = ["publish", "dist", "--allow-unverified", "--to", f"oci://{name}"]
    results = [machine.lab.cuimg(machine.folder, *publish, *flags) for flags in (["--dry-run"], [], [])]
    assert [result.report.get("image", {}).get("effect") for result in results] == ["added", "added", "unchanged"], (
        results
    )

    config = lab.run("buildah", "pull", "--quiet", "--tls-verify=false", name).strip()
    try:
        manifest = lab.run("buildah", "images", "--format={{.Digest}}", name).strip()
        assert built.bytes_made[1] == (manifest if "containerd" in machine.setup else f"sha256:{config}")
        assert lab.in_image(name, "python -c 'import saxpy; print(saxpy.__name__)'") == "saxpy\n"
    finally:
        lab.run("buildah", "rmi", name)


def test_a_selected_container_builder_is_passed_over(machine):
    """It cannot start, as its image is nowhere, so a build that used it would fail."""
    if machine.setup not in DOCKERS:
        pytest.skip("only Docker has builders")
    create = ["create", "--name=selected", "--use", "--driver=docker-container", "--driver-opt=image=localhost:1/none"]
    machine.lab.run("docker", "buildx", *create)
    settings = machine.lab.root / "docker/config.json"
    before = settings.read_text()
    try:
        results = [machine.build("--no-cache", env={"BUILDX_BUILDER": "selected"})]
        settings.write_text(json.dumps({**json.loads(before), "aliases": {"builder": "buildx"}}))  # `buildx install`
        results.append(machine.build("--no-cache"))
    finally:
        settings.write_text(before)
        machine.lab.run("docker", "buildx", "rm", "selected")
    for result in results:
        assert result.report["cache"]["hits"] == 0
        assert result.bytes_made[0] == machine.first.bytes_made[0]
        assert machine.setup == "docker-classic" or result.bytes_made == machine.first.bytes_made


def test_apptainer_runs_the_archive(machine):
    image = machine.build("--oci-archive").report["image"]
    archive = machine.folder / image["archive"]
    with tarfile.open(archive) as layout:
        (entry,) = json.load(layout.extractfile("index.json"))["manifests"]
        manifest = layout.extractfile("blobs/" + entry["digest"].replace(":", "/")).read()
    assert image["digest"] in (
        "sha256:" + hashlib.sha256(manifest).hexdigest(),
        json.loads(manifest)["config"]["digest"],
    )
    assert in_apptainer(archive, *IMPORT) == "saxpy\n"

    assert "archive" not in machine.build().report["image"]
    assert not archive.exists()


def test_reproduce_compares_the_image_where_it_can_repeat(machine):
    machine.build()
    result = machine.lab.cuimg(
        machine.folder, "reproduce", "recipe.yaml", "--against=dist", f"--engine={machine.engine}"
    )
    image = "not compared" if machine.setup == "docker-classic" else "same"
    assert result.report.get("compared") == {"wheels": "same", "image": image}, result


def test_the_digest_repeats_in_an_emptied_engine(machine):
    if machine.setup == "docker-classic":
        pytest.skip("the classic store keeps the time of the build")
    if machine.setup in DOCKERS:
        machine.lab.run("docker", "system", "prune", "--all", "--force")
    else:
        machine.lab.run(machine.engine, "rmi", "--all", "--force")
    assert machine.lab.run(machine.engine, "images", "--quiet") == ""
    assert machine.build(umask=0o077).bytes_made == machine.first.bytes_made
