"""tinyproxy on loopback, with a password, and a network namespace from which nothing else can be reached."""

import contextlib
import re
import socket
import subprocess
import time

PASSWORD = "planted-proxy-password"


class Proxy:
    def __init__(self, port, log, inside):
        self.log = log
        self.prefix = ["nsenter", f"--net=/proc/{inside}/ns/net"]
        self.url = f"http://user:{PASSWORD}@127.0.0.1:{port}"
        self.env = {"http_proxy": self.url, "https_proxy": self.url, "no_proxy": "", "NO_PROXY": ""}

    def requests(self):
        """Such as "CONNECT example.org:443"."""
        return re.findall(r"Request \(file descriptor \d+\): (\S+ \S+)", self.log.read_text())


@contextlib.contextmanager
def running(*argv):
    with subprocess.Popen(argv) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextlib.contextmanager
def only_way_out(folder):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    log, settings, passage = (folder / name for name in ("proxy.log", "proxy.conf", "proxy.sock"))
    settings.write_text(
        f'Listen 127.0.0.1\nPort {port}\nLogFile "{log}"\nLogLevel Connect\nBasicAuth user {PASSWORD}\n'
    )
    relay = ["socat", f"TCP-LISTEN:{port},bind=127.0.0.1,fork,backlog=128", f"UNIX-CONNECT:{passage}"]
    with contextlib.ExitStack() as stack:
        daemon = stack.enter_context(running("tinyproxy", "-d", "-c", settings))
        stack.enter_context(running("socat", f"UNIX-LISTEN:{passage},fork,backlog=128", f"TCP:127.0.0.1:{port}"))
        inside = stack.enter_context(
            running("unshare", "--net", "sh", "-ec", 'ip link set lo up; exec "$@"', "sh", *relay)
        )
        proxy = Proxy(port, log, inside.pid)
        while (
            subprocess.run(
                [*proxy.prefix, "curl", "--silent", "--noproxy", "*", f"127.0.0.1:{port}"], capture_output=True
            ).returncode
            != 0
        ):
            assert daemon.poll() is None and inside.poll() is None
            time.sleep(0.05)
        yield proxy
