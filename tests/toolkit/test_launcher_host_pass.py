"""The host pass is cached apart from the device code that its object holds."""

import pytest
from launched import Build

SOURCE = """#include <cstdio>
template <class T> __global__ void fill(T* out) {{ out[threadIdx.x] = {device}; }}
__device__ int twice(int x) {{ return x * {device}; }}
__global__ void plain(int* out) {{ *out = twice(*out); }}
void launch(float* out) {{ fill<<<1, {host}>>>(out); }}
{more}
"""
RAW_STRING = 'const char* text() { return R"(\n#if 0\n%d\n#endif\n)"; }'


def ran_host_compiler(build: Build, flags: str, device: int = 1, host: int = 1, more: str = "") -> bool:
    """Compiles, and holds the object to that of nvcc alone."""
    build.write("a.cu", SOURCE.format(device=device, host=host, more=more))
    arguments = ["-c", "a.cu", *flags.split()]
    build.compile_directly(*arguments)
    plain = build.take("a.o")
    build.compile(*arguments)
    assert build.take("a.o") == plain
    return "gcc" in build.steps_run()


@pytest.mark.parametrize("flags", ["-O3 -Xcompiler=-fPIC", "-rdc=true"])
def test_an_edit_of_a_kernel_compiles_no_host_code(build: Build, flags: str) -> None:
    build.config["archs"], flags = [{"target": "80"}], f"{flags} -arch=compute_80 -code=sm_80"
    assert ran_host_compiler(build, flags)
    assert not ran_host_compiler(build, flags, device=23456)
    assert [event["cached"] for event in build.events("done")] == [False]
    assert ran_host_compiler(build, flags, device=23456, host=2)


def test_an_added_arch_compiles_no_host_code(build: Build) -> None:
    for archs, is_first in ((("80", "90"), True), (("80", "86", "90"), False)):
        build.config["archs"] = [{"target": arch} for arch in archs]
        flags = " ".join(f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in archs)
        assert ran_host_compiler(build, flags) == is_first


def test_a_string_that_looks_like_device_code_counts(build: Build) -> None:
    build.config["archs"] = [{"target": "80"}]
    for number in (1, 2):
        assert ran_host_compiler(build, "-gencode=arch=compute_80,code=sm_80", more=RAW_STRING % number)


@pytest.mark.parametrize(("flags", "shortcuts"), [("-g", True), ("", False)])
def test_the_plain_step_runs_with_debugging_information_or_no_shortcuts(
    build: Build, flags: str, shortcuts: bool
) -> None:
    build.config.update(archs=[{"target": "80"}], shortcuts=shortcuts)
    assert ran_host_compiler(build, f"{flags} -gencode=arch=compute_80,code=sm_80")
    assert "as" not in build.steps_run()


def test_an_error_of_the_assembler_is_shown(build: Build) -> None:
    build.write("a.cu", 'void f() { asm("no_such_instruction"); }\n')
    assert "no_such_instruction" in build.compile("-c", "a.cu", fails=True)
