"""The shared compile cache, with a real S3 server on loopback."""

import socket
import subprocess

import pytest
from lab import EXAMPLE, REPOSITORY
from test_publish import TOKEN, index_tools, s3_endpoint  # noqa: F401


def keys(endpoint):
    secret = {"AWS_ACCESS_KEY_ID": "builder", "AWS_SECRET_ACCESS_KEY": TOKEN}
    return {"AWS_ENDPOINT_URL": endpoint, "no_proxy": "127.0.0.1", **secret}


@pytest.fixture
def bucket_keys(s3_endpoint):  # noqa: F811
    return keys(s3_endpoint)


def test_what_holds_for_a_folder_holds_on_s3(bucket_keys):
    env = {**bucket_keys, "CUIMG_TEST_SHARED_CACHES": "s3://wheels/unit"}
    printed = subprocess.check_output([REPOSITORY / "build/test_sharedcache", "[any]"], env=env, text=True)
    assert "All tests passed" in printed


def test_an_outage_only_warns(lab, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and nobody listens
        env = keys(f"http://127.0.0.1:{closed.getsockname()[1]}")
        result = lab.build(lab.project(EXAMPLE, tmp_path), "--no-image", "--shared-cache=s3://wheels/cache", env=env)
    assert result.ids.count("shared-cache-unavailable") == 1
    assert result.wheel.exists()
    assert TOKEN not in str(result.report) + result.progress
