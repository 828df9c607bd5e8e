"""The glibc that a wheel is for."""

import re
import subprocess
import sys
import zipfile

import pytest
from lab import EXAMPLE, REPOSITORY, set_keys
from wheels import extension

pytestmark = pytest.mark.ci

# With Debian 12's own libraries, each line of `answer` would need a symbol that RHEL 8 lacks.
USES_MUCH = r"""
#include <dlfcn.h>
#include <sys/stat.h>
#include <charconv>
#include <cmath>
#include <condition_variable>
#include <filesystem>
#include <memory>
#include <sstream>
#include <thread>
#include <vector>
extern "C" const char* answer(int two) {
  std::stringstream out;
  out << std::pow(two, 0.5 * two * two) << ' ' << std::vector<long>(two).size() << ' ' << *std::make_shared<int>(two);
  struct stat status;
  out << ' ' << stat("/", &status) << ' ' << (dlsym(RTLD_DEFAULT, "malloc") != nullptr);
  try { std::filesystem::file_size("/no/such"); }
  catch (const std::system_error& error) { out << ' ' << error.code().value(); }
  char digits[16];
  out << ' ' << std::string(digits, std::to_chars(digits, digits + 16, two / 8.0).ptr);
  std::mutex mutex;
  std::condition_variable thrown;
  std::exception_ptr error;
  std::unique_lock held{mutex};
  std::thread other{[&] {
    std::lock_guard own{mutex};
    try { std::string{}.at(two); } catch (...) { error = std::current_exception(); }
    thrown.notify_one();
  }};
  thrown.wait(held, [&] { return error != nullptr; });
  other.join();
  try { std::rethrow_exception(error); } catch (const std::out_of_range&) { out << " caught"; }
  int threads = 0;
#pragma omp parallel num_threads(two) reduction(+ : threads)
  ++threads;
  out << ' ' << threads;
  static std::string kept;
  return (kept = out.str()).c_str();
}
"""
FLAGS = '"-std=c++17", "-Xcompiler=-fopenmp"'
ASK = """import ctypes, os, sys, blas_dot._C as module
answer = ctypes.CDLL(module.__file__).answer
answer.restype = ctypes.c_char_p
print(os.confstr("CS_GNU_LIBC_VERSION"), "|", answer(2).decode())"""


@pytest.fixture(scope="module")
def on_rhel_8(lab, tmp_path_factory):
    """Runs Python with a wheel on glibc 2.28 and the libstdc++ of GCC 8, from conda-forge."""
    root = tmp_path_factory.mktemp("rhel8")
    (root / "list").write_text("python=3.12\nsysroot_linux-64=2.28\n")
    (root / "list-8").write_text("libstdcxx-ng=8\nlibgcc-ng=8\n")
    env = {**lab.env, "PYTHONPATH": str(next(lab.root.glob("home/tools/*/rattler")).parent), "HOME": str(root)}
    channel = f"{env.get('CONDA_CHANNEL_ALIAS', '').rstrip('/')}/conda-forge".lstrip("/")
    for listed, prefix in (("list", "python"), ("list-8", "gcc-8")):
        fetch = [sys.executable, "-B", REPOSITORY / "builder", "fetch.conda", channel, root / listed, root / prefix]
        subprocess.run(fetch, env=env, check=True)
    glibc = next(root.glob("python/*/sysroot/lib64"))
    loader = [glibc / "ld-2.28.so", "--inhibit-cache", "--inhibit-rpath", "", "--library-path"]
    path = f"{glibc}:{root}/gcc-8/lib:{root}/python/lib"

    def run(wheel, code):
        with zipfile.ZipFile(wheel) as archive:
            archive.extractall(wheel.parent / "site")
        argv = [*loader, path, root / "python/bin/python3.12", "-c", code]
        return subprocess.run(argv, cwd=wheel.parent / "site", env={}, capture_output=True, text=True)

    return run


def glibc_of(wheel):
    """The oldest that its name promises."""
    return min(int(minor) for minor in re.findall(r"manylinux_2_(\d+)", wheel.name))


def test_the_wheel_runs_on_glibc_2_28_unless_the_recipe_keeps_the_bases(lab, on_rhel_8, tmp_path):
    folder = extension(lab, tmp_path, code=USES_MUCH, link=FLAGS)
    wheel = lab.build(folder, "--no-image").wheel
    assert glibc_of(wheel) <= 28
    ran = on_rhel_8(wheel, ASK)
    assert ran.stdout == "glibc 2.28 | 4 2 2 0 1 2 0.25 caught 2\n", ran.stderr

    set_keys(folder, glibc="base")
    wheel = lab.build(folder, "--no-image", "-o", "base").wheel
    assert glibc_of(wheel) >= 34
    assert "not found (required by" in on_rhel_8(wheel, ASK).stderr


def test_a_function_that_only_the_base_has_raises_the_tag(lab, tmp_path):
    code = 'extern "C" int close_range(unsigned, unsigned, int);\nint use() { return close_range(9, 9, 0); }'
    result = lab.build(extension(lab, tmp_path, code=code), "--no-image")
    assert (glibc_of(result.wheel), result.ids) == (36, ["glibc-too-old"])
    assert "close_range" in result.first["message"]


@pytest.mark.parametrize(
    ("package", "header", "flag", "is_old"),
    [("libglm-dev", "glm/fwd.hpp", "", True), ("libffi-dev", "ffi.h", '"-lffi"', False)],
)
def test_only_a_distributions_library_takes_its_glibc(lab, package, header, flag, is_old, tmp_path):
    folder = extension(lab, tmp_path, code=f"#include <{header}>", link=flag, packages={"system": [package]})
    assert (glibc_of(lab.build(folder, "--no-image").wheel) <= 28) == is_old


def test_a_registrys_image_builds_for_2_28_on_request(lab, pushed_base, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, base=pushed_base, glibc=2.28)
    assert glibc_of(lab.build(folder, "--no-image").wheel) <= 28


def test_a_lock_with_no_sysroot_stays_until_it_is_updated(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path)
    lock = folder / "recipe.lock"
    assert lab.cuimg(folder, "lock", "recipe.yaml").code == 0
    with_sysroot = lock.read_text()
    lock.write_text(re.sub(r"(?m)^ +sysroot\b.*:.*\n(    .*\n)*", "", with_sysroot))
    assert glibc_of(lab.build(folder, "--no-image", "--locked").wheel) == 34
    assert lab.cuimg(folder, "lock", "recipe.yaml", "--update", "sysroot").code == 0
    assert lock.read_text() == with_sysroot
