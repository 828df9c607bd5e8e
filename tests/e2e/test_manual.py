"""The commands of the README, of the manual and of each --help.

Every one is parsed, and cuimg's by cuimg. Each is also run by a long test, unless NOT_RUN has a reason, which is
then in the test's id: `tests/run tests/e2e/test_manual.py -v` lists them.
"""

import json
import os
import re
import shutil
import subprocess

import pytest
from helps import commands, examples
from lab import CUIMG, REPOSITORY

# The first pattern that a command has decides.
NOT_RUN = {
    r"^(sudo |cmd/|tests/|cmake |uvx? |pipx? install \S*(git\+|packages/))": "installs or tests the checkout",
    r"s3://|oci://|example\.org|\$WHEEL_URL|pages://": "needs a server",
    r"cuimg smoke|--gpus": "needs a GPU",
    r"cuimg slurm": "needs Slurm",
    r"recipes/(?!example)|pypi:|--torch|pip install -v": "needs a real project",
    r"--cell|--like|\.so\b|their-dist|--update source|--phase": "needs other input than the example",
    r"cuimg cache prune": "would empty the store of the tests",
    r"^(?!cuimg |source <\(cuimg |buildah |cp |cd |find /shared|pip install .*file://)": "another program",
}
NO_SUCH_FLAG = "--no-such-flag"


def commands_in(page):
    """All of a `sh` block, and what follows "$ " in others."""
    for language, block in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text()):
        lines = re.sub(r" *\\\n *", " ", block)
        for line in lines.splitlines() if language == "sh" else re.findall(r"(?m)^\$ (.*)", lines):
            if command := re.sub(r"(^|\s+)#.*", "", line):
                yield command


FILES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
PAGES = {
    **{page.name: list(commands_in(page)) for page in FILES},
    **{f"{command or 'cuimg'} --help": examples(command) for command in ["", *commands()]},
}


def why_not_run(command):
    return next((reason for pattern, reason in NOT_RUN.items() if re.search(pattern, command)), None)


def is_run(command):
    return why_not_run(command) is None


def complaints(command, folder):
    """What cuimg's parser says of each call. A flag that it must refuse keeps it from doing more than parse."""
    subprocess.run(["bash", "-n", "-c", command], check=True)
    for call in re.findall(r"(?:^(?:\w+=\S+ )*(?:build/)?|[|&;(] ?)cuimg ([^|&;>)]*)", command):
        own, dashes, rest = call.partition(" -- ")
        script = f'"$0" --json {own} {NO_SUCH_FLAG}{dashes}{rest}'
        ran = subprocess.run(["bash", "-c", script, CUIMG], cwd=folder, capture_output=True, text=True)
        message = json.loads(ran.stdout)["findings"][0]["message"]
        if message != f"The following argument was not expected: {NO_SUCH_FLAG}":
            yield message


def each_command():
    for page, listed in PAGES.items():
        for command in listed:
            yield pytest.param(command, id=f"{page}: {command} ({why_not_run(command) or 'also run'})")


def each_page_to_run():
    for page, listed in PAGES.items():
        if to_run := list(filter(is_run, listed)):
            yield pytest.param(to_run, id=page)


@pytest.mark.parametrize("command", each_command())
def test_parsed(command, tmp_path):
    assert list(complaints(command, tmp_path)) == []


@pytest.mark.parametrize("command", ["cuimg build x --lock", "cuimg build", "cuimg build x y", "cat | cuimg explian -"])
def test_a_wrong_command_would_be_noticed(command, tmp_path):
    assert list(complaints(command, tmp_path))


@pytest.mark.long
@pytest.mark.parametrize("to_run", each_page_to_run())
def test_run(lab, example, to_run, tmp_path, request):
    """In a copy of the built example, whose wheel is on an index and has had no GPU run.

    A page that names a shared cache finds one that a build has filled, and one that names Docker a daemon.
    """
    folder = shutil.copytree(example.folder, tmp_path / "example", ignore=shutil.ignore_patterns("unpacked"))
    assert lab.cuimg(folder, "publish", "dist", "--to", tmp_path / "wheels", "--allow-unverified").code == 0
    script = "\n".join(to_run)
    if "/shared/cache" in script:
        lab.build(folder, "--no-cache", "--shared-cache", tmp_path / "cache")
    if "--engine docker" in script:
        request.getfixturevalue("docker")
    stand_ins = {
        r"(cuimg (publish|nightly) \S+)": r"\1 --allow-unverified",
        r"(\S*/)?(my_ext|demo)-\S+\.whl": lambda name: ("dist/" if "audit" in name.string else "") + example.wheel.name,
        r"my-ext(==1\.0)?": "saxpy==1.0.0",
        r"pip install (.*)/cu130-torch2.11/": r"pip download --python-version 3.12 \1/cu130/",
        r"cuimg init \.": "rm recipe.yaml; cuimg init .",
        r"/srv/|/shared/": f"{tmp_path}/",
    }
    for pattern, replacement in stand_ins.items():
        script = "\n".join(re.sub(pattern, replacement, line) for line in script.splitlines())
    env = {**lab.env, "PATH": f"{os.path.dirname(CUIMG)}:{lab.env['PATH']}", "BUILDAH_RUNTIME": "runc"}
    argv = ["bash", "-exo", "pipefail", "-c", script]
    ran = subprocess.run(argv, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


@pytest.mark.long
def test_the_readme_shows_what_a_build_prints(example):
    shown = re.findall(r"(?m)^\[\d+:\d\d\] (.*)", FILES[0].read_text())
    printed = iter(re.findall(r"(?m)^\[\d+:\d\d\] (.*)", example.progress))
    assert shown
    assert [stage for stage in shown if stage not in printed] == []


@pytest.mark.parametrize("page", FILES, ids=lambda page: page.name)
def test_each_link_has_its_target(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    assert page == FILES[0] or f"(docs/{page.name})" in FILES[0].read_text()
