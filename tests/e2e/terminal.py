"""A program on a pseudo-terminal."""

import contextlib
import os
import pty
import select
import subprocess


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def read(self, until=None):
        """What the program prints up to these words, or to its end."""
        seen = b""
        with contextlib.suppress(OSError):  # it has ended
            while until is None or until.encode() not in seen:
                assert select.select([self.descriptor], [], [], 600)[0], seen
                seen += os.read(self.descriptor, 4096)
        return seen.decode()


@contextlib.contextmanager
def on_terminal(argv, env, cwd):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(["setsid", "--ctty", *argv], cwd=cwd, env=env, **streams):
        os.close(theirs)
        try:
            yield Terminal(ours)
        finally:
            os.close(ours)
