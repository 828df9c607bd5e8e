"""The released program, which `cmd/package file` makes, at work on a real glibc 2.28."""

import os
import shutil
import tarfile
import zipfile

import pytest
from helps import printed
from lab import EXAMPLE, REPOSITORY, commit, server
from old_glibc import BUNDLE, OldGlibc, name_server
from wheels import write_wheel

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def program(bare_lab):
    """CUIMG_TEST_FILE names one that was made elsewhere."""
    if "CUIMG_TEST_FILE" in os.environ:
        return os.environ["CUIMG_TEST_FILE"]
    bare_lab.run(REPOSITORY / "cmd/package", "file")
    return max((REPOSITORY / "packages").glob("cuimg-*-linux-x86_64"), key=os.path.getmtime)


@pytest.fixture(scope="module")
def host(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("glibc")
    yield OldGlibc(folder, program)
    shutil.rmtree(folder)


@pytest.fixture
def site(host, tmp_path):
    """The port of an HTTPS server that the host trusts. It has the example in git and in archives, with an odd name."""
    site = tmp_path / "site"
    project = shutil.copytree(EXAMPLE, site / "saxpy")
    (project / "saxpy.cu").rename(project / "größe.cu")
    (project / "setup.py").write_text((EXAMPLE / "setup.py").read_text().replace("saxpy.cu", "größe.cu"))
    for packing in ("gz", "bz2", "xz"):
        with tarfile.open(site / f"saxpy.tar.{packing}", f"w:{packing}") as archive:
            archive.add(project, "saxpy")
    shutil.make_archive(site / "saxpy", "zip", site, "saxpy")
    commit(project)
    with server("web_server.py", site, "--tls") as web, name_server() as address:
        host.write(BUNDLE, (site / "certificate.pem").read_text())
        host.write("/etc/nsswitch.conf", "hosts: files dns myhostname\n")
        host.write("/etc/hosts", "127.0.0.1 listed.cuimg.test\n")
        host.write("/etc/resolv.conf", f"nameserver {address}\n")
        yield web["port"]


def test_it_needs_no_library_on_a_host_that_is_too_old_for_the_ordinary_build(bare_lab, program, host, tmp_path):
    assert "NEEDED" not in bare_lab.run("readelf", "--dynamic", program)
    assert host.attempt(tmp_path, "getconf", "GNU_LIBC_VERSION").stdout == "glibc 2.28\n"
    assert host.attempt(tmp_path, "cuimg", "--version").stdout == printed("--version")
    shutil.copy(REPOSITORY / "build/cuimg", tmp_path)
    assert host.attempt(tmp_path, "./cuimg", "--version").returncode == 127


@pytest.mark.parametrize("path", ["saxpy.tar.gz", "saxpy.tar.bz2", "saxpy.tar.xz", "saxpy.zip", "saxpy/.git"])
def test_it_fetches_a_source_by_name_over_https(host, site, tmp_path, path):
    result = host.cuimg(tmp_path, "init", f"https://served.cuimg.test:{site}/{path}", "--archs=9.0")
    assert result.code == 0, result
    assert "name: saxpy" in (tmp_path / "recipe.yaml").read_text()


def test_it_reads_the_hosts_file_whatever_modules_nsswitch_names(host, site, tmp_path):
    host.write("/etc/resolv.conf", "nameserver 127.2.28.54\n")
    host.write("/etc/nsswitch.conf", "hosts: myhostname\n")
    assert host.attempt(tmp_path, "getent", "hosts", "listed.cuimg.test").returncode == 2
    result = host.cuimg(tmp_path, "init", f"https://listed.cuimg.test:{site}/saxpy.zip")
    assert result.code == 0, result
    unknown = host.cuimg(tmp_path, "init", f"https://other.cuimg.test:{site}/saxpy.zip", "-o", "other.yaml")
    assert "resolve host" in unknown.first["message"]


def test_it_refuses_a_certificate_that_the_host_does_not_trust(host, site, tmp_path):
    (host.root / BUNDLE.lstrip("/")).unlink()
    result = host.cuimg(tmp_path, "init", f"https://served.cuimg.test:{site}/saxpy.zip")
    assert (result.first["id"], "certificate" in result.first["message"]) == ("network-error", True), result


def test_it_reads_names_and_logs_that_are_not_ascii(host, tmp_path):
    (tmp_path / "log").write_text("größe.cu\nnvcc fatal   : Unsupported gpu architecture 'compute_35'\n", "utf-16")
    assert host.cuimg(tmp_path, "explain", "log").first["id"] == "unsupported-arch"
    wheel = write_wheel(tmp_path, "a", "1.0")
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr("größe.py", "")
    assert "größe.py" in str(host.cuimg(tmp_path, "audit", wheel.name).report["findings"])


def test_it_installs_and_runs_its_resolvers(lab, host, tmp_path):
    lab.project(EXAMPLE, tmp_path, packages={"pip": ["six"]})
    result = host.cuimg(tmp_path, "lock", "recipe.yaml", **host.go_online())
    assert result.code == 0, result
    assert {move["name"] for move in result.report["moved"]} == {"six"}
    assert list(tmp_path.glob("home/tools/*/bin/uv"))
