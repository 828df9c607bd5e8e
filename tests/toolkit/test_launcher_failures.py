"""What a compile that fails tells its user."""

import re

from launched import Build


def test_an_error_is_shown_once(build: Build) -> None:
    build.write("a.cu", "__global__ void k() { nonsense(); }\n")
    assert build.compile("-c", "a.cu", fails=True).count('"nonsense" is undefined') == 1
    assert not (build.source / "a.o").exists()


def test_a_step_that_cannot_fit_is_named(build: Build) -> None:
    build.config["memory"] = 35 << 20
    assert re.search(r"out of memory: \S+.* for a.cu needs at least \d+ MiB", build.compile("-c", "a.cu", fails=True))
