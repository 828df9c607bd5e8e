"""How a static index is changed: beside other publishers, and with a kill before every step."""

from __future__ import annotations

import itertools
import json
import os
import shutil
import signal
from collections.abc import Iterator
from pathlib import Path

import pytest
from indexes import Target, crawl, fetch, listed, make_build
from lab import CUIMG


def killed_before_each(call: str, index: Target, *arguments: str | Path) -> Iterator[None]:
    """Kills cuimg at its first such system call, then at its second, and so on, each time on the index as it was."""
    start = shutil.copytree(index.name, index.name + " at first")
    for step in itertools.count(1):
        kill = ["strace", "-qq", "-o", os.devnull, "-e", f"inject=/^{call}:signal=KILL:when={step}"]
        process = index.start(*kill, CUIMG, *arguments)
        process.communicate()
        if process.returncode == 0:
            return
        assert process.returncode == -signal.SIGKILL
        yield
        shutil.rmtree(index.name)
        shutil.copytree(start, index.name)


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


def test_no_other_wheel_is_read(folder: Target, tmp_path: Path) -> None:
    folder.publish(make_build(tmp_path / "a", "1.0"))
    trace = ["strace", "-f", "-o", str(tmp_path / "trace"), "-e", "trace=%file"]
    folder.start(*trace, CUIMG, "publish", make_build(tmp_path / "b", "2.0"), "--to", folder.name).communicate()
    assert "Demo_Ext-2.0" in (tmp_path / "trace").read_text()
    assert "Demo_Ext-1.0" not in (tmp_path / "trace").read_text()


def test_publishers_at_once_lose_nothing(static: Target, tmp_path: Path) -> None:
    names = [("one", "1"), ("one", "2"), ("two", "1"), ("two", "1")]
    builds = [make_build(tmp_path / str(number), version, name=name) for number, (name, version) in enumerate(names)]
    processes = [static.start(CUIMG, "publish", build, "--to", static.name) for build in builds]
    reports = [json.loads(process.communicate()[0]) for process in processes]
    assert [finding["id"] for report in reports for finding in report["findings"]] == ["already-published"]
    assert listed(static) == {"one-1", "one-2", "two-1"}


def test_kill_before_each_write(folder: Target, tmp_path: Path) -> None:
    old, new, later = (make_build(tmp_path / name, "1", name=name) for name in ("old", "new", "later"))
    folder.publish(old)
    kills = 0
    for _ in killed_before_each("rename", folder, "publish", new, "--to", folder.name):
        kills += 1
        for page in Path(folder.name).rglob("index.html"):
            assert crawl(page.as_uri())
        recorded = {"new-1"} if "new-1" in folder.read("cuimg-index.json") else set()
        folder.publish(later)
        assert listed(folder) == {"old-1", "later-1"} | recorded
        folder.publish(new)
        assert listed(folder) == {"old-1", "later-1", "new-1"}
        assert not list(Path(folder.name).rglob("*.part"))
    assert kills >= 10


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
    kills = 0
    for _ in killed_before_each(call, folder, *keep_one):
        kills += 1
        for page in Path(folder.name).rglob("index.html"):
            assert len(crawl(page.as_uri())) >= 2
        folder.cuimg(*keep_one)
        assert listed(folder) == {"Demo_Ext-1", "Demo_Ext-2.dev20260103"}
        assert len(list(Path(folder.name).glob("files/*"))) == 2
    assert kills >= 6
