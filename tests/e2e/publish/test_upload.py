"""An upload URL: a real pypiserver, and trusted publishing."""

from __future__ import annotations

import hashlib
import json
from base64 import b64encode
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import Any

from indexes import INSTALLERS, Installer, Target, make_build
from servers import TOKEN, serving, serving_in_thread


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


def test_a_server_that_would_overwrite_is_not_asked_to(index_tools: Path, tmp_path: Path) -> None:
    packages = tmp_path / "packages"
    packages.mkdir()
    options = ["--host", "127.0.0.1", "--disable-fallback", "--overwrite", "-a", ".", "-P", ".", str(packages)]
    with serving(index_tools / "pypi-server", "run", *options, "--port") as url:
        server = Target(url, url, {"HOME": str(tmp_path)})
        first = Path(server.publish(make_build(tmp_path / "a", "1.0"))["wheels"][0]["path"])
        assert server.refusal(make_build(tmp_path / "b", "1.0")) == "already-published"
    assert (packages / first.name).read_bytes() == first.read_bytes()


class PublicVersionsOnly(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_error(400, "The use of local versions in '1.0+cu130' is not allowed")


def test_a_refused_local_version_is_named(tmp_path: Path) -> None:
    with serving_in_thread(PublicVersionsOnly) as server:
        target = Target(f"http://127.0.0.1:{server.server_port}/", "", {"HOME": str(tmp_path)})
        [refusal] = target.publish(make_build(tmp_path / "a", "1.0+cu130"), status=1)["findings"]
    assert refusal["id"] == "local-version-refused"
    assert "local_version: false" in refusal["fix"]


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
    with serving_in_thread(TrustingIndex) as server:
        server.audience, server.trusted = "my index", {"github-s3cret", "gitlab-s3cret"}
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
