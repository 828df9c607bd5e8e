"""Each way to install cuimg gives a command that builds the example, with the checkout gone."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from debian import Debian
from helps import printed
from lab import REPOSITORY, SLIM, Result, git
from proxy import PASSWORD, only_way_out

WITH_NO_CHECKOUT = ["unshare", "--mount", "sh", "-ec", 'mount -t tmpfs none "$0"; exec "$@"', REPOSITORY]
USER = "stranger"


def newest_package(pattern):
    return max((REPOSITORY / "packages").glob(pattern), key=os.path.getmtime)


def check_it_builds(lab, example, command, prefix, folder):
    """The example that was installed with it, to the same bytes as the checkout's."""
    lab.project(prefix / "share/cuimg/example", folder)
    argv = [*WITH_NO_CHECKOUT, *command, "build", "recipe.yaml", "--no-cache", "--json"]
    result = Result(subprocess.run(argv, cwd=folder, env=lab.env, capture_output=True, text=True), folder)
    assert result.code == 0, result
    assert result.report["wheels"][0]["sha256"] == example.report["wheels"][0]["sha256"]


def check_it_is_documented(lab, prefix):
    """man and the shells find their files by the prefix alone."""
    env = {**lab.env, "PATH": f"{prefix}/bin:/usr/bin:/bin", "XDG_DATA_DIRS": f"{prefix}/share", "HOME": str(prefix)}

    def run(*argv):
        return subprocess.check_output(argv, env=env, text=True)

    assert run("man", "--where", "cuimg") == f"{prefix}/share/man/man1/cuimg.1\n"
    assert run("fish", "-c", "complete -C 'cuimg bui'").startswith("build\t")
    load = ". /usr/share/bash-completion/bash_completion; _completion_loader cuimg; complete -p cuimg"
    assert "-F _cuimg" in run("bash", "-c", load)
    load = f"fpath+=({prefix}/share/zsh/site-functions); autoload compinit; compinit -u -D; echo $_comps[cuimg]"
    assert run("zsh", "-fc", load) == "_cuimg\n"
    assert (prefix / "share/cuimg/recipe.schema.json").read_text() == printed("schema")
    assert (prefix / "share/doc/cuimg/docs/reference.md").exists()


@pytest.fixture
def installed(bare_lab, tmp_path):
    bare_lab.run("cmake", "--install", REPOSITORY / "build", "--prefix", tmp_path / "prefix")
    return tmp_path / "prefix"


@pytest.fixture
def clone(tmp_path):
    git(tmp_path, "clone", "--quiet", REPOSITORY, "clone")
    return tmp_path / "clone"


@pytest.fixture
def venv(bare_lab, tmp_path):
    bare_lab.run("/usr/bin/python3", "-m", "venv", tmp_path / "venv")
    return tmp_path / "venv"


def test_cmake_installs_the_man_page_completions_and_schema(bare_lab, installed):
    check_it_is_documented(bare_lab, installed)


@pytest.mark.long
def test_cmake_install(lab, example, installed, tmp_path):
    check_it_builds(lab, example, [installed / "bin/cuimg"], installed, tmp_path / "project")


@pytest.mark.long
def test_pip_with_a_git_url(lab, example, clone, venv, tmp_path):
    lab.run(venv / "bin/pip", "install", f"git+file://{clone}")
    shutil.rmtree(clone)
    check_it_is_documented(lab, venv)
    check_it_builds(lab, example, [venv / "bin/cuimg"], venv, tmp_path / "project")


