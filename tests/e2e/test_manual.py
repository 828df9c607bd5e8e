"""The README, the manual and each --help must be true of the program.

Each page is followed from top to bottom, in a copy of the built example. A command runs unless NOT_RUN has a reason,
which is then in its test's id: `tests/run tests/e2e/test_manual.py -v` lists them. Those of SLOW run only in the long
tests. Every cuimg command is parsed by cuimg, every YAML block is loaded as a recipe, and every link has its target.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import dataclass

import pytest
import yaml
from helps import commands, examples, long_flags
from lab import CUIMG, EXAMPLE, REPOSITORY, SLIM

# The first pattern that a command has decides.
NOT_RUN = {
    r"^(sudo |cmd/|tests/)": "installs or tests the checkout",
    r"s3://|oci://|example\.org": "needs a server",
    r"cuimg smoke|--gpus": "needs a GPU",
    r"cuimg slurm": "needs Slurm",
    r"recipes/(?!example)|pypi:|--torch|pip install -v": "needs a real project",
    r"recipe\.yaml .*--cell|--like|\.so\b|their-dist|--phase": "needs other input than the example",
    r"cuimg cache prune": "would empty the store of the tests",
    r"^(mkdir|printf) .*~/\.config": "run as a new user by test_install.py",
    r"^(?!cuimg |source <\(cuimg |buildah |cp |cd |find /shared|pip install .*file://)": "another program",
}
SLOW = r"^buildah |cuimg (reproduce|nightly|render .*-o|cache (ex|im)port|build matrix)|--shard|--engine docker"
SLOW += "|--oci-archive"

# What stands in for the reader's own wheel, GPU run, Python and folders.
STAND_INS = {
    r"(cuimg (publish|nightly) \S+)": r"\1 --allow-unverified",
    r"dist/my_ext-\S+\.whl": "dist/*.whl",
    r"my-ext==1\.0": "saxpy==1.0.0",
    r"pip install (.*file://)": r"pip download --python-version 3.12 \1",
    r"cuimg init \.": "rm recipe.yaml; cuimg init .",
    r"/srv/|/shared/": "$SCRATCH/",
}
NO_SUCH_FLAG = "--no-such-flag"


@dataclass(frozen=True)
class Command:
    line: str
    shown: str = ""  # the output that the page gives, in which "…" is any text

    @property
    def why_not_run(self):
        return next((reason for pattern, reason in NOT_RUN.items() if re.search(pattern, self.line)), None)


def blocks(page, *languages):
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())
    return [(language, block) for language, block in found if language in languages]


def commands_in(page):
    """Each line of a `sh` block, and what follows "$ " in a `console` block."""
    for language, block in blocks(page, "sh", "console"):
        text = re.sub(r" *\\\n *", " ", block)
        pattern = r"(?m)^(.+)()" if language == "sh" else r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)"
        for line, shown in re.findall(pattern, text):
            if command := re.sub(r"(^|\s+)#.*", "", line):
                yield Command(command, shown)


README = REPOSITORY / "README.md"
FILES = [README, *sorted((REPOSITORY / "docs").glob("*.md"))]
PAGES = {page.name: list(commands_in(page)) for page in FILES}
HELPS = {f"{name or 'cuimg'} --help": list(map(Command, examples(name))) for name in ["", *commands()]}
RECIPES = [(page, block) for page in FILES for _, block in blocks(page, "yaml")]


def complaints(line, folder):
    """What cuimg's parser says of each call. A flag that it must refuse keeps it from doing more than parse."""
    subprocess.run(["bash", "-n", "-c", line], check=True)
    for call in re.findall(r"(?:^(?:\w+=\S+ )*(?:build/)?|[|&;(] ?)cuimg ([^|&;>)]*)", line):
        own, dashes, rest = call.partition(" -- ")
        script = f'"$0" --json {own} {NO_SUCH_FLAG}{dashes}{rest}'
        ran = subprocess.run(["bash", "-c", script, CUIMG], cwd=folder, capture_output=True, text=True)
        message = json.loads(ran.stdout)["findings"][0]["message"]
        if message != f"The following argument was not expected: {NO_SUCH_FLAG}":
            yield message


def each_command():
    for page, listed in {**PAGES, **HELPS}.items():
        for command in listed:
            yield pytest.param(command.line, id=f"{page}: {command.line} ({command.why_not_run or 'also run'})")


@pytest.mark.parametrize("line", each_command())
def test_parsed(line, tmp_path):
    assert list(complaints(line, tmp_path)) == []


@pytest.mark.parametrize("line", ["cuimg build x --lock", "cuimg build", "cuimg build x y", "cat | cuimg explian -"])
def test_a_wrong_command_would_be_noticed(line, tmp_path):
    assert list(complaints(line, tmp_path))


@pytest.mark.parametrize("page", FILES, ids=lambda page: page.name)
def test_a_command_in_the_text_has_the_flags_that_it_is_given(page):
    for name, rest in re.findall(r"`cuimg (\w+)([^`]*)`", page.read_text()):
        assert name in commands()
        assert set(re.findall(r" (--[\w-]+)", rest)) <= {*long_flags(name), *long_flags("")}


