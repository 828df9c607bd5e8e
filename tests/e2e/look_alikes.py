"""Images with the awkward facts of those that users name as `base`, made from the built-in bases.

Each has the name, variables and labels of its model, and Debian's files below them.
"""

import hashlib
import re
import subprocess

from debian import unpack
from lab import EXAMPLE

CUDA_BEHIND_ALTERNATIVES = """
mv /usr/local/cuda /usr/local/cuda-$RELEASE
ln -s /usr/local/cuda-$RELEASE /etc/alternatives/cuda && ln -s /etc/alternatives/cuda /usr/local/cuda
mkdir /usr/local/cuda/compat && echo 'not for this driver' >/usr/local/cuda/compat/libcuda.so.1
"""
ENTRY_POINT = """
mkdir -p /opt/nvidia && printf '#!/bin/sh\\necho "== CUDA =="\\nexec "$@"\\n' >/opt/nvidia/nvidia_entrypoint.sh
chmod +x /opt/nvidia/nvidia_entrypoint.sh
"""
HELD_NCCL = """
echo "deb [trusted=yes] $SITE/apt ./" >/etc/apt/sources.list.d/cuda.list
for name in $HELD; do dpkg --install /site/apt/${name}_2.25.deb && apt-mark hold $name; done
"""
GCC_AS_DEFAULT = """
apt-get update -qq && apt-get install -qq --yes --no-install-recommends g++-$GCC make >/dev/null
for name in gcc cc; do ln -s gcc-$GCC /usr/bin/$name; done
for name in g++ c++; do ln -s g++-$GCC /usr/bin/$name; done
"""
DNF_AND_OLD_GCC = """
rpmbuild --quiet -bb --define '_rpmdir /site/dnf' /site/toolset.spec && createrepo_c --quiet /site/dnf
mkdir -p /etc/yum.repos.d /etc/dnf/vars && echo 8 >/etc/dnf/vars/releasever
printf '[site]\\nbaseurl=%s/dnf\\ngpgcheck=0\\n' $SITE >/etc/yum.repos.d/site.repo
for name in gcc cc; do ln -sf gcc-11 /usr/bin/$name; done && for name in g++ c++; do ln -sf g++-11 /usr/bin/$name; done
rm -r /opt/python /usr/bin/apt-get /usr/bin/xargs /usr/bin/find
"""
# Whatever its name says, it leads to Debian's gcc 12.
TOOLSET = """Name: gcc-toolset-9-gcc-c++
Version: 9
Release: 1
Summary: toolset
License: none
BuildArch: noarch
%description
%install
mkdir -p %{buildroot}/opt/rh/gcc-toolset-9/root/usr/bin && cd %{buildroot}/opt/rh/gcc-toolset-9/root/usr/bin
ln -s /usr/bin/gcc-12 gcc && ln -s gcc cc && ln -s /usr/bin/g++-12 g++ && ln -s g++ c++
%files
/opt/rh
"""
MANYLINUX = """
dnf install --quiet -y gcc-toolset-9-gcc-c++
mkdir -p /opt/python /opt/_internal/cpython-3.11 && ln -s /opt/_internal/cpython-3.11 /opt/python/cp311-cp311
rm /usr/local/cuda/include/cusparse* /usr/local/cuda/include/cusolver*
"""
SYSTEM_PYTHON = """
mv /opt/python/lib/python3.11/site-packages/* /usr/local/lib/python3.11/dist-packages
rm -r /opt/python /usr/local/lib/python3.11/dist-packages/saxpy*
test -e /usr/lib/python3.11/EXTERNALLY-MANAGED
"""
CONSTRAINT = "\nmkdir /etc/pip && echo 'setuptools==0.1' >/etc/pip/constraint.txt"
IN_CONDA = "mv /opt/python /opt/conda && rm -r /opt/conda/lib/python3.11/site-packages/saxpy*"
PATH = "/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def write_nccl_repository(folder):
    """As in NVIDIA's, the newest release is not the one that the images hold."""
    index = ""
    for version in ("2.25", "2.28"):
        for name, depends in (("libnccl2", ""), ("libnccl-dev", f"Depends: libnccl2 (= {version})\n")):
            control = f"Package: {name}\nSource: nccl\nVersion: {version}\nArchitecture: all\n{depends}"
            control += "Maintainer: none\nDescription: stand-in\n"
            (folder / "tree/DEBIAN").mkdir(parents=True, exist_ok=True)
            (folder / "tree/DEBIAN/control").write_text(control)
            deb = folder / f"{name}_{version}.deb"
            subprocess.run(["dpkg-deb", "--build", folder / "tree", deb], check=True, stdout=subprocess.DEVNULL)
            digest = hashlib.sha256(deb.read_bytes()).hexdigest()
            index += f"{control}Filename: {deb.name}\nSize: {deb.stat().st_size}\nSHA256: {digest}\n\n"
    (folder / "Packages").write_text(index)


