"""What the program's own --help says."""

import functools
import re
import subprocess

from lab import CUIMG


def printed(*arguments):
    return subprocess.check_output([CUIMG, *arguments], text=True)


@functools.lru_cache(maxsize=None)
def help_of(command):
    """The program's own, for an empty name."""
    return printed(*command.split(), "--help")


def commands():
    return re.findall(r"(?m)^  (\w+) ", help_of("").partition("Subcommands:")[2].partition("Examples:")[0])


def long_flags(command):
    return re.findall(r"(?m)^  (?:-\w,)?(--[\w-]+)", help_of(command))


def examples(command):
    return [line.strip() for line in help_of(command).partition("\nExamples:\n")[2].splitlines() if line]
