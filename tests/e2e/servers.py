"""Servers that tests run on loopback."""

from __future__ import annotations

import json
import os
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path
from typing import Any

# None of the host's indexes, proxies or keys.
BARE = {"PATH": os.environ["PATH"], "PIP_CONFIG_FILE": os.devnull, "UV_NO_CONFIG": "1"}
TOKEN = "planted/s3cret@+"
fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(*argv: str | Path) -> Iterator[str]:
    """Runs a server whose last argument is a free port, and gives its URL."""
    port = free_port()
    with subprocess.Popen([*argv, str(port)], env=BARE) as server:
        try:
            while True:
                assert server.poll() is None
                with socket.socket() as client:
                    if client.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/"
        finally:
            server.kill()


@contextmanager
def serving_in_thread(handler: Any) -> Iterator[Any]:
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def tags_of(registry: dict[str, Any], repository: str) -> dict[str, str]:
    """The digests by tag, of a repository below public/."""
    token = json.load(fetch(f"http://127.0.0.1:{registry['token_port']}/token?scope=repository:{repository}:pull"))
    types = "application/vnd.oci.image.manifest.v1+json, application/vnd.docker.distribution.manifest.v2+json"

    def get(path: str) -> Any:
        headers = {"Authorization": f"Bearer {token['token']}", "Accept": types}
        return fetch(urllib.request.Request(f"http://{registry['host']}/v2/{repository}/{path}", headers=headers))

    return {
        tag: get(f"manifests/{tag}").headers["Docker-Content-Digest"] for tag in json.load(get("tags/list"))["tags"]
    }


def bucket_keys(endpoint: str) -> dict[str, str]:
    no_profile = {"AWS_CONFIG_FILE": os.devnull, "AWS_SHARED_CREDENTIALS_FILE": os.devnull}
    return {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "builder", "AWS_SECRET_ACCESS_KEY": TOKEN, **no_profile}
