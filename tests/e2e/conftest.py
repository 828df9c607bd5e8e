import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from lab import EXAMPLE, REPOSITORY, Lab, server
from servers import free_port, serving


@pytest.fixture(scope="session")
def bare_lab():
    """CUIMG_TEST_LAB names a folder to keep downloads and images in, from one run to the next."""
    kept = os.environ.get("CUIMG_TEST_LAB")
    lab = Lab(Path(kept or tempfile.mkdtemp(prefix="cuimg-lab-")))
    yield lab
    if not kept:
        lab.close()


@pytest.fixture(scope="session")
def example(bare_lab):
    """The first build: it locks and assembles the base, which every later one shares."""
    result = bare_lab.build(bare_lab.project(EXAMPLE, bare_lab.root / "example"), "--no-cache")
    bare_lab.base_lock = result.folder / "recipe.lock"
    return result


@pytest.fixture(scope="session")
def lab(bare_lab, example):
    return bare_lab


@pytest.fixture(scope="session")
def docker(lab, tmp_path_factory):
    """A daemon with its own data, which touches neither the host's bridges nor its firewall.

    Like a remote one, it listens on a port too, which is the fixture's value, and sees no test's folder.
    """
    address = f"tcp://127.0.0.1:{free_port()}"
    (lab.root / "daemon.json").write_text("{}")
    folders = [f"--{name}={lab.root}/docker-{name}" for name in ("data-root", "exec-root", "pidfile")]
    apart = ["--bridge=none", "--iptables=false", "--ip-forward=false", "--ip-masq=false"]
    argv = ["dockerd", f"--config-file={lab.root}/daemon.json", f"--host={lab.env['DOCKER_HOST']}", *folders, *apart]
    hide = ["unshare", "--mount", "sh", "-ec", 'mount -t tmpfs none "$0"; exec "$@"', tmp_path_factory.getbasetemp()]
    argv = [*hide, *argv, f"--host={address}", "--tls=false"]
    # The client beside the daemon is of its release: a newer one would need buildx.
    lab.env["PATH"] = f"{lab.root}/bin:{lab.env['PATH']}"
    shutil.rmtree(lab.root / "bin", ignore_errors=True)
    (lab.root / "bin").mkdir()
    (lab.root / "bin/docker").symlink_to(shutil.which("docker", path="/usr/bin") or shutil.which("docker"))
    log = lab.root / "dockerd.log"
    with log.open("w") as stream, subprocess.Popen(argv, stdout=stream, stderr=stream) as daemon:
        while subprocess.run(["docker", "info"], env=lab.env, capture_output=True).returncode != 0:
            assert daemon.poll() is None, log.read_text()
            time.sleep(0.3)
        yield address
        daemon.terminate()


@pytest.fixture(scope="session")
def registry(lab):
    """A registry with token authentication, which the lab is logged in to."""
    shutil.rmtree(lab.root / "registry", ignore_errors=True)  # a lab that is kept has the tags of its last run
    with server("registry_server.py", lab.root / "registry") as account:
        host = f"127.0.0.1:{account['port']}"
        login = ["--username", account["user"], "--password-stdin", host]
        lab.run("buildah", "login", "--tls-verify=false", *login, input=account["password"])
        yield {**account, "host": host}


@pytest.fixture(scope="session")
def pushed_base(lab, example, registry):
    """The assembled base in that registry, under the tags that nvidia/cuda uses."""
    dockerfile = (example.folder / "dist/Dockerfile").read_text()
    for image, flavour in re.findall(r"FROM (localhost/\S+-(runtime|devel)) ", dockerfile):
        target = f"docker://{registry['host']}/nvidia/cuda:13.0.2-{flavour}-debian12"
        lab.run(
            "buildah",
            "push",
            "--quiet",
            "--tls-verify=false",
            "--compression-format=gzip",
            "--compression-level=1",
            image,
            target,
        )
    return f"{registry['host']}/nvidia/cuda:13.0.2-devel-debian12"


@pytest.fixture(scope="session")
def index_tools():
    """The bin folder of an environment with tests/unit/release/publish/tools.txt, which is made once."""
    wanted = REPOSITORY / "tests/unit/release/publish/tools.txt"
    folder = REPOSITORY / "build/publish-tools"
    stamp = folder / hashlib.sha256(wanted.read_bytes()).hexdigest()
    with folder.with_suffix(".lock").open("w") as one_worker:
        fcntl.flock(one_worker, fcntl.LOCK_EX)
        if not stamp.exists():
            subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
            pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin/python")]
            subprocess.run([*pip, "install", "--quiet", "--no-compile", "-r", wanted], check=True)
            stamp.touch()
    return folder / "bin"


@pytest.fixture(scope="session")
def s3_endpoint(index_tools):
    with serving(index_tools / "python", REPOSITORY / "tests/unit/release/publish/s3_server.py") as url:
        yield url
