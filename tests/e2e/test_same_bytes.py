"""One lock gives one wheel and one image."""

import shutil

import pytest
from lab import EXAMPLE, Lab, commit, git, set_keys


def build_elsewhere(lab, first, tmp_path):
    """Builds again as another person would: nothing is shared but the recipe, its source and the lock."""
    other = Lab(tmp_path / "lab")
    try:
        folder = tmp_path / "another földer"
        shutil.copytree(first.folder, folder, ignore=shutil.ignore_patterns("dist"), copy_function=shutil.copy)
        set_keys(folder, jobs=1)
        archive = tmp_path / "inputs.tar"
        assert lab.cuimg(folder, "cache", "export", "recipe.yaml", "-o", archive).code == 0
        assert other.cuimg(folder, "cache", "import", archive).code == 0
        archive.unlink()
        # With no network at all, which --offline must not miss.
        prefix = ["unshare", "--net"]
        env = {"TZ": "Asia/Kathmandu", "LC_ALL": "POSIX", "LANG": "tr_TR.UTF-8"}
        return other.build(folder, "--locked", "--offline", prefix=prefix, env=env, umask=0o077)
    finally:
        other.close()


@pytest.mark.long
def test_the_example_is_the_same_on_an_air_gapped_machine(lab, example, tmp_path):
    again = build_elsewhere(lab, example, tmp_path)
    assert again.report["cache"]["hits"] == 0
    assert again.bytes_made == example.bytes_made


def test_both_engines_give_one_wheel_from_a_registrys_base(lab, docker, pushed_base, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, base=pushed_base)
    results = [lab.build(folder, "--engine", engine) for engine in ("buildah", "docker")]
    assert [result.report["engine"] for result in results] == ["buildah", "docker"]
    assert results[0].bytes_made[0] == results[1].bytes_made[0]
    assert "13.0.2-runtime-debian12" in (folder / "recipe.lock").read_text()
    image = results[1].report["image"]["name"]
    assert "saxpy" in lab.run(
        "docker", "run", "--rm", "--network=none", image, "python", "-c", "import saxpy; print(saxpy)"
    )


def test_reproduce_passes_the_example(lab, example):
    result = lab.cuimg(example.folder, "reproduce", "recipe.yaml", "--against", "dist")
    assert result.code == 0, result
    assert result.report["compared"] == {"wheels": "same", "image": "same"}
    assert result.report["cache"]["hits"] == 0


def test_reproduce_names_the_file_with_random_bytes(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, archs=[9.0])
    with (folder / "saxpy.cu").open("a") as source:
        source.write('extern const unsigned char salt[] = {\n#include "salt.h"\n};\n')
    salt = "import os\nopen('salt.h', 'w').write(str(list(os.urandom(32)))[1:-1])\n"
    (folder / "setup.py").write_text(salt + (folder / "setup.py").read_text())
    result = lab.cuimg(folder, "reproduce", "recipe.yaml")
    assert (result.code, result.first["id"]) == (1, "not-reproducible")
    assert "saxpy.cpython-312-x86_64-linux-gnu.so differs in .rodata" in result.first["message"]
    assert "random" in result.first["message"]


def test_a_lock_holds_while_a_branch_and_its_submodule_move(lab, tmp_path):
    library, upstream = tmp_path / "library", tmp_path / "upstream"
    library.mkdir()
    (library / "scale.h").write_text("extern const int scale = 1;\n")
    old_library = commit(library)
    shutil.copytree(EXAMPLE, upstream, ignore=shutil.ignore_patterns("recipe.*"))
    with (upstream / "saxpy.cu").open("a") as source:
        source.write('#include "library/scale.h"\n')
    script = (upstream / "setup.py").read_text().replace('version="1.0.0"', "use_scm_version=True")
    script = script.replace("setup(\n", 'setup(\n    setup_requires=["setuptools-scm"],\n')
    (upstream / "setup.py").write_text('import os\nassert os.system("git submodule update --init") == 0\n' + script)
    commit(upstream)
    git(upstream, "submodule", "add", "-q", "../library")
    old_upstream = commit(upstream)
    git(upstream, "tag", "-a", "v2.5", "-m", "release")
    folder = lab.project(EXAMPLE, tmp_path / "recipe", archs=[9.0], source={"git": upstream.as_uri(), "ref": "main"})
    first = lab.build(folder)
    assert first.wheel.name.startswith("saxpy-2.5-")

    (library / "scale.h").write_text("extern const int scale = 2;\n")
    new_library = commit(library)
    git(upstream, "submodule", "update", "-q", "--remote")
    new_upstream = commit(upstream)
    shutil.rmtree(lab.root / "home/git")
    assert lab.build(folder, "--locked", "--no-cache").bytes_made == first.bytes_made

    assert lab.cuimg(folder, "lock", "recipe.yaml", "--update", "source").report["moved"] == [
        {"kind": "source", "name": "source", "from": old_upstream, "to": new_upstream},
        {"kind": "submodule", "name": "library", "from": old_library, "to": new_library},
    ]


@pytest.mark.long
def test_docker_assembles_a_base_that_gives_the_same_wheel(lab, docker, example, tmp_path):
    result = lab.build(lab.project(EXAMPLE, tmp_path), "--engine", "docker", "--locked")
    assert result.bytes_made[0] == example.bytes_made[0]
