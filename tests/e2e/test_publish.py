"""`cuimg publish` and `cuimg yank`, with real pip and uv, real servers on loopback and a real browser."""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import urllib.request
import zipfile
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

import pytest

ROOT = Path(__file__).resolve().parents[2]
CUIMG = ROOT / "build/cuimg"
TOKEN = "planted/s3cret@+"
# None of the host's indexes, proxies or keys.
BARE = {"PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull, "UV_NO_CONFIG": "1"}
INSTALLERS = ("pip", "uv")
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def make_build(
    folder: Path, version: str, *, name: str = "Demo_Ext", torch: str = "2.11.0", gpu: str = "passed", more: str = ""
) -> Path:
    """A build's folder with one wheel. Its module holds the folder's name, so no two are the same bytes."""
    info = f"{name}-{version}.dist-info"
    files = {
        "demo_ext.py": folder.name,
        f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{more}\nAbout it.\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*files, f"{info}/RECORD"])
    (folder / "smoke").mkdir(parents=True)
    wheel = folder / f"{name}-{version}-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    wheels = [{"sha256": sha256(wheel.read_bytes())}]
    (folder / "report.json").write_text(json.dumps({"wheels": wheels, "stack": {"cuda": "13.0.2", "torch": torch}}))
    if gpu != "pending":
        (folder / "smoke/result.json").write_text(json.dumps({"gpu": gpu, "wheels": wheels}))
    return folder


@dataclass
class Target:
    name: str
    url: str  # where readers find it
    env: dict[str, str]

    def start(self, *argv: str | Path) -> subprocess.Popen[str]:
        return subprocess.Popen([*argv, "--json", "-q"], env={**BARE, **self.env}, stdout=subprocess.PIPE, text=True)

    def cuimg(self, *arguments: str | Path, status: int = 0) -> Any:
        process = self.start(CUIMG, *arguments)
        output = process.communicate()[0]
        assert process.returncode == status, output
        assert "s3cret" not in output
        return json.loads(output)

    def publish(self, build: Path, *flags: str, status: int = 0) -> Any:
        return self.cuimg("publish", build, "--to", self.name, *flags, status=status)

    def refusal(self, build: Path, status: int = 1) -> Any:
        return self.publish(build, status=status)["findings"][0]["id"]

    def read(self, key: str) -> str:
        return str(fetch(self.url + key).read().decode())


