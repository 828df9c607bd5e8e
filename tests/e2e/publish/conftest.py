"""The kinds of static index, and installers to read them."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pytest
from indexes import Installer, Target
from servers import bucket_keys


@pytest.fixture
def installed(index_tools: Path, tmp_path: Path) -> Installer:
    return Installer(index_tools, tmp_path / "site")


@pytest.fixture
def folder(tmp_path: Path) -> Target:
    return Target(str(tmp_path / "my index"), (tmp_path / "my index").as_uri() + "/", {"TMPDIR": str(tmp_path)})


@pytest.fixture
def bucket(s3_endpoint: str, tmp_path: Path) -> Target:
    return Target(f"s3://wheels/{tmp_path.name}", f"{s3_endpoint}wheels/{tmp_path.name}/", bucket_keys(s3_endpoint))


@pytest.fixture(params=["folder", "bucket"])
def static(request: pytest.FixtureRequest) -> Any:
    return request.getfixturevalue(request.param)
