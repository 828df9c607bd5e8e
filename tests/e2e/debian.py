"""A Debian with nothing but apt, which knows this host's mirrors and certificates and has no checkout of cuimg."""

import filecmp
import os
import re
import shutil
import subprocess
from pathlib import Path

# User namespaces, which a rootless engine needs, cannot be made inside a chroot.
ENTER = """mount --bind "$0" "$0"; cd "$0"
for folder in dev proc sys; do mount --rbind /$folder $folder; done
pivot_root . mnt; umount --lazy /mnt; cd /; exec "$@"
"""
HOST_SETTINGS = ["etc/hosts", "etc/resolv.conf", "etc/pip.conf", "usr/local/share/ca-certificates"]
HOST_VARIABLES = r"(?i)PIP_INDEX_URL|CONDA_CHANNEL_ALIAS|(https?|no)_proxy"


def output_of(*argv):
    return subprocess.check_output(argv, text=True)


def unpack(suite, root, *options):
    """From this host's mirror."""
    mirror = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()[:1]
    apt = output_of("apt-config", "dump", "--no-empty", "Acquire::http", "Acquire::https", "Acquire::Check-Valid-Until")
    settings = [f"--aptopt={line}" for line in apt.splitlines()]
    subprocess.run(["mmdebstrap", "--quiet", *options, *settings, suite, root, *mirror], check=True)


class Debian:
    def __init__(self, root):
        self.root = root

    def bootstrap(self, suite="bookworm"):
        unpack(suite, self.root, "--variant=apt", "--include=mount,passwd", "--dpkgopt=force-unsafe-io")
        no_daemons = self.root / "usr/sbin/policy-rc.d"  # they would share the host's network
        no_daemons.write_text("#!/bin/sh\nexit 101\n")
        no_daemons.chmod(0o755)
        for setting in filter(lambda path: Path("/", path).exists(), HOST_SETTINGS):
            subprocess.run(["cp", "--recursive", "--dereference", "--parents", setting, self.root], cwd="/", check=True)

    def take(self, file):
        """Its path inside."""
        return "/" + str(Path(shutil.copy(file, self.root / "opt")).relative_to(self.root))

    def take_checkout(self, checkout, user):
        """As ~/cuimg. Files that are there already keep their times, so a lab that is kept compiles only changes."""
        for name in output_of("git", "-C", checkout, "ls-files", "-z").split("\0")[:-1]:
            copy = self.root / "home" / user / "cuimg" / name
            if not copy.exists() or not filecmp.cmp(checkout / name, copy, shallow=False):
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(checkout / name, copy)
        self.run(f"chown --recursive {user}: ~{user}/cuimg")

    def attempt(self, script, user="root", prefix=(), **variables):
        inherited = {name: value for name, value in os.environ.items() if re.fullmatch(HOST_VARIABLES, name)}
        settings = [f"{name}={value}" for name, value in {**inherited, **variables}.items()]
        login = ["runuser", "--login", user, "--shell=/bin/sh", "-c", 'exec env "$@"', "--", "sh", *settings]
        argv = [*prefix, "unshare", "--mount", "sh", "-ec", ENTER, self.root, *login, "bash", "-ec", script]
        return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def run(self, script, **options):
        ran = self.attempt(script, **options)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout
