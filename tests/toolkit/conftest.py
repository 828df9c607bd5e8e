import shutil
import subprocess
from pathlib import Path

import pytest
from launched import Build
from toolkits import DEFAULT, OTHERS, REPOSITORY, toolkit_home


@pytest.fixture(scope="session", params=[DEFAULT, *(pytest.param(name, marks=pytest.mark.long) for name in OTHERS)])
def cuda_version(request: pytest.FixtureRequest) -> str:
    return str(request.param)


@pytest.fixture(scope="session")
def launched_nvcc(cuda_version: str, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A toolkit made of links, with the launcher installed over its own copy of nvcc."""
    home = toolkit_home(cuda_version)
    nvcc = tmp_path_factory.mktemp("toolkit") / "bin/nvcc"
    nvcc.parent.mkdir()
    shutil.copy(home / "bin/nvcc", nvcc)
    for entry in [*home.iterdir(), *(home / "bin").iterdir()]:
        if not (link := nvcc.parents[1] / entry.relative_to(home)).exists():
            link.symlink_to(entry)
    subprocess.run([REPOSITORY / "build/cuimg-launcher", "install", nvcc], check=True)
    assert f"release {cuda_version}," in subprocess.check_output([nvcc, "--version"], text=True)
    return nvcc


@pytest.fixture
def build(tmp_path: Path, launched_nvcc: Path) -> Build:
    return Build(tmp_path, launched_nvcc)
