"""Runs a workflow on this machine as GitHub would: each job on a fresh checkout, with only artifacts and outputs
passed on. It knows the expressions and actions that cuimg's workflows use, and fails on any other."""

import itertools
import json
import re
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import yaml


def evaluate(expression, context):
    if "&&" in expression:
        return all(evaluate(part.strip(), context) for part in expression.split("&&"))
    if expression == "!cancelled()":
        return True
    if match := re.fullmatch(r"(\S+) == '(\w+)'", expression):
        return evaluate(match[1], context) == match[2]
    if match := re.fullmatch(r"fromJSON\((\S+)\)", expression):
        return json.loads(evaluate(match[1], context))
    assert re.fullmatch(r"[\w.]+", expression), expression
    root, *keys = expression.split(".")
    value = context[root]
    for key in keys:
        value = value.get(key, "") if value else ""
    return value


def expand(value, context):
    if isinstance(value, dict):
        return {key: expand(item, context) for key, item in value.items()}
    if not isinstance(value, str):
        return value
    if whole := re.fullmatch(r"\$\{\{ ([^}]*) }}", value):
        return evaluate(whole[1], context)
    return re.sub(r"\$\{\{ (.*?) }}", lambda match: str(evaluate(match[1], context)), value)


@dataclass
class Job:
    """One run of a job: with a matrix there are several."""

    folder: Path
    context: dict
    env: dict
    ok: bool = True
    log: str = ""
    summary: str = ""
    path: list = field(default_factory=list)

    @property
    def workspace(self):
        return self.folder / "work/checkout"

    def run_script(self, script, env):
        files = {
            name: self.folder / name for name in ("GITHUB_ENV", "GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY")
        }
        for file in files.values():
            file.write_text("")
        env = {**self.env, **env, **files, "PATH": ":".join([*self.path, self.env["PATH"]])}
        argv = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        env = {name: str(value) for name, value in env.items()}
        process = subprocess.run(argv, cwd=self.workspace, env=env, capture_output=True, text=True)
        self.log += process.stdout + process.stderr
        self.summary += files["GITHUB_STEP_SUMMARY"].read_text()
        self.path += files["GITHUB_PATH"].read_text().splitlines()
        self.env.update(line.split("=", 1) for line in files["GITHUB_ENV"].read_text().splitlines())
        outputs = dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
        return process.returncode == 0, outputs


class WorkflowRun:
    def __init__(self, repository, root, env, secrets=None, variables=None):
        self.repository = repository
        self.root = root
        self.env = {**env, "GITHUB_SERVER_URL": repository.parent.as_uri(), "GITHUB_REPOSITORY": repository.name}
        self.context = {"secrets": secrets or {}, "vars": variables or {}, "github": {"token": "planted-token"}}
        self.site = root / "site"  # what Pages serves
        self.jobs = {}
        self.results = {}
        for name, job in yaml.safe_load((repository / ".github/workflows/nightly.yml").read_text())["jobs"].items():
            self.run_matrix(name, job)

    def __repr__(self):
        return "\n".join(f"== {name}\n{job.log}" for name, jobs in self.jobs.items() for job in jobs)

    @property
    def outcomes(self):
        return {name: [job.ok for job in jobs] for name, jobs in self.jobs.items()}

    def run_matrix(self, name, job):
        needs = job.get("needs", [])
        needs = {need: self.results[need] for need in ([needs] if isinstance(needs, str) else needs)}
        context = {**self.context, "needs": needs}
        self.results[name] = {}
        if not expand(job.get("if", all(run.ok for need in needs for run in self.jobs.get(need, []))), context):
            return
        matrix = expand(job.get("strategy", {}).get("matrix", {}), context)
        for number, values in enumerate(itertools.product(*matrix.values())):
            folder = self.root / f"{name}-{number}"
            own = {"matrix": dict(zip(matrix, values)), "runner": {"temp": str(folder / "temp")}, "steps": {}}
            env = {**self.env, "RUNNER_TEMP": folder / "temp", **expand(job.get("env", {}), {**context, **own})}
            run = Job(folder, {**context, **own}, env)
            (folder / "temp").mkdir(parents=True)
            for step in job["steps"]:
                self.run_step(step, run)
            self.jobs.setdefault(name, []).append(run)
            self.results[name] = {"outputs": expand(job.get("outputs", {}), run.context)}

    def run_step(self, step, job):
        if not expand(step.get("if", job.ok), job.context):
            return
        step = expand(step, job.context)
        if "run" in step:
            ok, outputs = job.run_script(step["run"], step.get("env", {}))
        else:
            action = re.fullmatch(r"actions/([\w-]+)@v\d+", step["uses"])[1].replace("-", "_")
            ok, outputs = getattr(self, action)(job, step.get("with", {})), {}
        job.context["steps"][step.get("id")] = {"outcome": "success" if ok else "failure", "outputs": outputs}
        job.ok &= ok

    def checkout(self, job, _):
        return subprocess.run(["git", "clone", "--quiet", self.repository, job.workspace]).returncode == 0

    def upload_artifact(self, _, inputs):
        """As on GitHub, files lose their modes, and hidden ones stay behind."""
        source, artifact = Path(inputs["path"]), self.root / "artifacts" / inputs["name"]
        if artifact.exists() and not inputs.get("overwrite"):
            return False
        shutil.rmtree(artifact, ignore_errors=True)
        if source.is_dir():
            shutil.copytree(source, artifact, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns(".*"))
        elif source.exists():
            artifact.mkdir(parents=True)
            shutil.copyfile(source, artifact / source.name)
        return True

    def download_artifact(self, _, inputs):
        found = list((self.root / "artifacts").glob(inputs.get("name") or inputs["pattern"]))
        assert "name" in inputs or inputs["merge-multiple"]
        for artifact in found:
            shutil.copytree(artifact, inputs["path"], dirs_exist_ok=True)
        return bool(found) or "pattern" in inputs

    def upload_pages_artifact(self, job, inputs):
        return self.upload_artifact(job, {"name": "github-pages", **inputs})

    def deploy_pages(self, job, _):
        return self.download_artifact(job, {"name": "github-pages", "path": self.site})