@pytest.mark.long
def test_the_wheel_with_pip_and_uvx(lab, example, venv, tmp_path):
    lab.run(REPOSITORY / "cmd/package", "wheel")
    wheel = shutil.copy(newest_package("cuimg-*-py3-none-manylinux_2_28_x86_64.whl"), tmp_path)
    lab.run(venv / "bin/pip", "install", wheel, "uv")
    assert lab.run(venv / "bin/cuimg", "--version") == printed("--version")
    assert (venv / "bin/cuimg").read_bytes() == newest_package("cuimg-*-linux-x86_64").read_bytes()
    assert "==> libgit2 <==" in (venv / "share/doc/cuimg/notices.txt").read_text()
    check_it_is_documented(lab, venv)

    uvx = [
        "env",
        f"UV_CACHE_DIR={tmp_path}/uv",
        venv / "bin/uvx",
        "--python=/usr/bin/python3",
        "--from",
        wheel,
        "cuimg",
    ]
    check_it_builds(lab, example, uvx, venv, tmp_path / "project")
    # With an empty home it installs its resolvers, for which uv's environment must have pip.
    lab.run(
        "env",
        f"CUIMG_HOME={tmp_path}/home",
        *uvx,
        "lock",
        "recipe.yaml",
        "--update",
        "setuptools",
        cwd=tmp_path / "project",
    )
    assert list(tmp_path.glob("home/tools/*/bin/uv"))


@pytest.fixture(scope="module")
def debian(bare_lab):
    """With the .deb and only what it depends on, and an ordinary user."""
    machine = Debian(bare_lab.root / "debian")
    if not machine.root.exists():
        machine.bootstrap()
    bare_lab.run(REPOSITORY / "cmd/package", "deb")
    package = machine.take(newest_package("cuimg_*.deb"))
    machine.run(f"apt-get update; apt-get install --yes --reinstall --no-install-recommends {package}")
    machine.run(f"id {USER} || useradd --create-home {USER}")
    return machine


def set_up_example():
    """A script that sets a user's storage as the manual says, and goes into a copy of the example."""
    (settings,) = re.findall(r"(?s)```sh\n(mkdir -p ~/.config.*?)```", (REPOSITORY / "docs/install.md").read_text())
    return (
        f"{settings}cp -rT /usr/share/cuimg/example example; cd example; sed -i 's/^base:.*/base: {SLIM}/' recipe.yaml"
    )


@pytest.fixture(scope="module")
def first_build(debian, tmp_path_factory):
    """The user's, from an empty home, with a rootless engine, and with a proxy as the only way out."""
    script = f"{set_up_example()}; cuimg doctor >&2; cuimg build recipe.yaml --json"
    with only_way_out(tmp_path_factory.mktemp("proxy")) as proxy:
        ran = debian.attempt(script, user=USER, prefix=proxy.prefix, **proxy.env)
    result = Result(ran, debian.root / "home" / USER / "example")
    assert result.code == 0, result
    return result, proxy.requests()


@pytest.mark.long
def test_the_deb_has_its_files_in_debians_places(debian):
    files = debian.run("dpkg --listfiles cuimg").splitlines()
    wanted = ["man/man1/cuimg.1.gz", "zsh/vendor-completions/_cuimg", "bash-completion/completions/cuimg"]
    assert {f"/usr/share/{file}" for file in [*wanted, "doc/cuimg/copyright"]} < set(files)


@pytest.mark.long
def test_an_ordinary_user_builds_behind_a_proxy(first_build):
    result, requests = first_build
    assert (result.report["engine"], result.wheel.exists()) == ("buildah", True)
    assert "slow-storage" not in result.ids
    assert len(requests) > 1
    written = [result.folder / "recipe.lock", *filter(Path.is_file, (result.folder / "dist").rglob("*"))]
    assert [file for file in written if PASSWORD.encode() in file.read_bytes()] == []
    assert PASSWORD not in result.progress


@pytest.mark.long
def test_the_users_wheel_is_that_of_root(lab, first_build, tmp_path):
    """The image is not, as Debian 12's rootless Buildah leaves the overlay's attributes in its layers."""
    result, _ = first_build
    folder = shutil.copytree(result.folder, tmp_path / "example", ignore=shutil.ignore_patterns("dist"))
    assert lab.build(folder, "--locked").wheel.read_bytes() == result.wheel.read_bytes()