class LookAlikes:
    """`site` is a folder that is served at `url`. Each method pushes an image, and gives its name."""

    def __init__(self, lab, registry, site, url):
        self.lab, self.registry, self.site, self.url = lab, registry, site, url
        write_nccl_repository(site / "apt")
        (site / "toolset.spec").write_text(TOOLSET)

    def example_on(self, base, **keys):
        folder = self.lab.project(EXAMPLE, self.site / "example", name="model", base=base, archs=[8.0], **keys)
        return self.lab.build(folder)

    def push(self, image, name, script, *settings, squash=False, **variables):
        name = f"{self.registry['host']}/public/{name}"
        container = self.lab.run("buildah", "from", "--pull=never", image).strip()
        given = [f"--env={key}={value}" for key, value in {"SITE": self.url, **variables}.items()]
        run = ["buildah", "run", "--runtime=runc", "--network=host", f"--volume={self.site}:/site", *given]
        self.lab.run(*run, container, "sh", "-ec", script)
        self.lab.run("buildah", "config", f"--env=PATH={PATH}", *settings, container)
        self.lab.run("buildah", "commit", "--quiet", "--rm", *["--squash"] * squash, container, name)
        self.lab.run("buildah", "push", "--rm", "--quiet", "--tls-verify=false", "--compression-level=1", name)
        return name

    def on_suite(self, suite, image):
        """The image's toolkit on another Debian, which has no compiler."""
        files = self.site / f"{suite}.tar"
        if not files.exists():
            unpack(suite, files, "--variant=apt", "--include=ca-certificates")
        container = self.lab.run("buildah", "from", "scratch").strip()
        self.lab.run("buildah", "add", "--quiet", container, files, "/")
        self.lab.run("buildah", "copy", "--quiet", f"--from={image}", container, "/usr/local/cuda", "/usr/local/cuda")
        return self.lab.run("buildah", "commit", "--quiet", "--rm", container).strip()

    def nvidia_cuda(self, base, cuda, distro, suite=None, gcc=None):
        """No Python, a second apt source, held packages, an entry point, `compat`, and a runtime variant."""
        dockerfile = (self.example_on(base).folder / "dist/Dockerfile").read_text()
        images = {flavour: image for image, flavour in re.findall(r"FROM (localhost/\S+-(runtime|devel)) ", dockerfile)}
        if suite:
            images = {flavour: self.on_suite(suite, image) for flavour, image in images.items()}
        settings = [
            '--entrypoint=["/opt/nvidia/nvidia_entrypoint.sh"]',
            "--cmd=",
            f"--env=CUDA_VERSION={cuda}",
            "--env=LD_LIBRARY_PATH=/usr/local/cuda/lib64",
            "--label=org.opencontainers.image.ref.name=ubuntu",
            f"--label=org.opencontainers.image.version={distro}",
        ]
        for flavour, held in (("runtime", "libnccl2"), ("devel", "libnccl2 libnccl-dev")):
            compiler = GCC_AS_DEFAULT if gcc and flavour == "devel" else ""
            name = self.push(
                images[flavour],
                f"nvidia/cuda:{cuda}-{flavour}-ubuntu{distro}",
                compiler + CUDA_BEHIND_ALTERNATIVES + ENTRY_POINT + HELD_NCCL,
                *settings,
                squash=True,
                RELEASE=cuda.rpartition(".")[0],
                HELD=held,
                GCC=gcc,
            )
        return name

    def with_dnf(self, base, name, script="", *settings):
        model = self.example_on(base, runtime=base, packages={"runtime": ["createrepo-c", "dnf", "g++-11", "rpm"]})
        unlabelled = [f"--label=org.opencontainers.image.{label}-" for label in ("ref.name", "version")]
        return self.push(model.report["image"]["name"], name, DNF_AND_OLD_GCC + script, *unlabelled, *settings)

    def rocky(self, base, cuda, release):
        """dnf with gcc 11 as the default, a name that stands for an old Python, and neither xargs nor find."""
        return self.with_dnf(base, f"nvidia/cuda:{cuda}-devel-rockylinux{release}")

    def manylinux(self, base, cuda):
        """A toolset on PATH, its own /opt/python, and no headers of cuSPARSE and cuSOLVER."""
        name = f"manylinux_cuda/manylinux_2_28_x86_64_cuda{'_'.join(cuda.split('.')[:2])}:latest"
        path = f"--env=PATH=/opt/rh/gcc-toolset-9/root/usr/bin:{PATH}"
        return self.with_dnf(base, name, MANYLINUX, path, "--env=CUDA_VERSION-")

    def pytorch(self, base, cuda, torch, conda=False):
        """torch in a Python 3.11 that is conda's or externally managed, and PIP_CONSTRAINT as in NGC's images."""
        model = self.example_on(base, runtime=base, python="3.11", torch=torch, packages={"runtime": ["python3-dev"]})
        name = f"pytorch/pytorch:{torch}-cuda{cuda.rpartition('.')[0]}-cudnn9-devel"
        settings = [f"--env=PYTORCH_VERSION={torch}", "--env=PIP_CONSTRAINT=/etc/pip/constraint.txt"]
        if conda:
            settings.append(f"--env=PATH=/opt/conda/bin:{PATH}")
        script = (IN_CONDA if conda else SYSTEM_PYTHON) + CONSTRAINT
        return self.push(model.report["image"]["name"], name, script, *settings)