class Document(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.links: list[dict[str, Any]] = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        if tag == "a":
            self.links.append(dict(attrs))

    def handle_data(self, data: str) -> None:
        self.text += data


def crawl(url: str) -> set[str]:
    """Follows every link from a page, checks every hash, and returns the names of the wheels."""
    wheels = set()
    for link in Document(fetch(url).read().decode()).links:
        address, fragment = urldefrag(urljoin(url, link["href"]))
        if address.endswith(".lock"):
            assert fetch(address).read()
            continue
        if not address.endswith(".whl"):
            wheels |= crawl(address + ("index.html" if address.endswith("/") else ""))
            continue
        assert sha256(fetch(address).read()) == address.split("/")[-2]
        if fragment:
            assert fragment == "sha256=" + address.split("/")[-2]
            assert link["data-core-metadata"] == "sha256=" + sha256(fetch(address + ".metadata").read())
        wheels.add(unquote(address.split("/")[-1]))
    return wheels


def listed(target: Target) -> set[str]:
    """The wheels, on which the landing page, the whole index and the sub-index must agree."""
    views = [crawl(target.url + page + "index.html") for page in ("", "simple/", "cu130-torch2.11/")]
    assert views[0] == views[1] == views[2]
    return {"-".join(wheel.split("-")[:2]) for wheel in views[0]}


def snapshot(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def index_tools() -> Path:
    """The bin folder of an environment with tests/publish/tools.txt, which is made once."""
    wanted = ROOT / "tests/publish/tools.txt"
    folder = ROOT / "build/publish-tools"
    stamp = folder / sha256(wanted.read_bytes())
    if not stamp.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", folder], check=True)
        pip = [sys.executable, "-m", "pip", "--python", str(folder / "bin/python")]
        subprocess.run([*pip, "install", "--quiet", "--no-compile", "-r", wanted], check=True)
        stamp.touch()
    return folder / "bin"


@dataclass
class Installer:
    tools: Path
    folder: Path

    def __call__(self, program: str, index: str, requirement: str = "demo-ext") -> str:
        """The name of the build whose wheel gets installed."""
        shutil.rmtree(self.folder, ignore_errors=True)
        argv = {
            "pip": [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--disable-pip-version-check"],
            "uv": [str(self.tools / "uv"), "pip", "install", "--no-cache", "--python", sys.executable],
        }[program]
        subprocess.run([*argv, "--index-url", index, "--target", self.folder, requirement], env=BARE, check=True)
        return (self.folder / "demo_ext.py").read_text()


@pytest.fixture
def installed(index_tools: Path, tmp_path: Path) -> Installer:
    return Installer(index_tools, tmp_path / "site")


@contextmanager
def serving(*argv: str | Path) -> Iterator[str]:
    """Runs a server whose last argument is a free port, and gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([*argv, str(port)], env=BARE) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


@pytest.fixture(scope="module")
def s3_endpoint(index_tools: Path) -> Iterator[str]:
    with serving(index_tools / "python", ROOT / "tests/publish/s3_server.py") as url:
        yield url


@pytest.fixture
def folder(tmp_path: Path) -> Target:
    return Target(str(tmp_path / "my index"), (tmp_path / "my index").as_uri() + "/", {"TMPDIR": str(tmp_path)})


@pytest.fixture
def bucket(s3_endpoint: str, tmp_path: Path) -> Target:
    env = {"AWS_ENDPOINT_URL": s3_endpoint, "AWS_ACCESS_KEY_ID": "builder", "AWS_SECRET_ACCESS_KEY": TOKEN}
    return Target(f"s3://wheels/{tmp_path.name}", f"{s3_endpoint}wheels/{tmp_path.name}/", env)


@pytest.fixture(params=["folder", "bucket"])
def static(request: pytest.FixtureRequest) -> Any:
    return request.getfixturevalue(request.param)


def test_installers_take_the_right_wheel(static: Target, installed: Installer, tmp_path: Path) -> None:
    make_build(tmp_path / "matrix/old-torch", "1.0+torch2.10", torch="2.10.0")
    make_build(tmp_path / "matrix/new-torch", "1.0+torch2.11")
    make_build(tmp_path / "matrix/bad", "1.1+torch2.10", torch="2.10.0")
    make_build(tmp_path / "matrix/future", "2.0", torch="2.10.0", more="Requires-Python: >=4\n")
    assert static.publish(tmp_path / "matrix")["wheels"][0]["index_url"] == static.url + "cu130-torch2.10/"
    static.cuimg("yank", "demo-ext==1.1", "--from", static.name, "--reason", 'it "fails"')
    static.cuimg("yank", "demo-ext==2.0", "--from", static.name)
    for program in INSTALLERS:
        assert installed(program, static.url + "cu130-torch2.10/") == "old-torch"
        assert installed(program, static.url + "simple/") == "new-torch"
    assert installed("uv", static.url + "simple/", "demo-ext==1.1+torch2.10") == "bad"
    static.cuimg("yank", "demo-ext==1.1", "--from", static.name, "--undo")
    assert installed("uv", static.url + "simple/") == "bad"


def test_installers_read_the_json_pages(folder: Target, installed: Installer, tmp_path: Path) -> None:
    asked = []

    class JsonOnly(SimpleHTTPRequestHandler):
        def do_GET(self) -> None:
            self.path += "index.json" if self.path.endswith("/") else ""
            asked.append(self.path.split(".")[-1])
            super().do_GET()

        def guess_type(self, path: Any) -> str:
            return "application/vnd.pypi.simple.v1+json" if path.endswith(".json") else "application/octet-stream"

    make_build(tmp_path / "matrix/good", "1.0")
    make_build(tmp_path / "matrix/yanked", "1.1")
    make_build(tmp_path / "matrix/future", "2.0", more="Requires-Python: >=4\n")
    folder.publish(tmp_path / "matrix")
    folder.cuimg("yank", "Demo_Ext-1.1-py3-none-any.whl", "--from", folder.name)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(JsonOnly, directory=folder.name)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        assert installed("pip", f"http://127.0.0.1:{server.server_port}/simple/") == "good"
        assert installed("uv", f"http://127.0.0.1:{server.server_port}/simple/") == "good"
        server.shutdown()
    assert set(asked) == {"json", "metadata", "whl"}


@pytest.mark.parametrize("gpu", ["pending", "partial", "failed"])
def test_the_gate_wants_a_passed_run(folder: Target, tmp_path: Path, gpu: str) -> None:
    make_build(tmp_path / "matrix/a", "0.9")
    make_build(tmp_path / "matrix/b", "1.0", gpu=gpu)
    assert folder.refusal(tmp_path / "matrix") == "unverified-wheel"
    assert not Path(folder.name).exists()
    assert folder.publish(tmp_path / "matrix", "--allow-unverified")["findings"][0]["severity"] == "warning"
    for page in ("index.html", "simple/demo-ext/index.html"):
        assert folder.read(page).count(f"unverified (GPU run: {gpu})") == 1
    assert [file["_gpu"] for file in json.loads(folder.read("simple/demo-ext/index.json"))["files"]] == ["passed", gpu]


def test_a_result_for_other_bytes_does_not_count(folder: Target, tmp_path: Path) -> None:
    build = make_build(tmp_path / "a", "1.0")
    with zipfile.ZipFile(next(build.glob("*.whl")), "a") as archive:
        archive.writestr("later.py", "")
    assert folder.refusal(build) == "unverified-wheel"


def test_a_published_file_never_changes(static: Target, tmp_path: Path) -> None:
    first = make_build(tmp_path / "a", "1.0")
    assert static.publish(first)["wheels"][0]["effect"] == "added"
    make_build(tmp_path / "matrix/b", "0.9")
    make_build(tmp_path / "matrix/c", "1.0")
    before = snapshot(tmp_path)
    assert static.publish(first)["wheels"][0]["effect"] == "unchanged"
    assert static.refusal(tmp_path / "matrix") == "already-published"
    assert static.publish(tmp_path / "matrix/b", "--dry-run")["wheels"][0]["effect"] == "added"
    assert static.publish(tmp_path / "matrix/c", "--dry-run", status=1)["findings"][0]["id"] == "already-published"
    assert snapshot(tmp_path) == before
    assert listed(static) == {"Demo_Ext-1.0"}


def test_publishers_at_once_lose_nothing(static: Target, tmp_path: Path) -> None:
    names = [("one", "1"), ("one", "2"), ("two", "1"), ("two", "1")]
    builds = [make_build(tmp_path / str(number), version, name=name) for number, (name, version) in enumerate(names)]
    processes = [static.start(CUIMG, "publish", build, "--to", static.name) for build in builds]
    reports = [json.loads(process.communicate()[0]) for process in processes]
    assert [finding["id"] for report in reports for finding in report["findings"]] == ["already-published"]
    assert listed(static) == {"one-1", "one-2", "two-1"}


def test_kill_before_each_write(folder: Target, tmp_path: Path) -> None:
    old, new, later = (make_build(tmp_path / name, "1", name=name) for name in ("old", "new", "later"))
    for step in itertools.count(1):
        shutil.rmtree(folder.name, ignore_errors=True)
        folder.publish(old)
        kill = ["strace", "-qq", "-o", os.devnull, "-e", f"inject=/^rename:signal=KILL:when={step}"]
        process = folder.start(*kill, CUIMG, "publish", new, "--to", folder.name)
        process.communicate()
        if process.returncode == 0:
            break
        assert process.returncode == -signal.SIGKILL
        for page in Path(folder.name).rglob("index.html"):
            assert crawl(page.as_uri())
        recorded = {"new-1"} if "new-1" in folder.read("cuimg-index.json") else set()
        folder.publish(later)
        assert listed(folder) == {"old-1", "later-1"} | recorded
        folder.publish(new)
        assert listed(folder) == {"old-1", "later-1", "new-1"}
        assert not list(Path(folder.name).rglob("*.part"))
    assert step > 10


def test_the_lock_is_published_beside_its_wheel(static: Target, tmp_path: Path) -> None:
    build = make_build(tmp_path / "a", "1.0+cu130")
    static.publish(build)
    assert json.loads(static.read("cuimg-index.json"))["format"] == 1
    for lock, effect in (("the first", "updated"), ("another", "unchanged")):
        (build / "wheel.lock").write_text(lock)
        assert static.publish(build)["wheels"][0]["effect"] == effect
    [file] = json.loads(static.read("simple/demo-ext/index.json"))["files"]
    assert static.read(file["_lock"].removeprefix("../../")) == "the first"
    assert listed(static) == {"Demo_Ext-1.0+cu130"}


def nights_to_drop(target: Target, root: Path) -> list[str | Path]:
    """Publishes a release and three nightlies, and gives the command that keeps the last: its cell is unchanged."""
    target.publish(make_build(root / "release", "1"))
    for date in ("20260101", "20260102", "20260103"):
        build = make_build(root / date, f"2.dev{date}")
        report = json.loads((build / "report.json").read_text())
        nightly = {"recipe": "demo", "date": date, "inputs": date}
        (build / "report.json").write_text(json.dumps({**report, "nightly": nightly}))
        (build / "wheel.lock").write_text(date)
        target.publish(build)
    (root / "recipe.yaml").write_text("name: demo\nbase: debian12-cuda13.0\nsource: {path: .}\narchs: [9.0]\n")
    record = dict.fromkeys(("date", "inputs", "tests", "wheel"), "")
    cause = dict.fromkeys(("id", "message", "fix"), "")
    (root / "demo").mkdir()
    (root / "demo/nightly.json").write_text(json.dumps({"format": 1, "state": "unchanged", "cause": cause, **record}))
    return ["nightly", root / "recipe.yaml", "-o", root, "--phase=publish", "--keep=1", "--to", target.name]


def test_old_nightlies_are_removed(static: Target, tmp_path: Path) -> None:
    keep_one = nights_to_drop(static, tmp_path)
    oldest = json.loads(static.read("simple/demo-ext/index.json"))["files"][1]["url"].removeprefix("../../")
    assert len(static.cuimg(*keep_one)["dropped"]) == 2
    assert listed(static) == {"Demo_Ext-1", "Demo_Ext-2.dev20260103"}
    for ending in ("", ".metadata", ".lock"):
        with pytest.raises(OSError, match=r"404|No such file"):
            fetch(static.url + oldest + ending)
    assert static.refusal(tmp_path / "20260101") == "already-published"


@pytest.mark.parametrize("call", ["rename", "(unlink|rmdir)"])
def test_kill_before_each_step_of_removal(folder: Target, tmp_path: Path, call: str) -> None:
    keep_one = nights_to_drop(folder, tmp_path)
    start = shutil.copytree(folder.name, tmp_path / "start")
    for step in itertools.count(1):
        kill = ["strace", "-qq", "-o", os.devnull, "-e", f"inject=/^{call}:signal=KILL:when={step}"]
        process = folder.start(*kill, CUIMG, *keep_one)
        process.communicate()
        if process.returncode == 0:
            break
        assert process.returncode == -signal.SIGKILL
        for page in Path(folder.name).rglob("index.html"):
            assert len(crawl(page.as_uri())) >= 2
        folder.cuimg(*keep_one)
        assert listed(folder) == {"Demo_Ext-1", "Demo_Ext-2.dev20260103"}
        assert len(list(Path(folder.name).glob("files/*"))) == 2
        shutil.rmtree(folder.name)
        shutil.copytree(start, folder.name)
    assert step > 6


def test_no_other_wheel_is_read(folder: Target, tmp_path: Path) -> None:
    folder.publish(make_build(tmp_path / "a", "1.0"))
    trace = ["strace", "-f", "-o", str(tmp_path / "trace"), "-e", "trace=%file"]
    folder.start(*trace, CUIMG, "publish", make_build(tmp_path / "b", "2.0"), "--to", folder.name).communicate()
    assert "Demo_Ext-2.0" in (tmp_path / "trace").read_text()
    assert "Demo_Ext-1.0" not in (tmp_path / "trace").read_text()


@pytest.mark.long  # a browser is a large install
def test_markup_stays_text_in_a_browser(folder: Target, tmp_path: Path) -> None:
    markup = '</p><img src=x onerror="document.body.remove()"> &amp; {0} \'<b>'
    folder.publish(make_build(tmp_path / "a", "1.0", more=f"Summary: {markup}\n"))
    folder.cuimg("yank", "demo-ext==1.0", "--from", folder.name, "--reason", markup)
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    shown = subprocess.check_output(
        [*browser, "--dump-dom", folder.url + "index.html"], env={**BARE, "HOME": str(tmp_path)}, text=True, timeout=120
    )
    page = Document(shown)
    assert page.text.count(markup) == 2
    assert not page.tags & {"img", "b"}
    assert f"pip install --no-deps --index-url {folder.url}cu130-torch2.11/ 'demo-ext==1.0'" in page.text
    assert Document(folder.read("simple/demo-ext/index.html")).links[0]["data-yanked"] == markup
    assert folder.refusal(make_build(tmp_path / "b", "1.0", name="<img src=x>"), status=2) == "bad-wheel"


def test_bad_input_is_refused(folder: Target, bucket: Target, tmp_path: Path) -> None:
    build = make_build(tmp_path / "a", "1.0")
    assert folder.refusal(tmp_path / "missing", status=2) == "nothing-to-publish"
    for name in ("", "ftp://127.0.0.1/", "s3://", "oci://127.0.0.1/Not A Name"):
        assert Target(name, "", bucket.env).refusal(build, status=2) == "bad-usage"
    assert Target("oci://127.0.0.1/demo:1", "", {}).refusal(build, status=2) == "nothing-to-publish"
    assert Target("s3://missing", "", bucket.env).refusal(build) == "publish-refused"
    assert Target(bucket.name, "", {**bucket.env, "AWS_ACCESS_KEY_ID": ""}).refusal(build, status=2) == "publish-denied"
    assert folder.cuimg("yank", "a==1", "--from", folder.name, status=1)["findings"][0]["id"] == "not-published"
    Path(folder.name).mkdir()
    Path(folder.name, "index.html").write_text("my own page")
    assert folder.refusal(build, status=2) == "bad-index"
    assert folder.read("index.html") == "my own page"


def test_an_upload_url(index_tools: Path, installed: Installer, tmp_path: Path) -> None:
    logins, packages = tmp_path / "logins", tmp_path / "packages"
    packages.mkdir()
    logins.write_text("__token__:{SHA}" + b64encode(hashlib.sha1(TOKEN.encode()).digest()).decode())
    build = make_build(tmp_path / "a", "1.0+cu130", more="Classifier: Environment :: GPU\n")
    options = ["--host", "127.0.0.1", "--disable-fallback", "--passwords", str(logins), str(packages)]
    with serving(index_tools / "pypi-server", "run", *options, "--port") as url:
        server = Target(url, url, {"CUIMG_PUBLISH_TOKEN": TOKEN, "HOME": str(tmp_path)})
        assert (
            Target(url, url, {**server.env, "CUIMG_PUBLISH_TOKEN": "wrong-s3cret"}).refusal(build) == "publish-denied"
        )
        assert Target(url + "nowhere", url, server.env).refusal(build) == "publish-refused"
        server.publish(build, "--dry-run")
        assert not list(packages.iterdir())
        assert server.publish(build)["wheels"][0]["effect"] == "added"
        assert server.refusal(make_build(tmp_path / "b", "1.0+cu130")) == "already-published"
        (tmp_path / ".netrc").write_text(f"machine 127.0.0.1 login __token__ password {TOKEN}\n")
        assert Target(url, url, {"HOME": str(tmp_path)}).publish(build)["wheels"][0]["effect"] == "unchanged"
        for program in INSTALLERS:
            assert installed(program, url + "simple/") == "a"


class TrustingIndex(BaseHTTPRequestHandler):
    """Both ends of trusted publishing as PyPI and GitHub document them. An identity is good for one token."""

    server: Any

    def answer(self, status: int, **fields: Any) -> None:
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(fields).encode())

    def do_GET(self) -> None:
        asked = (self.path, self.headers["Authorization"])
        if self.path == "/_/oidc/audience" and self.server.audience:
            self.answer(200, audience=self.server.audience)
        elif asked == ("/job?api-version=2&audience=my%20index", "Bearer job-s3cret"):
            self.answer(200, value="github-s3cret")
        else:
            self.answer(403)

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/legacy/":
            login = "Basic " + b64encode(f"__token__:{TOKEN}".encode()).decode()
            self.answer(200 if self.headers["Authorization"] == login else 403)
        elif self.path == "/_/oidc/mint-token" and (identity := json.loads(body)["token"]) in self.server.trusted:
            self.server.trusted.remove(identity)
            self.answer(200, success=True, token=TOKEN)
        else:
            self.answer(422, errors=[{"description": "no publisher for " + json.loads(body)["token"]}])


def test_trusted_publishing(tmp_path: Path) -> None:
    builds = tmp_path / "matrix"
    make_build(builds / "a", "1.0")
    make_build(builds / "b", "1.1")
    server: Any
    with ThreadingHTTPServer(("127.0.0.1", 0), TrustingIndex) as server:
        server.audience, server.trusted = "my index", {"github-s3cret", "gitlab-s3cret"}
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        root = f"http://127.0.0.1:{server.server_port}"
        github = {
            "ACTIONS_ID_TOKEN_REQUEST_URL": root + "/job?api-version=2",
            "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "job-s3cret",
        }

        def job(**env: str) -> Target:
            return Target(root + "/legacy/", "", {"HOME": str(tmp_path), **env})

        job(**github).publish(builds, "--dry-run")
        job(**github, CUIMG_PUBLISH_TOKEN=TOKEN).publish(builds)
        assert len(server.trusted) == 2
        for env in (github, {"CUIMG_PUBLISH_ID_TOKEN": "gitlab-s3cret"}):
            assert len(job(**env).publish(builds)["wheels"]) == 2
            [refusal] = job(**env).publish(builds, status=1)["findings"]
            assert refusal["id"] == "publish-denied"
            assert "no publisher for" in refusal["message"]
        assert job(**{**github, "ACTIONS_ID_TOKEN_REQUEST_TOKEN": "old-s3cret"}).refusal(builds) == "publish-denied"

        server.audience = None
        (tmp_path / ".netrc").write_text(f"machine 127.0.0.1 login __token__ password {TOKEN}\n")
        job(**github).publish(builds)
        server.shutdown()
