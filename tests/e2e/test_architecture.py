"""The folders of lib/ must depend on each other as docs/architecture.md says, and the manual know their findings."""

import re

import graphlib
import pytest
from lab import REPOSITORY

FOLDERS = {folder.name: folder for folder in sorted((REPOSITORY / "lib").iterdir())}


def links(name):
    """The folders that its CMake target names."""
    arguments = re.search(r"cuimg_library\(([^)]*)", (FOLDERS[name] / "CMakeLists.txt").read_text())[1]
    return set(re.findall(r"cuimg_(\w+)", arguments))


def reaches(name):
    """Links are public, so a folder also has those of the folders that it names."""
    reached, waiting = set(), links(name)
    while waiting:
        reached |= waiting
        waiting = set().union(*map(links, waiting)) - reached
    return reached


def includes(name):
    code = "".join(file.read_text() for file in FOLDERS[name].glob("*.[ch]pp"))
    return set(re.findall(r'(?m)^#include "(\w+)/', code)) - {name}


def rows_of_the_table():
    section = (REPOSITORY / "docs/architecture.md").read_text().partition("## Folders")[2].partition("\n## ")[0]
    return [re.findall(r"`(\w+)`", names) for names in re.findall(r"(?m)^\| (`.*?) \|", section)]


def test_no_folders_depend_on_each_other():
    graphlib.TopologicalSorter({name: links(name) | includes(name) for name in FOLDERS}).prepare()


@pytest.mark.parametrize("name", FOLDERS)
def test_a_folder_links_what_it_includes(name):
    embeds_its_own = "cuimg_embed(" in (FOLDERS[name] / "CMakeLists.txt").read_text()  # and needs only data.hpp's type
    assert includes(name) - reaches(name) <= ({"data"} if embeds_its_own else set())


def test_the_table_has_each_folder_once_and_none_above_what_it_needs():
    rows = rows_of_the_table()
    assert sorted(name for row in rows for name in row) == list(FOLDERS)
    so_far = set()
    for row in rows:
        so_far.update(row)
        assert {name: later for name in row if (later := (links(name) | includes(name)) - so_far)} == {}


def test_each_id_that_the_code_names_is_in_the_manual():
    code = "".join(file.read_text() for top in ("lib", "cmd") for file in (REPOSITORY / top).rglob("*.[ch]pp"))
    named = set(re.findall(r'(?:ExitCode::\w+,\s+|\.id = )"([a-z-]+)"', code))
    assert "bad-usage" in named
    assert named - set(re.findall(r"(?m)^\| `([a-z-]+)`", (REPOSITORY / "docs/findings.md").read_text())) == set()
