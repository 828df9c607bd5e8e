"""A failed build's fix, pasted into the recipe, gives a wheel."""

import re

from lab import EXAMPLE


def test_a_host_file_that_includes_libcudacxx(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, archs=["8.0"])
    (folder / "host.cpp").write_text("#include <cuda/std/utility>\n")
    compile_it = 'subprocess.run("c++ -std=c++17 -I$CUDA_HOME/include -c host.cpp", shell=True, check=True)\n'
    (folder / "setup.py").write_text("import subprocess\n" + compile_it + (folder / "setup.py").read_text())
    failed = lab.cuimg(folder, "build", "recipe.yaml", "--no-image")
    assert (failed.code, failed.first["id"]) == (1, "missing-header")
    assert failed.first["fix"].startswith("CUDA 13 keeps it")

    (snippet,) = re.findall(r"`(\w+: [^`]+)`", failed.first["fix"])
    with (folder / "recipe.yaml").open("a") as recipe:
        recipe.write(snippet + "\n")
    assert lab.build(folder, "--no-image").wheel.exists()
