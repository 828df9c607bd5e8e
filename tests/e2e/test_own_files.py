"""No command replaces a file of the user's, and nothing of an earlier build or of their logins reaches a wheel."""

import json
import zipfile

import pytest
from lab import EXAMPLE, commit, git

NIGHT = ["recipe.yaml", "--to=index", "--allow-unverified"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("smoke/check.py", ["build", "recipe.yaml", "-o", "."]),
        ("Dockerfile", ["build", "recipe.yaml", "-o", "."]),
        ("report.json", ["build", "recipe.yaml", "-o", "."]),
        ("dist/py3.12/build.log", ["build", "matrix.yaml"]),
        ("out/source/notes", ["render", "recipe.yaml", "-o", "out"]),
        ("backup.tar", ["cache", "export", "recipe.yaml", "-o", "backup.tar"]),
        ("nightly/_slurm/build.sh", ["slurm", *NIGHT, "--no-submit"]),
        ("ci.yml", ["workflow", *NIGHT, "--setup=smoke.py", "-o", "ci.yml"]),
        ("home/tmp/draft", ["build", "recipe.yaml"]),
        ("home/git/project/README", ["cache", "prune"]),
        ("home/logs/today", ["cache", "import", "recipe.yaml"]),
        ("home/store/x", ["nightly", *NIGHT]),
    ],
)
def test_a_file_of_the_user_is_refused_before_any_work(bare_lab, tmp_path, name, command):
    bare_lab.project(EXAMPLE, tmp_path)
    matrix = (tmp_path / "recipe.yaml").read_text() + "matrix: {python: [3.11, 3.12]}\n"
    write(tmp_path, {"matrix.yaml": matrix, name: '{"ok": true, "findings": ["mine"]}'})
    before = contents(tmp_path)
    result = bare_lab.cuimg(tmp_path, *command, env={"CUIMG_HOME": str(tmp_path / "home")})
    assert (result.code, result.ids) == (2, ["file-exists"]), result
    assert (tmp_path / name).is_relative_to(tmp_path / result.first["file"])
    assert contents(tmp_path) == before


def test_another_tools_lock_is_not_replaced(bare_lab, tmp_path):
    bare_lab.project(EXAMPLE, tmp_path)
    write(tmp_path, {"recipe.lock": 'version = 1\n\n[[package]]\nname = "mine"\n'})
    before = contents(tmp_path)
    assert bare_lab.cuimg(tmp_path, "lock", "recipe.yaml", "--update").ids == ["invalid-lock"]
    assert contents(tmp_path) == before


def test_a_prune_leaves_the_files_of_others(bare_lab, tmp_path):
    env = {"CUIMG_HOME": str(tmp_path)}
    assert bare_lab.cuimg(tmp_path, "cache", "prune", env=env).ids == []
    write(tmp_path, dict.fromkeys(["tmp/draft", "git/project/README", "store/sha256/notes", "photos/1"], "mine"))
    before = contents(tmp_path)
    own = ["tmp/cuimg-Ab12Cd/x", "store/sha256/" + "a" * 64, "logs/saxpy-lock.log", "engine/buildah-cache/x"]
    write(tmp_path, dict.fromkeys(own, "own"))
    assert bare_lab.cuimg(tmp_path, "cache", "prune", env=env).ids == ["not-pruned"] * 3
    assert contents(tmp_path) == before


SETUP = """
import subprocess
from setuptools import Extension, setup
subprocess.run(["make", "kit/libtable.so"], check=True)
setup(name="kit", packages=["kit"], package_data={"kit": ["*", ".*"]}, ext_modules=[Extension("kit._C", ["ext.c"])])
"""
PROJECT = {
    "setup.py": SETUP,
    "pyproject.toml": '[build-system]\nrequires = ["setuptools", "setuptools-scm"]\n'
    '[tool.setuptools_scm]\nroot = ".."\n',
    "Makefile": "kit/libtable.so: table.cu\n\tnvcc -arch=native --shared -Xcompiler=-fPIC $< -o $@\n",
    "table.cu": "__global__ void fill(int* x) { *x = 1; }\n",
    "ext.c": '#include <Python.h>\nstatic PyModuleDef d = {PyModuleDef_HEAD_INIT, "_C"};\n'
    "PyMODINIT_FUNC PyInit__C(void) { return PyModule_Create(&d); }\n",
    "kit/__init__.py": "fresh = True\n",
    "kit/libtable.so": "stale",
}


def test_a_used_checkout_gives_the_wheel_of_its_source(lab, tmp_path):
    project = lab.project(EXAMPLE, tmp_path / "python", smoke={"import": ["kit._C"]})
    write(project, PROJECT)
    git(tmp_path, "init", "-q")
    (tmp_path / ".git/info/exclude").write_text("recipe.*\n")
    commit(tmp_path)
    git(tmp_path, "tag", "v2.5.0")
    old = "build/lib.linux-x86_64-cpython-312/kit/"
    write(project, {old + name: "stale" for name in ("__init__.py", "gone.py", "_C.cpython-312-x86_64-linux-gnu.so")})
    write(project, {"kit/.env": "TOKEN=s3cret"})

    refused = lab.cuimg(project, "build", "recipe.yaml", "-o", ".")
    assert (refused.code, refused.first["id"]) == (1, "version-not-in-source"), refused
    fix = refused.first["fix"].split("`")[1]
    recipe = project / "recipe.yaml"
    recipe.write_text(recipe.read_text().replace("source:\n  path: .", fix))

    built = lab.build(project, "-o", ".", "--no-image")
    assert built.wheel.name.startswith("kit-2.5.0-")
    assert {"build-output-left-out", "credentials-left-out"} <= set(built.ids)
    with zipfile.ZipFile(built.wheel) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist() if name.startswith("kit/") and name[-1] != "/"}
    assert {name: content[:5] for name, content in files.items()} == {
        "kit/__init__.py": b"fresh",
        "kit/libtable.so": b"\x7fELF\x02",
        "kit/_C.cpython-312-x86_64-linux-gnu.so": b"\x7fELF\x02",
    }
    assert "s3cret" not in json.dumps(built.report) + (project / "build.log").read_text()

    # The outputs among the sources are no change to them.
    assert "Nothing has changed" in lab.build(project, "-o", ".", "--no-image").progress