@pytest.mark.long
def test_two_users_get_one_wheel_and_one_image(debian, first_build):
    result, _ = first_build
    lock = debian.take(result.folder / "recipe.lock")
    debian.run(f"id second || useradd --create-home second; chmod a+r {lock}")
    script = f"umask 077; {set_up_example()}; cp {lock} .; cuimg build recipe.yaml --locked --json"
    assert Result(debian.attempt(script, user="second"), None).bytes_made == result.bytes_made


@pytest.mark.long
def test_the_user_can_use_the_cache_and_the_shell_and_owns_all_that_is_left(debian, first_build):
    def run(script):
        return debian.run(f"cd example; {script}", user=USER)

    edited = json.loads(run("echo >>setup.py; cuimg build recipe.yaml --offline --no-image --json"))
    assert (edited["cache"]["hits"], edited["cache"]["misses"]) == (1, 0)
    assert "saxpy.cu" in run("cuimg shell recipe.yaml --offline -- ls")
    assert run(f"cuimg doctor -q >&2; find . ~/.cache/cuimg ! -user {USER}") == ""


@pytest.mark.long
def test_a_user_with_debians_default_storage_is_warned(debian):
    debian.run("id hasty || useradd --create-home hasty")
    assert "slow-storage" in Result(debian.attempt("cuimg doctor --offline --json", user="hasty"), None).ids


@pytest.mark.long
def test_a_user_with_no_subordinate_ids_is_told_so(debian):
    debian.run("id lacking || useradd --create-home --system lacking")
    result = Result(debian.attempt("cuimg doctor --offline --json", user="lacking"), None)
    assert result.code == 3, result
    assert "usermod --add-subuids" in result.first["fix"]


@pytest.fixture(scope="module")
def on_debian13(bare_lab):
    """Runs a script in a checkout on a bare Debian 13, as an ordinary user who may use sudo."""
    machine = Debian(bare_lab.root / "debian13")
    if not machine.root.exists():
        machine.bootstrap("trixie")
    machine.run(f"apt-get update; apt-get install --yes sudo; id {USER} || useradd --create-home {USER}")
    (machine.root / "etc/sudoers.d" / USER).write_text(f"{USER} ALL=(ALL:ALL) NOPASSWD: ALL\n")
    machine.take_checkout(REPOSITORY, USER)
    return lambda script: machine.run(f"cd cuimg; {script}", user=USER)


@pytest.mark.long
def test_the_quickstart_on_debian13(on_debian13):
    report = json.loads(on_debian13("cmd/quickstart >&2; cat dist/report.json"))
    assert (report["engine"], report["smoke"]["imported"]) == ("buildah", ["saxpy"])
    assert report["wheels"][0]["archs"] == ["8.0", "9.0+PTX"]


@pytest.mark.long
def test_the_packages_of_debian13(on_debian13):
    on_debian13("rm -rf packages; cmd/package; sudo apt-get install --yes --reinstall ./packages/cuimg_*.deb")
    on_debian13("python3 -m venv --clear ~/venv; ~/venv/bin/pip install packages/*-manylinux_2_28_x86_64.whl")
    for program in ("/usr/bin/cuimg", "packages/cuimg-*-linux-x86_64", "~/venv/bin/cuimg"):
        assert on_debian13(f"{program} --version") == printed("--version")
        assert json.loads(on_debian13(f"{program} check recipes/example/recipe.yaml --json"))["findings"] == []


@pytest.mark.long
def test_the_tests_on_debian13(on_debian13):
    """Their set-up, one real build, and the unit tests."""
    assert "1 passed" in on_debian13("tests/run tests/e2e/test_build.py::test_the_example_fills_its_output_folder")
    assert "100% tests passed" in on_debian13("ctest --test-dir build --output-on-failure")
