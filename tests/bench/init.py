#!/usr/bin/env python3
"""Takes projects from PyPI through `cuimg init` and `cuimg build --no-image`, with no edit between the two.

It prints a row of a table for each project, and then how many gave an audited wheel.
"""

import argparse
import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def listed_projects() -> dict[str, list[str]]:
    """The arguments of `init`, by project."""
    lines = Path(__file__).with_name("init_projects.txt").read_text().splitlines()
    return {line.partition("==")[0]: f"pypi:{line}".split() for line in lines if line and not line.startswith("#")}


def attempt(program: Path, source_and_flags: list[str], folder: Path) -> dict[str, Any]:
    """The report of the first command that fails, else the build's."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with (folder / "progress.log").open("w") as log:
        for command in (["init", *source_and_flags, "--archs", "9.0"], ["build", "recipe.yaml", "--no-image"]):
            done = subprocess.run([program, *command, "--json"], cwd=folder, stdout=subprocess.PIPE, stderr=log)
            report: dict[str, Any] = json.loads(done.stdout)
            if not report["ok"]:
                break
    return report


def outcome(report: dict[str, Any]) -> str:
    if report["ok"]:
        return Path(report["wheels"][0]["path"]).name
    return "`{id}`: {message}".format(**report["findings"][0])


def main() -> None:
    projects = listed_projects()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="projects of init_projects.txt (default: all)")
    parser.add_argument("--program", type=Path, default=ROOT / "build/cuimg")
    parser.add_argument("--output", type=Path, default=ROOT / "build/init-trial", help="for recipes, logs and wheels")
    options = parser.parse_args()
    names = options.names or list(projects)
    if unknown := set(names) - set(projects):
        parser.error(f"init_projects.txt lacks {', '.join(sorted(unknown))}")

    built = 0
    print("| project | result |\n|---|---|")
    for name in names:
        report = attempt(options.program.resolve(), projects[name], options.output / name)
        built += report["ok"]
        print(f"| {name} | {outcome(report)} |", flush=True)
    print(f"\n{built} of {len(names)} gave an audited wheel.")


if __name__ == "__main__":
    main()
