"""`cuimg doctor`, on hosts that are given one fault at a time."""

import socket

import pytest
from lab import server, set_keys


def statuses(result):
    return {check["name"]: check["status"] for check in result.report["checks"]}


@pytest.fixture
def mirrors(tmp_path):
    """Settings that point pip and conda at a loopback server, and leave apt with no mirror."""
    site = tmp_path / "site"
    files = {
        "private/simple/setuptools/index.html": '<a href="setuptools-1.tar.gz">setuptools-1.tar.gz</a>',
        "conda-forge/noarch/repodata.json": "{}",
        "apt.conf": 'Dir::Etc::sourcelist "/dev/null"; Dir::Etc::sourceparts "/dev/null";',
    }
    for name, content in files.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(content)
    with server("web_server.py", site) as web:
        host = f"127.0.0.1:{web['port']}"
        yield {
            "PIP_CONFIG_FILE": "/dev/null",
            "PIP_FIND_LINKS": "",
            "PIP_EXTRA_INDEX_URL": "",
            "PIP_INDEX_URL": f"http://{web['user']}:{web['password']}@{host}/private/simple",
            "CONDA_CHANNEL_ALIAS": f"http://{host}",
            "APT_CONFIG": str(site / "apt.conf"),
        }


def test_a_sound_host(lab, mirrors, tmp_path):
    result = lab.cuimg(tmp_path, "doctor", env=mirrors)
    assert result.code == 0, result
    seen = statuses(result)
    assert [seen[name] for name in ("engine", "python-index", "conda", "debian")] == ["ok", "ok", "ok", "not checked"]
    assert seen["storage"] in ("ok", "warning")
    assert "@" not in str(result.report)


def test_each_server_at_fault_has_its_finding(lab, mirrors, registry, tmp_path):
    source = {"url": mirrors["CONDA_CHANNEL_ALIAS"] + "/absent.tar", "sha256": "0" * 64}
    set_keys(tmp_path, name="x", base=f"{registry['host']}/absent:1", source=source, archs=[9.0])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {**mirrors, "CONDA_CHANNEL_ALIAS": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        result = lab.cuimg(tmp_path, "doctor", "recipe.yaml", env=env)
    assert (result.code, result.ids[:3]) == (3, ["network-error", "image-not-found", "download-not-found"])
    assert "CONDA_CHANNEL_ALIAS" in result.first["fix"]
    assert result.report["findings"][1]["line"] == 2


def test_offline_with_no_engine_and_no_gpu(bare_lab, mirrors, tmp_path):
    result = bare_lab.cuimg(tmp_path, "doctor", "--offline", env={**mirrors, "PATH": "/none"})
    assert (result.code, result.first["id"]) == (3, "no-engine")
    seen = statuses(result)
    assert {seen[name] for name in ("storage", "python-index", "conda", "debian")} == {"not checked"}
    assert seen["gpu"] == "absent"
    assert all(finding["fix"] for finding in result.report["findings"])
    assert not (tmp_path / "site/requests.log").exists()


def test_a_full_home_does_not_hide_the_engine(bare_lab, tmp_path):
    on_small_disk = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        'mount -t tmpfs -o size=1m none "$CUIMG_HOME" && exec "$@"',
        "sh",
    ]
    (tmp_path / "home").mkdir()
    env = {"CUIMG_HOME": str(tmp_path / "home")}
    result = bare_lab.cuimg(tmp_path, "doctor", "--offline", prefix=on_small_disk, env=env)
    assert (result.code, result.first["id"], statuses(result)["engine"]) == (1, "disk-full", "ok")
