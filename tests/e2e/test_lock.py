"""`cuimg lock`, against real indexes and registries on loopback."""

import hashlib
import shutil
import zipfile

from lab import EXAMPLE, REPOSITORY, server, set_keys


def add_release(site, version):
    folder = site / "simple/cuimg-test-helper"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"cuimg_test_helper-{version}-py3-none-any.whl", "w") as wheel:
        info = f"cuimg_test_helper-{version}.dist-info"
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: cuimg-test-helper\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    hashes = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in folder.glob("*.whl")}
    links = (f'<a href="{name}#sha256={digest}">{name}</a>' for name, digest in hashes.items())
    (folder / "index.html").write_text("".join(links))
    return hashes


def test_a_pin_stays_until_it_is_updated(lab, tmp_path):
    site = tmp_path / "site/private"
    (first_hash,) = add_release(site, "1.0").values()
    folder = lab.project(EXAMPLE, tmp_path / "project", packages={"pip": ["cuimg-test-helper"]})
    with server("web_server.py", site.parent) as web:
        env = {"PIP_EXTRA_INDEX_URL": f"http://{web['user']}:{web['password']}@127.0.0.1:{web['port']}/private/simple"}

        def lock(*arguments):
            return lab.cuimg(folder, "lock", "recipe.yaml", *arguments, env=env)

        assert lock().code == 0
        text = (folder / "recipe.lock").read_text()
        assert "127.0.0.1" not in text
        assert "://" not in text
        assert web["password"] not in text

        # Wrong bytes are refused and not kept; a 503 and a cut body are overcome.
        wheel = "/private/simple/cuimg-test-helper/cuimg_test_helper-1.0-py3-none-any.whl"
        stored = lab.root / "home/store/sha256" / first_hash
        (site.parent / "faults").write_text(f"{wheel} wrong\n" * 10)
        refused = lab.cuimg(folder, "render", "recipe.yaml", "-o", tmp_path / "context", env=env)
        assert (refused.code, refused.first["id"], stored.exists()) == (1, "hash-mismatch", False)
        (site.parent / "faults").write_text(f"{wheel} 503\n{wheel} cut\n")
        assert lab.cuimg(folder, "render", "recipe.yaml", "-o", tmp_path / "context", env=env).code == 0
        assert hashlib.sha256(stored.read_bytes()).hexdigest() == first_hash

        add_release(site, "2.0")
        set_keys(folder, packages={"pip": ["cuimg-test-helper", "six"]})
        assert {move["name"] for move in lock().report["moved"]} == {"six"}
        moved = lock("--update", "cuimg_test_helper").report["moved"]
        assert {(move["name"], move["from"], move["to"]) for move in moved} == {("cuimg-test-helper", "1.0", "2.0")}
        assert "did you mean 'setuptools'" in lock("--update", "setuptool").first["fix"]


def test_locked_refuses_what_no_longer_fits(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path)
    recipe, script, lock = (folder / name for name in ("recipe.yaml", "setup.py", "recipe.lock"))

    def verdict():
        result = lab.cuimg(
            folder, "build", "recipe.yaml", "--locked", "--engine=docker", env={"DOCKER_HOST": "unix:///"}
        )
        return result.code, result.first["id"]

    recipe.write_text("# a comment\n" + recipe.read_text().replace("[8.0, 9.0+PTX]", "sm_80 9.0+ptx"))
    assert verdict() == (3, "no-engine")  # so the lock was accepted
    for file, old, new in ((recipe, "3.12", "3.11"), (script, "py_modules", "install_requires=['six'], py_modules")):
        text = file.read_text()
        file.write_text(text.replace(old, new))
        assert verdict() == (1, "stale-lock")
        file.write_text(text)
    lock.write_text(lock.read_text()[:-20])
    assert verdict() == (2, "invalid-lock")
    lock.unlink()
    assert verdict() == (1, "stale-lock")


def test_a_lock_of_format_1_stays_valid_and_is_not_rewritten(bare_lab, tmp_path):
    folder = shutil.copytree(REPOSITORY / "recipes", tmp_path / "recipes")
    stored = (folder / "xformers.lock").read_bytes()
    assert b"\nformat: 1\n" in stored
    no_engine = {"DOCKER_HOST": "unix:///"}
    built = bare_lab.cuimg(folder, "build", "xformers.yaml", "--locked", "--engine=docker", env=no_engine)
    assert (built.code, built.first["id"]) == (3, "no-engine")  # so the lock was accepted
    assert bare_lab.cuimg(folder, "lock", "xformers.yaml").code == 0
    assert (folder / "xformers.lock").read_bytes() == stored


def test_packages_are_chosen_to_fit_the_recipes_torch(lab, tmp_path):
    folder = lab.project(EXAMPLE, tmp_path, torch="2.11.0+cu130")
    script = folder / "setup.py"
    script.write_text(
        script.read_text().replace("py_modules", "install_requires=['Torch<2', 'torchvision'], py_modules")
    )
    assert lab.cuimg(folder, "lock", "recipe.yaml").code == 0
    lock = (folder / "recipe.lock").read_text()
    assert "file: torch-2.11.0-" in lock
    assert "file: torchvision-0.26.0-" in lock


def test_locking_reads_no_layer(lab, pushed_base, tmp_path):
    log = lab.root / "registry/registry.log"
    before = len(log.read_text())
    folder = lab.project(EXAMPLE, tmp_path, base=pushed_base)
    assert lab.cuimg(folder, "lock", "recipe.yaml", "--engine=docker", env={"DOCKER_HOST": "unix:///"}).code == 0
    sizes = [int(line.split('" ')[1].split()[1]) for line in log.read_text()[before:].splitlines() if '] "GET ' in line]
    assert sizes
    assert max(sizes) < 100_000
