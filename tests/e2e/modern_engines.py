"""The engines of Debian's unstable suite, unpacked in build/ and run beside the host's own."""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import time

from debian import unpack
from lab import REPOSITORY, Lab

PACKAGES = [
    *["docker.io", "docker-cli", "docker-buildx", "rootlesskit"],
    *["podman", "buildah", "runc", "apptainer", "patchelf"],
]
RELINKED = ["runc", "podman", "buildah", "conmon", "apptainer", "mksquashfs", "unsquashfs"]
PROGRAMS = [
    *["docker", "dockerd", "docker-init", "docker-proxy", "containerd", "containerd-shim-runc-v2", "rootlesskit"],
    *RELINKED,
]
FOLDER = REPOSITORY / "build/modern-engines"
ROOT = FOLDER / "root"
USER = "nobody"

# The user has subordinate ids only in this mount namespace.
AS_USER = f"""mount --bind "$0" /etc/subuid; mount --bind "$0" /etc/subgid
exec setpriv --reuid={USER} --regid=nogroup --clear-groups "$@"
"""
# As udev leaves it on a user's machine, in this mount namespace only.
OPEN_TUN = 'mount -t tmpfs none /dev/net; mknod --mode=666 /dev/net/tun c 10 200; exec "$@"'
WITH_TUN = ["unshare", "--mount", "sh", "-ec", OPEN_TUN, "sh"]
# RootlessKit has a loopback of its own, from which the sockets in the lab lead to the host's.
IN_ROOTLESSKIT = """rm -rf /run/docker /run/containerd
for socket in *.port; do socat "TCP-LISTEN:${socket%.port},bind=127.0.0.1,fork" "UNIX:$socket" & done
exec "$@"
"""
CONTAINERS_CONF = """[engine]
runtime = "runc"
conmon_path = ["{programs}/conmon"]
helper_binaries_dir = ["{debian}/usr/lib/podman"]
tmp_dir = "{root}/libpod"
lock_type = "file"
events_logger = "none"
cgroup_manager = "cgroupfs"
[engine.runtimes]
runc = ["{programs}/runc"]
[network]
network_config_dir = "{root}/networks"
"""


def link_to_own_libraries(program):
    """The suite's glibc is newer than the host's."""
    libraries = ROOT / "usr/lib/x86_64-linux-gnu"
    loader = libraries / "ld-linux-x86-64.so.2"
    patchelf = [loader, "--library-path", libraries, ROOT / "usr/bin/patchelf"]
    # In two steps and in this order, or patchelf damages a Go program.
    subprocess.run([*patchelf, "--force-rpath", "--set-rpath", libraries, program], check=True)
    subprocess.run([*patchelf, "--set-interpreter", loader, program], check=True)


def fetch():
    """The folder of their programs, which is made once."""
    stamp = FOLDER / hashlib.sha256(repr((PACKAGES, PROGRAMS, str(ROOT))).encode()).hexdigest()
    with FOLDER.with_suffix(".lock").open("w") as one_worker:
        fcntl.flock(one_worker, fcntl.LOCK_EX)
        if not stamp.exists():
            shutil.rmtree(FOLDER, ignore_errors=True)
            (FOLDER / "bin").mkdir(parents=True)
            unpack("unstable", ROOT, "--variant=extract", f"--include={','.join(PACKAGES)}")
            for name in PROGRAMS:
                (FOLDER / "bin" / name).symlink_to(next(ROOT.glob(f"usr/*bin/{name}")))
            for name in RELINKED:
                link_to_own_libraries((FOLDER / "bin" / name).resolve())
            link_to_own_libraries(next(ROOT.glob("usr/**/apptainer/bin/starter")))
            for name in ("etc", "var"):  # a moved Apptainer looks for them relative to each of its programs
                (ROOT / "usr" / name).symlink_to(ROOT / name)
                (ROOT / "usr/lib" / name).symlink_to(ROOT / name)
            stamp.touch()
    return FOLDER / "bin"


