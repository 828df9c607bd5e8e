"""A root that has glibc 2.28 with RHEL 8's settings and locale, and a Python, both from conda-forge. It has no more."""

import contextlib
import os
import re
import shutil
import socket
import socketserver
import subprocess
import threading
from pathlib import Path

from debian import HOST_VARIABLES
from lab import Result

from tests.toolkit.toolkits import conda_install

BUNDLE = "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem"
ENTER = """cd "$0"; mount --bind "$1" opt/python; mount --bind "$2" work; shift 2
for folder in dev proc; do mount --rbind /$folder $folder; done
exec unshare --root=. --wd=/work "$@"
"""


class OldGlibc:
    def __init__(self, folder, program):
        self.python = conda_install(folder, "env", "sysroot_linux-64=2.28", "python=3.12", "pip")
        self.root = self.python / "x86_64-conda-linux-gnu/sysroot"
        for name in ("dev", "proc", "tmp", "work", "opt/python"):
            (self.root / name).mkdir(parents=True)
        shutil.copy(self.python / "lib/libgcc_s.so.1", self.root / "lib64")  # uv needs it, and every system has it
        shutil.copy(program, self.root / "usr/bin/cuimg")

    def write(self, path, text):
        file = self.root / Path(path).relative_to("/")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    def attempt(self, folder, *argv, **variables):
        """In `folder`, which is /work inside."""
        enter = [shutil.which("unshare"), "--mount", "/bin/sh", "-ec", ENTER, self.root, self.python, folder]
        env = {"PATH": "/opt/python/bin:/usr/bin:/bin", "CUIMG_HOME": "/work/home", **variables}
        return subprocess.run([*enter, *argv], env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def cuimg(self, folder, *arguments, **variables):
        return Result(self.attempt(folder, "cuimg", *arguments, "--json", **variables), folder)

    def go_online(self):
        """Takes this host's name servers and certificates. Gives the variables that lead to its mirrors."""
        for path in ("/etc/hosts", "/etc/resolv.conf"):
            self.write(path, Path(path).read_text())
        self.write("/etc/nsswitch.conf", "hosts: files dns\n")
        self.write(BUNDLE, Path(os.environ.get("SSL_CERT_FILE", "/etc/ssl/certs/ca-certificates.crt")).read_text())
        inherited = {name: value for name, value in os.environ.items() if re.fullmatch(HOST_VARIABLES, name)}
        return {**inherited, "SSL_CERT_FILE": BUNDLE, "PIP_CERT": BUNDLE}


class AllAtLoopback(socketserver.BaseRequestHandler):
    def handle(self):
        query, connection = self.request
        question = query[12 : query.index(b"\0", 12) + 5]
        is_ipv4 = question.endswith(b"\0\1\0\1")
        header = query[:2] + b"\x81\x80\0\1" + bytes([0, is_ipv4, 0, 0, 0, 0])
        answer = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4" + socket.inet_aton("127.0.0.1")
        connection.sendto(header + question + answer * is_ipv4, self.client_address)


@contextlib.contextmanager
def name_server(address="127.2.28.53"):
    """Answers every name with 127.0.0.1. resolv.conf cannot name a port, so it has a loopback address of its own."""
    with socketserver.UDPServer((address, 53), AllAtLoopback) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield address
        finally:
            server.shutdown()
