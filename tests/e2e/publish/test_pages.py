"""The pages of a static index, as real pip, uv and a browser read them."""

from __future__ import annotations

import json
from functools import partial
from http.server import SimpleHTTPRequestHandler
from pathlib import Path
from typing import Any

import pytest
from indexes import INSTALLERS, Document, Installer, Target, in_browser, listed, make_build
from servers import serving_in_thread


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
    with serving_in_thread(partial(JsonOnly, directory=folder.name)) as server:
        assert installed("pip", f"http://127.0.0.1:{server.server_port}/simple/") == "good"
        assert installed("uv", f"http://127.0.0.1:{server.server_port}/simple/") == "good"
    assert set(asked) == {"json", "metadata", "whl"}


def test_the_lock_is_published_beside_its_wheel(static: Target, tmp_path: Path) -> None:
    build = make_build(tmp_path / "a", "1.0+cu130")
    static.publish(build)
    assert json.loads(static.read("cuimg-index.json"))["format"] == 3
    for lock, effect in (("the first", "updated"), ("another", "unchanged")):
        (build / "wheel.lock").write_text(lock)
        assert static.publish(build)["wheels"][0]["effect"] == effect
    [file] = json.loads(static.read("simple/demo-ext/index.json"))["files"]
    assert static.read(file["_lock"].removeprefix("../../")) == "the first"
    assert listed(static) == {"Demo_Ext-1.0+cu130"}


@pytest.mark.long  # a browser is a large install
def test_markup_stays_text_in_a_browser(folder: Target, tmp_path: Path) -> None:
    markup = '</p><img src=x onerror="document.body.remove()"> &amp; {0} \'<b>'
    folder.publish(make_build(tmp_path / "a", "1.0", more=f"Summary: {markup}\n"))
    folder.cuimg("yank", "demo-ext==1.0", "--from", folder.name, "--reason", markup)
    page = Document(in_browser(folder.url + "index.html", tmp_path))
    assert page.text.count(markup) == 2
    assert not page.tags & {"img", "b"}
    [wheel] = json.loads(folder.read("cuimg-index.json"))["wheels"]
    assert f"pip install '{folder.url}files/{wheel['sha256']}/{wheel['file']}' torch==2.11.0" in page.text
    assert Document(folder.read("simple/demo-ext/index.html")).links[0]["data-yanked"] == markup
    assert folder.refusal(make_build(tmp_path / "b", "1.0", name="<img src=x>"), status=2) == "bad-wheel"