def in_apptainer(archive, *command):
    """As a cluster's user, converts an OCI archive, with no compression, and runs a command in it."""
    with tempfile.TemporaryDirectory() as home:
        shutil.copy(archive, f"{home}/image.tar")
        shutil.chown(home, USER)
        env = {"PATH": f"{fetch()}:/usr/bin", "HOME": home, "APPTAINER_CONFIGDIR": home, "APPTAINER_DISABLE_CACHE": "1"}
        user = {"user": USER, "group": "nogroup", "extra_groups": [], "cwd": home, "env": env, "text": True}
        convert = ["build", "--mksquashfs-args=-noD -noF", "image.sif", "oci-archive:image.tar"]
        subprocess.run(["apptainer", "--quiet", *convert], check=True, **user)
        run = ["exec", "--containall", "--unsquash", "image.sif", *command]
        return subprocess.check_output(["apptainer", "--quiet", *run], **user)


class ModernLab(Lab):
    """A lab with those engines, as root or as USER. Its `root` must be a short path, as sockets are made below it."""

    def __init__(self, root, rootless=False):
        super().__init__(root)
        programs = fetch()
        plugins = [str(ROOT / "usr/libexec/docker/cli-plugins")]
        (root / "docker/config.json").write_text(json.dumps({"cliPluginsExtraDirs": plugins}))
        (root / "containers.conf").write_text(CONTAINERS_CONF.format(root=root, programs=programs, debian=ROOT))
        self.env["CONTAINERS_CONF"] = str(root / "containers.conf")
        self.env["PATH"] = f"{programs}:{'/usr/bin:/usr/sbin' if rootless else os.environ['PATH']}"
        self.rootless = rootless
        self.as_user = []
        if rootless:
            (root / "ids").write_text(f"{USER}:200000:65536\n")
            (root / "session").mkdir(mode=0o700)
            self.env.update(HOME=str(root), USER=USER, XDG_RUNTIME_DIR=str(root / "session"))
            self.as_user = ["unshare", "--mount", "sh", "-ec", AS_USER, root / "ids"]
            self.hand_over()

    def hand_over(self):
        """Gives the user what root has put in the lab, before any engine has run."""
        if self.rootless:
            subprocess.run(["chown", "--recursive", f"{USER}:", self.root], check=True)

    def run(self, *argv, **options):
        return super().run(*self.as_user, *argv, **{"cwd": self.root, **options})

    def cuimg(self, folder, *arguments, prefix=(), **options):
        return super().cuimg(folder, *arguments, prefix=[*self.as_user, *prefix], **options)

    def close(self):
        if self.rootless:
            self.run("podman", "system", "migrate")  # ends the process that holds Podman's namespaces
            self.env["CONTAINERS_STORAGE_CONF"] = str(Lab(self.root / "unused").root / "storage.conf")
        super().close()

    @contextlib.contextmanager
    def port_as_socket(self, port):
        listen = f"UNIX-LISTEN:{port}.port,fork,user={USER}"
        with subprocess.Popen(["socat", listen, f"TCP:127.0.0.1:{port}"], cwd=self.root) as forwarder:
            try:
                yield
            finally:
                forwarder.terminate()

    @contextlib.contextmanager
    def dockerd(self, containerd_store=True):
        """A daemon with its own data, which touches neither the host's bridges nor its firewall."""
        root = self.root
        (root / "daemon.json").write_text(json.dumps({"features": {"containerd-snapshotter": containerd_store}}))
        folders = [f"--{name}={root}/docker-{name}" for name in ("data-root", "exec-root", "pidfile")]
        apart = ["--bridge=none", "--iptables=false", "--ip6tables=false", "--ip-forward=false", "--ip-masq=false"]
        argv = ["dockerd", f"--config-file={root}/daemon.json", f"--host={self.env['DOCKER_HOST']}", *folders, *apart]
        # With a /run of its own, it cannot adopt a containerd of the host's.
        if self.rootless:
            kit = ["rootlesskit", f"--state-dir={root}/kit", "--copy-up=/etc", "--copy-up=/run", "--pidns"]
            kit += ["--net=slirp4netns", "--disable-host-loopback"]
            argv = [*WITH_TUN, *self.as_user, *kit, "sh", "-ec", IN_ROOTLESSKIT, "sh", *argv]
        else:
            argv = ["unshare", "--mount", "sh", "-ec", 'mount -t tmpfs none /run; exec "$@"', "sh", *argv]
        log = root / "dockerd.log"
        with log.open("w") as out, subprocess.Popen(argv, env=self.env, cwd=root, stdout=out, stderr=out) as daemon:
            try:
                while subprocess.run(["docker", "info"], env=self.env, capture_output=True).returncode != 0:
                    assert daemon.poll() is None, log.read_text()
                    time.sleep(0.3)
                yield
            finally:
                daemon.terminate()
