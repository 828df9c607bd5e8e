"""The report names the GPU code that the build did not compile, and libraries that the wheel holds twice."""

import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest
from lab import EXAMPLE, PROJECTS, set_keys

SETUP = 'from setuptools import setup\nsetup(name="demo", version="1", packages=["demo"], package_data={"": ["*"]})\n'
PIC = "-std=c++11 -Xcompiler=-fPIC"
RUNTIME = "-L$CUDA_HOME/lib64 -lcudart_static"
USUAL = f"""
nvcc {PIC} -c a.cu && g++ -shared -s a.o {RUNTIME} -o demo/plain.so
patchelf --set-rpath '$ORIGIN/x' demo/plain.so
nvcc {PIC} -dc b.cu -o b.o && nvcc {PIC} -dlink b.o -o link.o && g++ -shared b.o link.o {RUNTIME} -o demo/rdc.so
"""
RARE = f"""
nvcc {PIC} -shared -rdc=true a.cu launches.cu -o demo/together.so
nvcc {PIC} -shared -v c.cu -o demo/verbose.so
nvcc {PIC} -shared --keep -rdc=true -DKEPT c.cu -o demo/kept.so
nvcc {PIC} -arch=sm_90 -x cu -c - -o piped.o <d.cu && g++ -shared piped.o {RUNTIME} -o demo/piped.so
nvcc {PIC} -lib d.cu -o demo/libd.a
nvcc -fatbin -odir demo a.cu; nvcc -cubin -odir demo b.cu; nvcc -ptx c.cu -o demo/c.ptx
"""
LAUNCHES = "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n"


def project(lab, folder, commands):
    lab.project(EXAMPLE, folder, archs=[9.0], smoke={}, build=f"{commands}\npython -m build -wnx")
    (folder / "setup.py").write_text(SETUP)
    (folder / "demo").mkdir()
    (folder / "demo/__init__.py").write_text("")
    (folder / "launches.cu").write_text(LAUNCHES)
    for name in ("a", "b", "c", "d", "old"):
        (folder / f"{name}.cu").write_text(f"__global__ void fill_{name}(int* out) {{ *out = 1; }}\n")
    return folder


def compile_elsewhere(folder, *arguments):
    nvcc = Path(os.environ["CUIMG_TEST_CUDA"], "bin/nvcc")
    subprocess.run([nvcc, *PIC.split(), "-arch=sm_90", "old.cu", *arguments], cwd=folder, check=True)


def named(result):
    finding = next(finding for finding in result.report["findings"] if finding["id"] == "prebuilt-gpu-code")
    return finding["severity"], [finding["message"].rpartition(" code in ")[2], *finding.get("evidence", [])]


def test_only_what_came_prebuilt_is_named(lab, tmp_path):
    links = f"nvcc {PIC} -shared a.o vendor.o -o demo/mixed.so"
    folder = project(lab, tmp_path, USUAL + links)
    compile_elsewhere(folder, "-c", "-o", "vendor.o")
    compile_elsewhere(folder, "-fatbin", "-o", "demo/vendor.fatbin")
    set_keys(
        folder, source={"path": ".", "include": ["vendor.o", "demo/vendor.fatbin"]}, packages={"pip": ["patchelf"]}
    )
    expected = ("warning", ["demo/mixed.so (1 of its 2 fatbins)", "demo/vendor.fatbin"])
    assert named(lab.build(folder, "--no-image", "--no-cache")) == expected
    recalled = lab.build(folder, "--no-image")
    assert "Nothing has changed" in recalled.progress
    assert named(recalled) == expected
    (folder / "demo/__init__.py").write_text("edited = True\n")
    cached = lab.build(folder, "--no-image")
    assert (cached.report["cache"]["misses"], named(cached)) == (0, expected)


@pytest.mark.long
def test_every_way_to_compile_counts(lab, tmp_path):
    folder = project(lab, tmp_path, RARE)
    expected = ("warning", ["demo/together.so (1 of its 4 fatbins)"])  # a launch from a kernel links libcudadevrt.a
    assert named(lab.build(folder, "--no-image")) == expected
    (folder / "demo/__init__.py").write_text("edited = True\n")
    cached = lab.build(folder, "--no-image")
    assert (named(cached), cached.report["cache"]["hits"] > 0) == (expected, True)


@pytest.mark.long
def test_a_prebuilt_object_is_seen_through_a_device_link(lab, tmp_path):
    folder = project(lab, tmp_path, f"nvcc {PIC} -shared -rdc=true a.cu -L. -lvendor -o demo/a.so")
    (folder / "old.cu").write_text("__device__ int value() { return 7; }\n")
    (folder / "a.cu").write_text("__device__ int value();\n__global__ void fill(int* out) { *out = value(); }\n")
    compile_elsewhere(folder, "-lib", "-rdc=true", "-o", "libvendor.a")
    set_keys(folder, source={"path": ".", "include": ["libvendor.a"]})
    assert named(lab.build(folder, "--no-image")) == ("warning", ["demo/a.so (1 of its 3 fatbins)"])


@pytest.mark.long
def test_a_wheel_of_which_nothing_was_compiled_fails(lab, tmp_path):
    folder = project(lab, tmp_path, f"g++ -shared vendor.o {RUNTIME} -o demo/old.so")
    compile_elsewhere(folder, "-c", "-o", "vendor.o")
    set_keys(folder, source={"path": ".", "include": ["vendor.o"]})
    result = lab.cuimg(folder, "build", "recipe.yaml", "--no-image")
    assert (result.code, result.first["id"]) == (1, "prebuilt-gpu-code")
    assert result.first["message"].endswith("demo/old.so")
    set_keys(folder, ignore=["prebuilt-gpu-code"])
    assert lab.build(folder, "--no-image").ids == []


TWICE = """
add_library(x SHARED x.cpp)
set_target_properties(x PROPERTIES VERSION 0.1 SOVERSION 0)
target_link_libraries(cmake_native PRIVATE x -Wl,--no-as-needed)
set_target_properties(cmake_native PROPERTIES INSTALL_RPATH $ORIGIN/own/lib)
install(TARGETS x DESTINATION lib)
install(TARGETS x DESTINATION own/lib)
"""


@pytest.mark.long
def test_the_fix_for_copies_of_a_library_works(lab, tmp_path):
    folder = lab.project(PROJECTS / "cmake_native", tmp_path, archs=[9.0])
    (folder / "x.cpp").write_text("char table[1 << 20] = {1};\n")
    with (folder / "CMakeLists.txt").open("a") as script:
        script.write(TWICE)
    finding = lab.build(folder, "--no-image").first
    assert (finding["id"], "6 copies" in finding["message"]) == ("duplicate-library", True)
    flag, excluded = re.search(r"(-D\S+) to CMAKE_ARGS.*'(.*)'", finding["fix"]).groups()
    set_keys(folder, env={"CMAKE_ARGS": flag, "SKBUILD_WHEEL_EXCLUDE": excluded})
    result = lab.build(folder, "--no-image")
    assert "duplicate-library" not in result.ids
    assert [name for name in zipfile.ZipFile(result.wheel).namelist() if "libx" in name] == ["own/lib/libx.so"]
