"""Each kind of source, through a real proxy that is the only way to its server. test_install.py builds behind one."""

import shutil

import pytest
from lab import EXAMPLE, commit, git, server
from proxy import PASSWORD, only_way_out


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with only_way_out(tmp_path_factory.mktemp("proxy")) as started:
        yield started


@pytest.fixture(scope="module", params=["http", "https"])
def site(request, tmp_path_factory):
    """Its address, and the variables that make cuimg trust it and take it for the Python index."""
    folder = tmp_path_factory.mktemp("site")
    project = shutil.copytree(EXAMPLE, folder / "saxpy-1.0", ignore=shutil.ignore_patterns("recipe.*", "dist"))
    (folder / "simple/saxpy").mkdir(parents=True)
    (folder / "simple/saxpy/index.html").write_text('<a href="/saxpy-1.0.tar.gz">saxpy-1.0.tar.gz</a>')
    shutil.make_archive(project, "gztar", folder, project.name)
    commit(project)
    git(folder, "clone", "--quiet", "--bare", project, "saxpy.git")
    with server("web_server.py", folder, *(["--tls"] if request.param == "https" else [])) as web:
        url = f"{request.param}://127.0.0.1:{web['port']}"
        trust = dict.fromkeys(["SSL_CERT_FILE", "GIT_SSL_CAINFO", "PIP_CERT"], str(folder / "certificate.pem"))
        pip = {"PIP_CONFIG_FILE": "/dev/null", "PIP_FIND_LINKS": "", "PIP_EXTRA_INDEX_URL": ""}
        yield url, {**(trust if request.param == "https" else {}), **pip, "PIP_INDEX_URL": f"{url}/simple"}


@pytest.fixture
def init(bare_lab, proxy, site, tmp_path):
    def run(source, **variables):
        url, settings = site
        env = {**settings, **proxy.env, "CUIMG_HOME": str(tmp_path / "home"), **variables}
        return bare_lab.cuimg(tmp_path, "init", source.format(url), prefix=proxy.prefix, env=env)

    return run


@pytest.mark.parametrize("source", ["{}/saxpy.git", "{}/saxpy-1.0.tar.gz", "pypi:saxpy"])
def test_a_source_comes_through_it(init, proxy, site, source):
    before = len(proxy.requests())
    result = init(source)
    assert result.code == 0, result
    assert any(site[0].partition("://")[2] in request for request in proxy.requests()[before:])
    assert PASSWORD not in result.progress + str(result.report)


def test_no_proxy_goes_round_it(init, proxy):
    before = proxy.requests()
    assert init("{}/saxpy-1.0.tar.gz", no_proxy="127.0.0.1").ids == ["network-error"]
    assert proxy.requests() == before


def test_a_missing_password_is_named_as_the_proxys(init, proxy):
    url = proxy.url.replace(f"user:{PASSWORD}@", "")
    result = init("{}/saxpy-1.0.tar.gz", http_proxy=url, https_proxy=url)
    assert "407" in result.first["message"]
    assert "proxy" in result.first["fix"]
