"""Requirements that were never published as wheels."""

import io
import re
import tarfile
import zipfile

from lab import EXAMPLE, set_keys


def add_sdist(index, name, version, requires="", first_line=""):
    """As old setuptools made them, with the requirements in egg-info only. Its setup.py fails outside a container."""
    module = name.replace("-", "_")
    files = {
        "PKG-INFO": f"Metadata-Version: 1.0\nName: {name}\nVersion: {version}\n",
        f"{module}.egg-info/requires.txt": f"{requires}\n[test]\ncuimg-absent\n",
        f"{module}.py": f"VERSION = '{version}'\n",
        "setup.py": f"{first_line}\nimport os, setuptools\nassert os.path.exists('/run/wheels/pins.txt')\n"
        f"setuptools.setup(name='{name}', version='{version}', py_modules=['{module}'])\n",
    }
    index.mkdir(exist_ok=True)
    with tarfile.open(index / f"{name}-{version}.tar.gz", "w:gz") as archive:
        for path, text in files.items():
            entry = tarfile.TarInfo(f"{name}-{version}/{path}")
            entry.size = len(text)
            archive.addfile(entry, io.BytesIO(text.encode()))


def test_they_are_locked_unrun_and_built_in_the_container(lab, tmp_path):
    index = tmp_path / "index"
    add_sdist(index, "cuimg-outer", "1.0", "cuimg-inner\nsix>=1.16")
    add_sdist(index, "cuimg-inner", "1.0")
    add_sdist(index, "cuimg-inner", "2.0", "six<1.16")  # the newer one does not fit
    folder = lab.project(EXAMPLE, tmp_path / "project", name="sdists", packages={"pip": ["cuimg-outer"]})
    set_keys(folder, smoke={"import": ["saxpy", "cuimg_outer", "cuimg_inner", "six"]})
    (folder / "setup.py").write_text("import cuimg_inner\n" + (folder / "setup.py").read_text())
    lab.build(folder, env={"PIP_FIND_LINKS": str(index)})
    lock = (folder / "recipe.lock").read_text()
    assert "cuimg-inner-1.0.tar.gz" in lock
    assert "cuimg-inner-2.0" not in lock


def test_one_that_does_not_build_is_named_and_its_own_wheel_takes_its_place(lab, tmp_path):
    index = tmp_path / "index"
    add_sdist(index, "cuimg-native", "1.0", first_line="import subprocess; subprocess.run(['cmake'])")
    folder = lab.project(EXAMPLE, tmp_path / "project", name="native", packages={"pip": ["cuimg-native"]})
    links = {"PIP_FIND_LINKS": str(index)}
    result = lab.cuimg(folder, "build", "recipe.yaml", env=links)
    assert (result.code, result.first["id"]) == (1, "sdist-requirement")
    assert re.search("cuimg-native 1.0 .* cmake", result.first["message"])

    with zipfile.ZipFile(index / "cuimg_native-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "cuimg_native-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: cuimg-native\nVersion: 1.0\n"
        )
    assert lab.cuimg(folder, "lock", "recipe.yaml", "--update", "cuimg-native", env=links).code == 0
    assert "cuimg-native-1.0.tar.gz" not in (folder / "recipe.lock").read_text()


def test_a_release_with_wheels_for_other_pythons_is_not_compiled(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, packages={"pip": ["numpy==1.23.5"]})
    result = lab.cuimg(folder, "lock", "recipe.yaml")
    assert (result.code, result.first["id"]) == (1, "unresolvable")
    assert "numpy" in " ".join(result.first["evidence"])
