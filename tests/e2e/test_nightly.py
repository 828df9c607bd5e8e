"""`cuimg nightly` against a local git repository, with real builds, real pip and real servers on loopback."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from indexes import crawl, grid, snapshot
from lab import CUIMG, EXAMPLE, SLIM, commit, git, set_keys
from nights import NO_GPU, leave_result, states
from servers import BARE, serving, tags_of


class Team:
    """An upstream repository, a recipe that follows it, and an index."""

    def __init__(self, lab, root, **keys):
        self.lab = lab
        self.root = root
        self.upstream = shutil.copytree(EXAMPLE, root / "upstream", ignore=shutil.ignore_patterns("*.lock", "dist"))
        self.head = commit(self.upstream)
        self.home = lab.project(EXAMPLE, root / "team", source={"git": self.upstream.as_uri()}, **keys)
        self.index = root / "index"
        self.target = str(self.index)
        self.cell = self.home / "nightly/saxpy"

    def push(self, file, text):
        with (self.upstream / file).open("a") as stream:
            stream.write(text)
        self.head = commit(self.upstream)

    def nightly(self, *flags, code=0, env=None):
        argv = ["nightly", "recipe.yaml", "--to", self.target, *flags]
        result = self.lab.cuimg(self.home, *argv, env={**NO_GPU, **(env or {})})
        assert result.code == code, result
        return result

    def install(self):
        """The version that pip takes from the index."""
        site = self.root / "site"
        shutil.rmtree(site, ignore_errors=True)
        pip = [sys.executable, "-m", "pip", "install", "--no-cache-dir", "--disable-pip-version-check", "--no-deps"]
        where = ["--python-version=3.12", "--target", site, "--index-url", (self.index / "cu130").as_uri()]
        subprocess.run([*pip, *where, "--pre", "saxpy"], env=BARE, check=True)
        [info] = site.glob("*.dist-info")
        version = info.stem.split("-")[1]
        assert f"\nVersion: {version}\n" in (info / "METADATA").read_text()
        return version

    def offered(self):
        """All that an installer reads."""
        return {path: time for path, time in snapshot(self.index).items() if path.parent != self.index}

    def wheels(self):
        stored = {path.name for path in self.index.glob("files/*/*.whl")}
        assert crawl((self.index / "index.html").as_uri()) == stored
        return stored


def cut_while_compiling(team, date):
    argv = [CUIMG, "nightly", "recipe.yaml", "--to", team.target, "--date", date]
    with subprocess.Popen(argv, cwd=team.home, env=team.lab.env, stderr=subprocess.PIPE, text=True) as run:
        assert any("Checking the toolchain" in line for line in run.stderr)
        run.terminate()
        run.communicate()


def test_a_week_of_nights(lab, example, tmp_path):
    team = Team(lab, tmp_path)
    users_lock = (team.home / "recipe.lock").read_bytes()
    assert lab.cuimg(team.home, "publish", example.wheel.parent, "--to", team.target, "--allow-unverified").code == 0
    [release] = team.wheels()

    # A wheel is built, and waits for its GPU run. A failed run keeps it out, whatever the flags.
    first = team.head
    waiting = team.nightly("--date=20260101", code=3)
    assert (states(waiting), waiting.first["id"]) == (["built"], "no-gpu")
    built = (team.cell / "build.log").stat().st_mtime_ns
    leave_result(team.cell, "failed")
    assert team.nightly("--allow-unverified", code=1).first["id"] == "smoke-failed"
    assert team.nightly("--allow-unverified", "--phase=publish", code=1).first["id"] == "smoke-failed"
    leave_result(team.cell, "partial")
    partial = team.nightly(code=3)
    assert (states(partial), partial.first["id"]) == (["built"], "smoke-partial")
    assert team.nightly("--phase=publish", code=1).first["id"] == "unverified-wheel"
    assert team.nightly("--allow-unverified", "--phase=smoke").ids == []
    assert team.wheels() == {release}
    assert grid((team.index / "index.html").read_text())["2026-01-01"] == {"saxpy": "waiting"}
    leave_result(team.cell, "passed")
    published = team.nightly("--date=20260102")
    assert (states(published), published.report["wheels"][0]["gpu"]) == (["published"], "passed")
    assert (team.cell / "build.log").stat().st_mtime_ns == built
    assert team.install() == f"1.0.1.dev20260101+cu130.g{first[:7]}"

    # Nothing has moved: a runner with no cache, no earlier folder and no engine has nothing to do.
    before = team.offered()
    fresh = {"CUIMG_HOME": str(tmp_path / "empty"), "PATH": str(tmp_path / "empty")}
    assert states(team.nightly("-o", tmp_path / "fresh", env=fresh)) == ["unchanged"]
    assert team.offered() == before

    team.push("saxpy.cu", "__global__ void broken() { no_such_function(); }\n")
    broken = team.nightly("--date=20260103", "--keep=1", "--allow-unverified", code=1)
    assert states(broken) == ["failed"]
    assert "no_such_function" in json.dumps(broken.first)
    assert team.nightly("--phase=publish", code=1).first["id"] == broken.first["id"]
    assert team.offered() == before

    # The mended commit's run is cut, and goes on after midnight under its own date.
    git(team.upstream, "revert", "--no-edit", "HEAD")
    team.push("setup.py", "# mended\n")
    cut_while_compiling(team, "20260104")
    assert team.offered() == before
    resumed = team.nightly("--date=20260105", "--allow-unverified")
    assert team.install() == f"1.0.1.dev20260104+cu130.g{team.head[:7]}"
    assert len(team.wheels()) == 3
    assert team.nightly("--keep=1").report["dropped"] == [published.wheel.name]
    assert team.wheels() == {release, resumed.wheel.name}
    assert len(list(team.index.glob("files/*"))) == 2
    assert (team.home / "recipe.lock").read_bytes() == users_lock

    # The published lock gives the same bytes, after upstream has moved on.
    team.push("setup.py", "# later\n")
    wanted = resumed.report["wheels"][0]["sha256"]
    elsewhere = shutil.copytree(team.home, tmp_path / "elsewhere", ignore=shutil.ignore_patterns("nightly"))
    shutil.copy(team.index / "files" / wanted / f"{resumed.wheel.name}.lock", elsewhere / "recipe.lock")
    assert lab.build(elsewhere, "--locked", "--no-cache", "--no-image").report["wheels"][0]["sha256"] == wanted


def test_a_plan_gives_every_cell_one_commit_or_its_reason(lab, tmp_path):
    team = Team(lab, tmp_path, matrix={"archs": [["9.0"], ["8.0"], ["3.5"]]})
    set_keys(team.home, source={"git": team.upstream.as_uri(), "ref": "v*"})
    git(team.upstream, "tag", "v1.0.0")
    released = team.head
    team.push("setup.py", "# not released\n")
    gone = {"name": "gone", "base": SLIM, "source": {"git": team.upstream.as_uri(), "ref": "gone"}, "archs": ["9.0"]}
    (team.home / "gone.yaml").write_text(json.dumps(gone))

    dry = team.nightly("gone.yaml", "missing.yaml", "--dry-run", code=1)
    assert not (team.home / "nightly").exists()
    plan = team.nightly("gone.yaml", "missing.yaml", "--phase=plan", code=1)
    assert plan.report["cells"] == dry.report["cells"]
    assert states(plan) == ["planned", "failed", "impossible", "failed"]
    assert [plan.report["cells"][number]["cause"] for number in (1, 3)] == ["same-wheel-name", "source-not-found"]
    assert any("missing.yaml" in json.dumps(finding) for finding in plan.report["findings"])
    planned = plan.report["cells"][0]
    assert f"commit: {released}" in (team.home / planned["folder"] / "wheel.lock").read_text().replace('"', "")

    one = f"--cell={planned['cell']}"
    for phase in ("smoke", "publish"):
        assert team.nightly(one, f"--phase={phase}", code=1).first["id"] == "not-built"
    assert team.nightly(one, "--phase=build", "-o", "other", code=1).first["id"] == "not-planned"
    assert team.wheels() == set()
    assert "has a plan but no wheel" in (team.index / "causes.html").read_text()


def test_a_new_plan_follows_an_opt_out_and_spares_the_users_files(lab, tmp_path):
    team = Team(lab, tmp_path)

    def planned_inputs():
        team.nightly("--phase=plan")
        return json.loads((team.cell / "nightly.json").read_text())["inputs"]

    first = planned_inputs()
    (team.cell / "notes.txt").write_text("mine")
    set_keys(team.home, wheel={"pin_torch": False})
    assert planned_inputs() != first
    assert (team.cell / "notes.txt").read_text() == "mine"


def test_an_extension_with_a_source_of_its_own_is_followed(lab, tmp_path):
    other = shutil.copytree(EXAMPLE, tmp_path / "other", ignore=shutil.ignore_patterns("*.lock", "dist"))
    commit(other)
    team = Team(lab, tmp_path, extensions=[{"git": other.as_uri()}])
    assert lab.cuimg(team.home, "lock", "recipe.yaml").code == 0
    team.nightly("--phase=plan")
    (other / "NEWS").write_text("moved")
    moved = commit(other)
    team.nightly("--phase=plan")
    assert moved in (team.cell / "wheel.lock").read_text()


@pytest.mark.long
def test_two_runs_at_once_publish_one_wheel_and_one_image(lab, registry, tmp_path):
    team = Team(lab, tmp_path)
    team.push("saxpy.cu", '#include "stamp.h"\n')
    script = team.upstream / "setup.py"
    stamp = """import uuid\nopen("stamp.h", "w").write(f'const char* stamp = "{uuid.uuid4()}";')\n"""
    script.write_text(stamp + script.read_text())  # no two builds are the same bytes
    team.head = commit(team.upstream)
    images = f"--images=oci://{registry['host']}/public/twice"
    for folder in ("one", "other"):
        home = lab.home_with_no_compiles(tmp_path / f"home-{folder}")
        team.nightly(images, "-o", folder, "--date=20260101", env=home, code=3)
        leave_result(team.home / folder / "saxpy", "passed")
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda folder: team.nightly(images, "-o", folder, "--phase=publish"), ("one", "other")))
    assert sorted(states(run) for run in runs) == [["published"], ["unchanged"]]
    [wheel] = json.loads((team.index / "cuimg-index.json").read_text())["wheels"]
    tags = tags_of(registry, "public/twice/saxpy")
    del tags["unverified-cu130-py3.12"]
    names = ("latest", "latest-cu130-py3.12", f"20260101-g{team.head[:7]}-cu130-py3.12")
    assert tags == dict.fromkeys(names, wheel["nightly"]["image"]["digest"])


@pytest.mark.long
@pytest.mark.parametrize("engine", ["podman", "docker"])
def test_each_engine_pushes_an_image_that_a_failed_gpu_run_keeps_from_latest(lab, registry, docker, tmp_path, engine):
    team = Team(lab, tmp_path)
    flags = [f"--engine={engine}", f"--images=oci://{registry['host']}/public/{engine}", "--date=20260101"]
    team.nightly(*flags, code=3)
    assert team.head[:7] not in lab.run(engine, "images")
    leave_result(team.cell, "failed")
    team.nightly(*flags, "--allow-unverified", code=1)
    assert set(tags_of(registry, f"public/{engine}/saxpy")) == {"unverified-cu130-py3.12"}
    leave_result(team.cell, "passed")
    assert [image["effect"] for image in team.nightly(*flags).report["images"]] == ["added"] * 3
    tags = tags_of(registry, f"public/{engine}/saxpy")
    assert tags["latest"] == tags["unverified-cu130-py3.12"]


@pytest.mark.long
def test_cells_with_one_of_their_wheels_in_common_are_all_published(lab, tmp_path):
    team = Team(lab, tmp_path, extensions=["helper", "."], matrix={"python": ["3.11", "3.12"]})
    (team.upstream / "helper").mkdir()
    team.push("helper/setup.py", "import setuptools\nsetuptools.setup(name='helper', version='1', py_modules=[])\n")
    assert states(team.nightly("--allow-unverified")) == ["published", "published"]
    assert sorted(name.split("-")[2] for name in team.wheels()) == ["cp311", "cp312", "py3"]
    assert states(team.nightly("-o", "fresh")) == ["unchanged", "unchanged"]


def test_bad_usage_is_refused_before_any_work(lab, tmp_path):
    team = Team(lab, tmp_path)
    for flags in (["--date=20260230"], ["--keep=0"], ["--phase=test"], ["--shard=1/2"], ["--dry-run", "--phase=smoke"]):
        assert team.nightly(*flags, code=2).first["id"] == "bad-usage"
    for team.target in ("", "oci://127.0.0.1/demo", "http://127.0.0.1/"):
        assert team.nightly("--keep=2", code=2).first["id"] == "bad-usage"
    assert team.nightly("--images=oci://127.0.0.1:1/team", code=2).first["id"] == "bad-usage"
    team.target = str(team.index)
    for place in ("ghcr.io/team", "oci://", "oci://127.0.0.1:1/team:tag", "oci://127.0.0.1:1/Team"):
        assert team.nightly(f"--images={place}", code=2).first["id"] == "bad-usage"
    assert not (team.home / "nightly").exists()

    team.cell.mkdir(parents=True)
    (team.cell / "mine.txt").write_text("mine")
    assert team.nightly(code=2).first["id"] == "bad-nightly-folder"
    assert os.listdir(team.cell) == ["mine.txt"]


@pytest.mark.long
def test_two_commits_on_one_day_and_a_wheel_that_waited(lab, tmp_path):
    team = Team(lab, tmp_path)
    while team.head < "8":  # pip orders one day's versions by hash, so the later commit gets the lower one
        team.push("setup.py", "# first\n")
    team.nightly("--date=20260101", code=3)
    leave_result(team.cell, "passed")
    while team.head >= "8":
        team.push("setup.py", "# second\n")
    second = team.nightly("--date=20260101", "--allow-unverified")
    assert [wheel["gpu"] for wheel in second.report["wheels"]] == ["passed", "pending"]
    assert team.install() == f"1.0.1.dev20260101+cu130.g{team.head[:7]}"

    # Another recipe for the same commit must wait for the next date.
    set_keys(team.home, archs=[9.0])
    assert team.nightly("--date=20260101", "--allow-unverified", code=1).first["id"] == "already-published"
    team.nightly("--date=20260102", "--allow-unverified")
    assert team.install() == f"1.0.1.dev20260102+cu130.g{team.head[:7]}"


@pytest.mark.long
def test_a_folder_as_the_source_and_an_upload_url(lab, index_tools, tmp_path):
    team = Team(lab, tmp_path)
    (tmp_path / "weights").write_text("not a part of the folder, and yet of the tree that is built")
    set_keys(team.home, source={"path": "."}, downloads=[{"url": (tmp_path / "weights").as_uri(), "to": "weights"}])
    team.index.mkdir()
    options = ["--host", "127.0.0.1", "--disable-fallback", "--authenticate", ".", "--passwords", ".", team.index]
    with serving(index_tools / "pypi-server", "run", *options, "--port") as team.target:
        wheel = team.nightly("--allow-unverified").wheel
        assert (team.index / wheel.name).read_bytes() == wheel.read_bytes()
        shutil.rmtree(team.home / "nightly")
        assert states(team.nightly("--date=20990101")) == ["unchanged"]
        (team.home / "NEWS").write_text("moved")
        assert states(team.nightly("--dry-run")) == ["planned"]
