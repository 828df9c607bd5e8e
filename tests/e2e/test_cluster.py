"""`cuimg slurm` on a real Slurm, and the workflow of `cuimg workflow` under actionlint and run step by step.

Neither has a GPU, so every smoke job exits 3, and nothing may pass for verified.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from actions import WorkflowRun
from lab import CUIMG, EXAMPLE, REPOSITORY, Lab, commit, git, set_keys
from servers import BARE, TOKEN, tags_of
from slurm import one_node_slurm

HOSTILE = 'it\'s $(touch planted) `touch planted` "#SBATCH" @tag@: *'
MATRIX = {"python": ["3.11", "3.12"]}


def write_workflow(lab, repository, *arguments):
    (repository / "get-cuimg.sh").write_text(f'echo {shlex.quote(str(Path(CUIMG).parent))} >>"$GITHUB_PATH"\n')
    result = lab.cuimg(repository, "workflow", *arguments, "--setup", "get-cuimg.sh")
    assert result.code == 0, result
    commit(repository)


def two_recipes(lab, folder, **keys):
    """The example in a folder with a hostile name, and a recipe whose build fails."""
    lab.project(EXAMPLE, folder / HOSTILE, **keys)
    lab.project(EXAMPLE, folder / "broken", name="broken", build="exit 1")
    return f"{HOSTILE}/recipe.yaml", "broken/recipe.yaml"


def catalog(index):
    return json.loads((index / "cuimg-index.json").read_text())["wheels"]


def pip_installs(index_url, python, folder):
    """The names of the files that pip installs for that Python."""
    pip = [sys.executable, "-m", "pip", "--isolated", "install", "--no-deps", "--no-cache-dir", "--pre", "saxpy"]
    subprocess.run([*pip, "--index-url", index_url, "--python-version", python, "-t", folder], env=BARE, check=True)
    return {path.name for path in folder.iterdir()}


@pytest.fixture(scope="module")
def actionlint():
    folder = REPOSITORY / "build/actionlint"
    if not (folder / "bin/actionlint").exists():
        tools = ["--target", folder / "tools", "-r", REPOSITORY / "lib/inputs/packages/data/tools.txt"]
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *tools], check=True)
        install = [sys.executable, REPOSITORY / "tests/unit/release/cluster/install_actionlint.py", folder]
        subprocess.run(install, env={**os.environ, "PYTHONPATH": folder / "tools"}, check=True)
    return folder / "bin/actionlint"


@pytest.fixture(scope="module")
def slurm():
    with one_node_slurm() as cluster:
        yield cluster


@pytest.mark.parametrize(
    "arguments",
    [
        ["--to=pages://gh-pages", "--gpu-runner=self-hosted,linux"],
        ["--to=s3://bucket/wheels", "--gpu-runner=self-hosted", "--shards=3", "--shared-cache=s3://bucket/cache"],
        ["--to=pages://gh-pages", "--images=oci://ghcr.io/team", "--gpu-runner=self-hosted"],
        ["--to=/srv/wheels", "--images=oci://registry.example.org:5000/team", "--allow-unverified"],
        ["--to=https://pypi.example.org/", "--allow-unverified", "--schedule=0 */6 * * MON-FRI"],
        [f"--to=/srv/{HOSTILE}", "--allow-unverified", "--keep=3", "--cell=python=3.12", "--engine=podman"],
    ],
)
def test_actionlint_accepts_the_workflow(actionlint, tmp_path, arguments):
    assert shutil.which("shellcheck"), "without it, actionlint skips the scripts"
    lab = Lab(tmp_path / "lab")
    repository = lab.project(EXAMPLE, tmp_path / "repository", matrix=MATRIX)
    write_workflow(lab, repository, "recipe.yaml", *arguments)
    quoted_on_purpose = ["-ignore", "SC2016"] if HOSTILE in arguments[0] else []
    subprocess.run([actionlint, *quoted_on_purpose], cwd=repository, check=True)


def test_a_workflow_publishes_to_pages_and_then_rests(lab, tmp_path):
    repository = tmp_path / "repository"
    good, broken = two_recipes(lab, repository)
    write_workflow(lab, repository, good, broken, "--to=pages://gh-pages", "--gpu-runner=gpu", "--allow-unverified")

    night = WorkflowRun(repository, tmp_path / "first", lab.env)
    assert night.outcomes == {"plan": [True], "build": [True, False], "smoke": [False, False], "publish": [False]}
    assert "::error title=" in night.jobs["build"][1].log
    assert "| saxpy |  | published |" in night.jobs["publish"][0].summary
    assert [wheel["gpu"] for wheel in catalog(night.site)] == ["pending"]
    assert "saxpy.cpython-312-x86_64-linux-gnu.so" in pip_installs(
        (night.site / "simple").as_uri(), "3.12", tmp_path / "installed"
    )
    assert json.loads(git(repository, "show", "gh-pages:cuimg-index.json"))["wheels"] == catalog(night.site)
    assert not list(tmp_path.rglob("planted"))

    write_workflow(lab, repository, good, "--to=pages://gh-pages", "--allow-unverified")
    rest = WorkflowRun(repository, tmp_path / "second", lab.env)
    assert rest.outcomes == {"plan": [True], "publish": [True]}
    assert catalog(rest.site) == catalog(night.site)


def test_a_workflow_overwrites_no_other_branch(tmp_path):
    lab = Lab(tmp_path / "lab")
    repository = lab.project(EXAMPLE, tmp_path / "repository")
    write_workflow(lab, repository, "recipe.yaml", "--to=pages://main", "--allow-unverified")
    night = WorkflowRun(repository, tmp_path / "night", lab.env)
    assert night.outcomes == {"plan": [False]}
    assert "would be overwritten" in night.jobs["plan"][0].log


@pytest.mark.long
def test_a_second_night_adds_to_pages(lab, tmp_path):
    repository = lab.project(EXAMPLE, tmp_path / "repository")
    for number, python in enumerate(MATRIX["python"], 1):
        set_keys(repository, python=python)
        write_workflow(lab, repository, "recipe.yaml", "--to=pages://wheels/nightly", "--allow-unverified")
        night = WorkflowRun(repository, tmp_path / python, lab.env)
        assert night.outcomes == {"plan": [True], "build": [True], "publish": [True]}
        assert len(catalog(night.site)) == number
    assert git(repository, "rev-list", "--count", "wheels/nightly") == "1"


@pytest.mark.long
def test_a_workflow_with_shards_publishes_to_s3_and_a_registry(lab, s3_endpoint, registry, tmp_path):
    repository = lab.project(EXAMPLE, tmp_path / "repository", matrix=MATRIX)
    places = [
        "--to=s3://wheels/nightly",
        "--shared-cache=s3://wheels/cache",
        f"--images=oci://{registry['host']}/public/ci",
    ]
    write_workflow(lab, repository, "recipe.yaml", *places, "--shards=2", "--cell=python=3.11", "--allow-unverified")
    secrets = {"AWS_ACCESS_KEY_ID": "builder", "AWS_SECRET_ACCESS_KEY": TOKEN}
    secrets |= {"REGISTRY_USER": registry["user"], "REGISTRY_PASSWORD": registry["password"]}
    env = {**lab.env, "no_proxy": "127.0.0.1," + lab.env.get("no_proxy", "")}
    env |= {"DOCKER_CONFIG": tmp_path, "REGISTRY_AUTH_FILE": tmp_path / "config.json"}  # nobody is logged in
    (tmp_path / "config.json").write_text("{}")
    night = WorkflowRun(repository, tmp_path / "night", env, secrets, {"AWS_ENDPOINT_URL": s3_endpoint})
    assert night.outcomes == {"plan": [True], "shard": [True, True], "build": [True], "publish": [True]}
    assert "shared-cache-" not in repr(night)
    assert TOKEN not in repr(night)
    dated, unverified = sorted(tags_of(registry, "public/ci/saxpy"))
    assert (dated[8:], unverified) == (f"-g{dated[10:17]}-cu130-py3.11", "unverified-cu130-py3.11")
    installed = pip_installs(s3_endpoint + "wheels/nightly/simple/", "3.11", tmp_path / "installed")
    assert "saxpy.cpython-311-x86_64-linux-gnu.so" in installed


@pytest.mark.long
def test_a_matrix_runs_through_slurm(lab, slurm, tmp_path):
    index = tmp_path / f"index {HOSTILE}"
    night = ["slurm", *two_recipes(lab, tmp_path, matrix=MATRIX), "--to", index, "-o", f"night {HOSTILE}"]
    night += ["--cpu-partition=cpu", "--gpu-partition=gpu", "--cpu-option=time=30"]
    submitted = lab.cuimg(tmp_path, *night, env=slurm.env)
    assert submitted.code == 0, submitted
    assert lab.cuimg(tmp_path, *night, env=slurm.env).ids == ["slurm-busy"]
    slurm.wait()
    assert {job["phase"]: slurm.ends(job["id"]) for job in submitted.report["jobs"]} == {
        "build": [("cpu", "COMPLETED", 0), ("cpu", "COMPLETED", 0), ("cpu", "FAILED", 1)],
        "smoke": [("gpu", "FAILED", 3), ("gpu", "FAILED", 3), ("gpu", "CANCELLED", 0)],
        "publish": [("cpu", "FAILED", 1)],
    }
    scripts = Path(submitted.report["script"]).parent
    assert "unverified-wheel" in (scripts / "publish.log").read_text()
    assert catalog(index) == []

    assert lab.cuimg(tmp_path, *night, "--allow-unverified", env=slurm.env).code == 0
    slurm.wait()
    assert [wheel["gpu"] for wheel in catalog(index)] == ["pending", "pending"]
    for python in MATRIX["python"]:
        installed = pip_installs((index / "simple").as_uri(), python, tmp_path / python)
        assert f"saxpy.cpython-{python.replace('.', '')}-x86_64-linux-gnu.so" in installed
    assert not list(tmp_path.rglob("planted"))


@pytest.mark.long
def test_shards_run_through_slurm_and_the_next_night_rests(lab, slurm, tmp_path):
    project = lab.project(EXAMPLE, tmp_path / "project")
    night = ["slurm", project / "recipe.yaml", "--to=index", "--allow-unverified", "--shards=2", "--shared-cache=cache"]
    jobs = lab.cuimg(tmp_path, *night, env=slurm.env).report["jobs"]
    slurm.wait()
    assert [job["phase"] for job in jobs] == ["shard", "shard", "build", "publish"]
    assert all(slurm.ends(job["id"]) == [("cpu", "COMPLETED", 0)] for job in jobs)
    assert len(catalog(tmp_path / "index")) == 1
    assert list((tmp_path / "cache/v1/entries").iterdir())
    assert lab.cuimg(tmp_path, *night, env=slurm.env).report["jobs"] == []


@pytest.mark.long
def test_a_refused_job_cancels_the_others(lab, slurm, tmp_path):
    project = lab.project(EXAMPLE, tmp_path / "project")
    night = ["slurm", project / "recipe.yaml", "--to=index", "--cpu-option=hold", f"--gpu-partition={HOSTILE}"]
    result = lab.cuimg(tmp_path, *night, env=slurm.env)
    assert result.first["id"] == "slurm-refused"
    assert "invalid partition" in str(result.first).lower()
    assert slurm.ask("squeue", "--noheader") == ""


def test_scripts_can_be_written_without_slurm(lab, tmp_path):
    project = lab.project(EXAMPLE, tmp_path / "project")
    night = ["slurm", project / "recipe.yaml", "--to=index", "--gpu-partition=gpu", "--shards=2", "--shared-cache=c"]
    assert lab.cuimg(tmp_path, *night, env={"PATH": str(tmp_path)}).ids == ["no-slurm"]
    result = lab.cuimg(tmp_path, *night, "--no-submit")
    assert (result.code, result.report["jobs"]) == (0, [])
    subprocess.run(["shellcheck", *Path(result.report["script"]).parent.glob("*.sh")], check=True)
