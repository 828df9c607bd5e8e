"""The library that asks for huge pages for a compiler's own heap."""

import subprocess
from pathlib import Path

import pytest

from builder.compile.environment import build_huge_pages

PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
int main(int argc, char** argv) {
  if (mmap(0, atol(argv[1]) << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) == MAP_FAILED) return 1;
  if (mmap(0, 4096, PROT_READ, MAP_PRIVATE, -1, 0) != MAP_FAILED) return 2;
  FILE* maps = fopen("/proc/self/smaps", "r");
  for (int byte; (byte = getc(maps)) != EOF;) putchar(byte);
}
"""


@pytest.mark.skipif(not Path("/sys/kernel/mm/transparent_hugepage").exists(), reason="the kernel has no huge pages")
def test_a_large_heap_is_marked_for_huge_pages(tmp_path):
    build_huge_pages(tmp_path / "huge.so")
    subprocess.run(["gcc", "-xc", "-", "-o", tmp_path / "maps"], input=PROGRAM, text=True, check=True)

    def marked(mebibytes, **env):
        return subprocess.check_output([tmp_path / "maps", mebibytes], env=env, text=True).split().count("hg")

    preload = {"LD_PRELOAD": tmp_path / "huge.so"}
    assert (marked("300"), marked("8", **preload), marked("300", **preload)) == (0, 0, 1)