def lines_not_printed(shown, output):
    """Those that the output lacks, or has in another order. Times and hashes may differ."""

    def steady(text):
        return re.sub(r"\[\d+:\d\d\]|\b[0-9a-f]{8}\b", "#", text).splitlines()

    printed = iter(steady(output))
    patterns = {line: ".*".join(map(re.escape, line.split("…"))) for line in steady(shown) if line != "…"}
    return [line for line, pattern in patterns.items() if not any(re.fullmatch(pattern, other) for other in printed)]


def test_wrong_output_would_be_noticed():
    assert lines_not_printed("[0:01] a …\n…\nb\n", "[2:30] a 1\nx\nb\n") == []
    assert lines_not_printed("b\na\n", "a\nb\n") == ["a"]


def each_page_to_follow():
    for page, listed in {**PAGES, **HELPS}.items():
        to_run = [command for command in listed if not command.why_not_run]
        quick = [command for command in to_run if page in PAGES and not re.search(SLOW, command.line)]
        if quick and page != README.name:
            yield pytest.param(page, quick, id=page)
        if quick != to_run:
            yield pytest.param(page, to_run, id=f"{page}, in full", marks=pytest.mark.long)


@pytest.mark.parametrize(("page", "to_run"), each_page_to_follow())
def test_followed(lab, example, page, to_run, tmp_path, request):
    """The example's wheel is on an index, and has had no GPU run. A YAML block that starts with `# FILE` is saved."""
    folder = shutil.copytree(example.folder, tmp_path / "example", ignore=shutil.ignore_patterns("unpacked"))
    for source, block in RECIPES:
        if source.name == page and (named := re.match(r"# (\w+\.yaml)\n", block)):
            (folder / named[1]).write_text(block.replace("debian12-cuda13.0\n", f"{SLIM}\n"))
    (folder / "ci").mkdir()
    (folder / "ci/get-cuimg.sh").touch()
    (tmp_path / "cache").mkdir()
    if page in HELPS:
        assert lab.cuimg(folder, "publish", "dist", "--to", tmp_path / "wheels", "--allow-unverified").code == 0
    if any("--engine docker" in command.line for command in to_run):
        request.getfixturevalue("docker")
    path = f"{os.path.dirname(CUIMG)}:{lab.env['PATH']}"
    env = {**lab.env, "PATH": path, "BUILDAH_RUNTIME": "runc", "SCRATCH": str(tmp_path)}
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    for command in to_run:
        line = command.line
        for pattern, replacement in STAND_INS.items():
            line = re.sub(pattern, replacement, line)
        ran = subprocess.run(["bash", "-eo", "pipefail", "-c", line], cwd=folder, env=env, text=True, **streams)
        assert ran.returncode == (1 if ": error: " in command.shown else 0), f"{line}\n{ran.stdout}"
        assert lines_not_printed(command.shown, ran.stdout) == [], ran.stdout


def test_the_readme_shows_the_example_and_its_build(example):
    ((_, recipe),) = blocks(README, "yaml")
    assert yaml.safe_load(recipe) == yaml.safe_load((EXAMPLE / "recipe.yaml").read_text())
    stages, _, results = PAGES[README.name][0].shown.partition("wheel  ")
    assert lines_not_printed(stages, example.progress) == []
    assert results.startswith(f"dist/{example.wheel.name} ")


@pytest.mark.parametrize("block", [pytest.param(block, id=page.name) for page, block in RECIPES])
def test_loaded_as_a_recipe(block, tmp_path):
    """A block with only some keys is completed with the required ones."""
    required = {"name": "saxpy", "base": SLIM, "source": "{path: .}", "archs": "[8.0]"}
    if not re.search(r"(?m)^name:", block):
        block += "".join(
            f"{key}: {value}\n" for key, value in required.items() if not re.search(rf"(?m)^{key}:", block)
        )
    (tmp_path / "recipe.yaml").write_text(block)
    for name in ("smoke.py", "fix-arch.patch"):
        (tmp_path / name).touch()
    ran = subprocess.run(
        [CUIMG, "matrix", "recipe.yaml", "--offline", "--json"], cwd=tmp_path, capture_output=True, text=True
    )
    report = json.loads(ran.stdout)
    assert "invalid-recipe" not in [finding["id"] for finding in report["findings"]], report
    assert report["cells"]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", re.sub(r"(?ms)^```.*?^```", "", page.read_text()))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*FILES, REPOSITORY / "CHANGELOG.md"], ids=lambda page: page.name)
def test_each_link_has_its_target(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((file, anchor))
    assert broken == []


@pytest.mark.parametrize("page", FILES, ids=lambda page: page.name)
def test_each_source_path_exists(page):
    paths = re.findall(r"`((?:lib|cmd|builder|tests|recipes|images)/[\w./-]*)[` ]", page.read_text())
    assert [path for path in paths if not (REPOSITORY / path).exists()] == []


def test_the_readme_lists_each_page():
    assert [page.name for page in FILES[1:] if f"(docs/{page.name})" not in README.read_text()] == []
