"""A team's nights against git, a registry, S3 and PyTorch's index on loopback, each on runners that start bare.

The torch is a small one, in releases that no table knows, and a result file stands in for the GPU run.
"""

import contextlib
import http.client
import json
import re
import shlex
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from indexes import Document, crawl, fetch, grid
from lab import CUIMG, commit, git, server
from nights import NO_GPU, leave_result, states
from servers import BARE, TOKEN, bucket_keys, serving_in_thread, tags_of
from small_torch import LIBRARY, LINK, USES_INTERNALS, write_pages, write_torch
from wheels import extension, shared_library, write_wheel

pytestmark = pytest.mark.ci
PYTHONS = ["3.11", "3.12"]


class Rehearsal:
    """The project's wheel is abi3."""

    def __init__(self, lab, registry, s3_endpoint, tools, site, web):
        self.lab, self.registry, self.s3, self.tools, self.site = lab, registry, s3_endpoint, tools, site
        self.root = site.parent
        self.web = f"http://127.0.0.1:{web['port']}"
        self.url = f"{s3_endpoint}wheels/{self.root.name}/"
        self.repository = f"public/{self.root.name.replace('_', '')}"
        self.env = {**NO_GPU, **bucket_keys(s3_endpoint), "CUIMG_TORCH_INDEX": f"{self.web}/whl"}
        self.upstream, self.home = site / "project", self.root / "team"
        self.library = shared_library(self.root, "libtorch.so", LIBRARY)

    def start_project(self, **options):
        matrix = {"torch": "newest 2", "python": PYTHONS}
        setup = "install_requires=['six'],"
        extension(self.lab, self.upstream, setup=setup, source={"git": f"{self.web}/project"}, matrix=matrix, **options)
        self.home.mkdir()
        for file in ("recipe.yaml", "recipe.lock"):
            shutil.move(self.upstream / file, self.home)
        return commit(self.upstream)[:7]

    def push(self, text):
        with (self.upstream / "dot.cu").open("a") as stream:
            stream.write(text + "\n")
        return commit(self.upstream)[:7]

    def release_torch(self, release, pythons=PYTHONS):
        for folder in ("whl/torch", "whl/cu130/torch"):
            for python in ("cp" + python.replace(".", "") for python in pythons):
                tag = f"{python}-{python}-manylinux_2_28_x86_64"
                write_torch(self.site / folder, f"{release}.0+cu130", self.library, tag=tag)
        write_pages(self.site)

    def arguments(self, date, *flags):
        places = [f"--to=s3://wheels/{self.root.name}", f"--images=oci://{self.registry['host']}/{self.repository}"]
        return ["nightly", "recipe.yaml", *places, "--keep=2", f"--date={date}", *flags]

    def run(self, date, *flags, code=0, env=None):
        result = self.lab.cuimg(self.home, *self.arguments(date, *flags), env={**self.env, **(env or {})})
        assert result.code == code, result
        assert TOKEN not in json.dumps(result.report) + result.progress
        return result

    def build(self, date, code=0):
        """The phases up to the GPU run."""
        shutil.rmtree(self.home / "nightly", ignore_errors=True)
        self.run(date, "--phase=plan")
        for cell in self.run(date, "--phase=build", code=code).report["cells"]:
            if cell["state"] == "built":
                leave_result(self.home / cell["folder"], "passed")

    def publish(self, date, code=0):
        """With no engine, and no request to git or to an index of packages."""
        asked = (self.site / "requests.log").read_text()
        result = self.run(date, "--phase=publish", code=code, env={"PATH": str(self.root / "nothing")})
        assert (self.site / "requests.log").read_text() == asked
        return states(result)

    def publish_until(self, date, key):
        """Kills the publisher halfway through the first upload whose key ends so."""
        rehearsal = self

        class Relay(BaseHTTPRequestHandler):
            def relay(self):
                size = int(self.headers.get("Content-Length", 0))
                if self.command == "PUT" and self.path.endswith(key):
                    self.rfile.read(size // 2)
                    publisher.kill()
                    return
                with contextlib.closing(http.client.HTTPConnection(urlsplit(rehearsal.s3).netloc)) as s3:
                    s3.request(self.command, self.path, self.rfile.read(size), dict(self.headers))
                    reply = s3.getresponse()
                    self.send_response(reply.status)
                    self.send_header("ETag", reply.getheader("ETag", ""))
                    self.end_headers()
                    self.wfile.write(reply.read())

            do_GET = do_PUT = do_DELETE = relay

        with serving_in_thread(Relay) as relay:
            env = {**self.lab.env, **self.env, "AWS_ENDPOINT_URL": f"http://127.0.0.1:{relay.server_port}"}
            publisher = subprocess.Popen([CUIMG, *self.arguments(date, "--phase=publish")], cwd=self.home, env=env)
            assert publisher.wait() == -9

    def page(self, key="index.html"):
        return fetch(self.url + key).read().decode()

    def versions(self):
        """Of the wheels that the pages link to, all of which are there and whole."""
        names = crawl(self.url + "index.html")
        return {name.split("-")[1].removeprefix("1.0.1.dev") for name in names}

    def tags(self):
        return tags_of(self.registry, f"{self.repository}/blas-dot")

    def latest(self):
        """For each `latest` tag, the dated tag of the same image."""
        tags = self.tags()
        dated = {digest: tag for tag, digest in tags.items() if tag[0].isdigit()}
        return {tag: dated[digest] for tag, digest in tags.items() if tag.startswith("latest")}

    def dated(self):
        return {tag for tag in self.tags() if tag[0].isdigit()}

    def in_latest_image(self):
        name = f"{self.registry['host']}/{self.repository}/blas-dot:latest"
        self.lab.run("buildah", "pull", "--quiet", "--tls-verify=false", name)
        show = "import blas_dot, torch, importlib.metadata as m; print(m.version('blas-dot'), torch.__version__)"
        return self.lab.in_image(name, f'python3 -c "{show}"').split()

    def installs(self, variant):
        """What the front page's pip line and uv stanza install, where the public index has an impostor."""
        for name, version in (("six", "1.0"), ("blas-dot", "99"), ("torch", "99")):
            write_wheel(self.site / "public" / name, name, version)
        write_pages(self.site)
        section = self.page().split(f"<summary>{variant}</summary>")[1]
        line, stanza = (
            Document(html).text.replace("INDEX_URL/", self.url) for html in re.findall("(?s)<pre.*?</pre>", section)[:2]
        )
        folder = self.root / "reader"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        (folder / "pyproject.toml").write_text(
            f'[project]\nname = "reader"\nversion = "1"\nrequires-python = "==3.11.*"\n{stanza}'
        )
        env = {"PATH": f"{self.tools}:{BARE['PATH']}", "PIP_CONFIG_FILE": BARE["PIP_CONFIG_FILE"], "HOME": str(folder)}
        env |= dict.fromkeys(("PIP_INDEX_URL", "UV_DEFAULT_INDEX"), f"{self.web}/public/")
        env |= {"PIP_TARGET": "site", "PIP_DISABLE_PIP_VERSION_CHECK": "1", "UV_PYTHON": sys.executable}
        for argv in ([sys.executable, "-m", *shlex.split(line)], shlex.split(re.search("run: (.*)", stanza)[1])):
            subprocess.run(argv, cwd=folder, env=env, check=True)
        by_pip, by_uv = (
            {info.stem for info in folder.glob(f"{site}/*.dist-info")} for site in ("site", ".venv/lib/*/*")
        )
        assert by_pip == by_uv
        return by_pip


@pytest.fixture
def team(lab, registry, s3_endpoint, index_tools, tmp_path):
    (tmp_path / "site").mkdir()
    with server("web_server.py", tmp_path / "site") as web:
        yield Rehearsal(lab, registry, s3_endpoint, index_tools, tmp_path / "site", web)


def version(date, torch, commit):
    return f"{date}+cu130torch{torch}.g{commit}"


def tag(date, torch, commit):
    return f"{date}-g{commit}-cu130-torch{torch}-py3.11"


def check_morning(team, *nightlies):
    """Each nightly is (date, torch, commit), from the oldest to the newest."""
    assert team.versions() == {version(*nightly) for nightly in nightlies}
    assert team.dated() == {tag(*nightly) for nightly in nightlies}
    last = {nightly[1]: nightly for nightly in nightlies}
    latest = {f"latest-cu130-torch{torch}-py3.11": tag(*nightly) for torch, nightly in last.items()}
    assert team.latest() == {**latest, "latest": tag(*last[max(last)])}
    for torch, nightly in last.items():
        wanted = {f"blas_dot-1.0.1.dev{version(*nightly)}", f"torch-{torch}.0+cu130", "six-1.0"}
        assert team.installs(f"cu130-torch{torch}") == wanted


def test_five_nights(team):
    team.release_torch("2.89")
    team.release_torch("2.90", ["3.11"])
    team.release_torch("2.91")

    # An upstream commit. Nothing is tagged as a nightly until its GPU run has passed.
    first = team.start_project(code=USES_INTERNALS, link=LINK)
    team.build("20260101")
    assert all(name.startswith("unverified-") for name in team.tags())
    assert f"g{first}" not in team.lab.run("buildah", "images")
    assert team.publish("20260101") == ["published", "published", "shared", "impossible"]
    out = [("20260101", "2.90", first), ("20260101", "2.91", first)]
    check_morning(team, *out)
    assert "torch 2.90.0+cu130 has no wheel for Python 3.12" in team.page("causes.html")

    # No change.
    tags = team.tags()
    team.build("20260102")
    assert team.publish("20260102") == ["unchanged", "unchanged", "shared", "impossible"]
    assert not list(team.home.glob("nightly/*/build.log"))
    check_morning(team, *out)

    # A broken commit.
    team.push("__global__ void broken() { no_such_function(); }")
    team.build("20260103", code=1)
    assert team.publish("20260103", code=1) == ["failed", "failed", "shared", "impossible"]
    check_morning(team, *out)
    assert team.tags() == tags
    assert "no_such_function" in team.page("causes.html")

    # A new torch, with the broken commit taken back.
    git(team.upstream, "reset", "--hard", "HEAD~")
    team.release_torch("2.92")
    team.build("20260104")
    assert team.publish("20260104") == ["published", "unchanged", "shared", "shared"]
    out.append(("20260104", "2.92", first))
    check_morning(team, *out)

    # A kill during the upload harms nothing. Nor does one between the catalog and its pages and tags.
    second = team.push("// faster")
    team.build("20260105")
    team.publish_until("20260105", ".whl")
    check_morning(team, *out)
    team.publish_until("20260105", "/blas-dot/")
    check_morning(team, *out)

    # Another runner finishes. Two later dates have passed the first nightly for 2.91, and 2.90 keeps its last.
    team.build("20260105")
    assert team.publish("20260105") == ["unchanged", "published", "shared", "shared"]
    check_morning(team, out[0], out[2], ("20260105", "2.91", second), ("20260105", "2.92", second))
    assert team.in_latest_image() == [f"1.0.1.dev{version('20260105', '2.92', second)}", "2.92.0+cu130"]
    row = [night.get("py3.11_torch2.91.0-cu130") for _, night in sorted(grid(team.page()).items())]
    assert row == ["published", "unchanged", "failed", "unchanged", "published"]
    assert grid(team.page())["2026-01-05"]["py3.11_torch2.92.0-cu130"] == "published"


@pytest.mark.long
def test_a_wheel_with_no_torch_in_it_is_built_once_and_waits_for_its_gpu(team):
    team.release_torch("2.90")
    team.release_torch("2.91")
    head = team.start_project()
    unverified = team.run("20260101", "--allow-unverified")
    assert states(unverified) == ["published", "shared", "shared", "shared"]
    assert len(list(team.home.glob("nightly/*/build.log"))) == 1
    assert team.installs("cu130") == {f"blas_dot-1.0.1.dev20260101+cu130.g{head}", "six-1.0"}
    assert (team.dated(), team.latest()) == ({tag("20260101", "2.91", head)}, {})

    cell = team.home / unverified.report["cells"][0]["folder"]
    leave_result(cell, "passed")
    assert team.lab.cuimg(team.home, "publish", cell, f"--to=s3://wheels/{team.root.name}", env=team.env).code == 0
    assert states(team.run("20260102")) == ["unchanged", "shared", "shared", "shared"]
    assert team.latest()["latest"] == tag("20260101", "2.91", head)

    # The published lock names the releases of its night, so it builds after they have moved on.
    team.release_torch("2.92")
    team.release_torch("2.93")
    shutil.copy(cell / "wheel.lock", team.home / "recipe.lock")
    again = team.lab.build(team.home, "--locked", "--no-image", "--cell=py3.11_torch2.91.0-cu130", env=team.env)
    assert again.report["wheels"][0]["sha256"] == unverified.report["wheels"][0]["sha256"]
