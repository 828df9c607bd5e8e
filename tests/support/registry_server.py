"""Runs Debian's docker-registry on loopback, with token authentication.

It prints {"port": ..., "user": ..., "password": ..., "pid": ...} when it is ready, and runs until SIGTERM or the end of
its parent. The user may push and pull everything; anyone may pull below public/. The password is also an identity
token.
"""

from __future__ import annotations

import argparse
import base64
import json
import re
import ssl
import subprocess
import time
from http.server import ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from loopback import PASSWORD, USER, Handler, announce_and_wait, make_certificate, start

SERVICE = "cuimg-tests"


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def signed_token(access: list[dict[str, object]], certificate: Path, key: Path) -> str:
    chain = [base64.b64encode(ssl.PEM_cert_to_DER_cert(certificate.read_text())).decode()]
    header = {"typ": "JWT", "alg": "RS256", "x5c": chain}
    claims = {"iss": SERVICE, "aud": SERVICE, "exp": int(time.time()) + 3600, "access": access}
    message = ".".join(encode(json.dumps(part).encode()) for part in (header, claims))
    signature = subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", str(key)], input=message.encode())
    return f"{message}.{encode(signature)}"


def start_token_server(certificate: Path, key: Path) -> int:
    class Tokens(Handler):
        def do_GET(self) -> None:
            login = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
            self.grant(parse_qs(urlsplit(self.path).query), self.headers.get("Authorization"), login, "token")

        def do_POST(self) -> None:
            form = parse_qs(self.read_body().decode())
            self.grant(form, form.get("refresh_token", form.get("password", [""]))[0], PASSWORD, "access_token")

        def grant(self, request: dict[str, list[str]], given: str | None, expected: str, field: str) -> None:
            if given not in (None, expected):
                return self.reply(401)
            access: list[dict[str, object]] = []
            for scope in " ".join(request.get("scope", [])).split():
                kind, name, actions = scope.split(":")
                if given or name.startswith("public/"):
                    access.append({"type": kind, "name": name, "actions": actions.split(",") if given else ["pull"]})
            self.reply(200, json.dumps({field: signed_token(access, certificate, key)}).encode())

    return start(ThreadingHTTPServer(("127.0.0.1", 0), Tokens))


def wait_for_port(registry: subprocess.Popen[bytes], log: Path) -> int:
    while registry.poll() is None:
        if listening := re.search(r"listening on 127\.0\.0\.1:(\d+)", log.read_text()):
            return int(listening[1])
        time.sleep(0.02)
    raise SystemExit(log.read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the images, the keys and registry.log")
    folder: Path = parser.parse_args().folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    certificate, key = make_certificate(folder)
    token_port = start_token_server(certificate, key)
    realm = f"http://127.0.0.1:{token_port}/token"
    settings = {
        "version": "0.1",
        "storage": {"filesystem": {"rootdirectory": str(folder / "images")}, "delete": {"enabled": True}},
        "http": {"addr": "127.0.0.1:0"},
        "auth": {"token": {"realm": realm, "service": SERVICE, "issuer": SERVICE, "rootcertbundle": str(certificate)}},
    }
    config, log = folder / "config.yml", folder / "registry.log"
    config.write_text(json.dumps(settings))
    with log.open("wb") as stream:
        # An empty environment, since the registry takes every REGISTRY_* variable for a setting.
        registry = subprocess.Popen(["docker-registry", "serve", str(config)], stdout=stream, stderr=stream, env={})
    try:
        announce_and_wait(wait_for_port(registry, log), token_port=token_port)
    finally:
        registry.kill()
        registry.wait()


if __name__ == "__main__":
    main()
