"""Builds to publish, targets to publish them to, and what a reader of an index finds there."""

from __future__ import annotations

import hashlib
import json
import re
import shutil
import subprocess
import sys
import zipfile
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urldefrag, urljoin

from lab import CUIMG
from servers import BARE, fetch

INSTALLERS = ("pip", "uv")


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
    wheels = [{"path": str(wheel), "sha256": sha256(wheel.read_bytes())}]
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
        if address.endswith("causes.html"):
            assert f'id="{fragment}"' in fetch(address).read().decode()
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
    """The wheels, on which the front page, the whole index and the sub-index must agree."""
    views = [crawl(target.url + page + "index.html") for page in ("", "simple/", "cu130-torch2.11/")]
    assert views[0] == views[1] == views[2]
    return {"-".join(wheel.split("-")[:2]) for wheel in views[0]}


def grid(front_page: str) -> dict[str, dict[str, str]]:
    """The states in the grid of the last runs, by date and cell."""
    head, *rows = re.search(r'(?s)<table class="runs">(.*?)</table>', front_page)[1].split("<tr>")[1:]
    dates, *cells = (
        [Document(entry).text.strip() for entry in re.split("<t[hd][^>]*>", row)[1:]] for row in (head, *rows)
    )
    return {date: {row[0]: row[at] for row in cells if row[at]} for at, date in enumerate(dates) if at}


def in_browser(url: str, home: Path) -> str:
    """The page after its script has run."""
    browser = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
    return subprocess.check_output(
        [*browser, "--dump-dom", url], env={**BARE, "HOME": str(home)}, text=True, timeout=120
    )


def snapshot(folder: Path) -> dict[Path, int]:
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}
