"""`torch: base`, on an image with its own Python, labelled as NGC's are. Its torch is a bare stand-in."""

import re
import shutil

import pytest
from lab import EXAMPLE, set_keys
from wheels import write_wheel

DOCKERFILE = """FROM {base}
COPY --from={with_python} /opt/python /opt/conda
COPY packages /opt/conda/lib/python3.12/site-packages
RUN rm -r /opt/conda/lib/python3.12/site-packages/saxpy*
ENV PATH=/opt/conda/bin:$PATH NVIDIA_PYTORCH_VERSION=25.09 PYTORCH_VERSION=2.9.0a0+50eac81 \\
    TORCH_CUDA_ARCH_LIST="7.5 8.0 8.6 9.0 10.0 12.0+PTX" PIP_CONSTRAINT=/etc/pip/constraint.txt
"""


@pytest.mark.long
def test_the_images_python_and_torch_are_used(lab, example, registry, tmp_path):
    torch = {
        "torch/__init__.py": "from . import cuda\nfrom .version import __version__\n",
        "torch/cuda.py": "",
        "torch/version.py": "__version__ = '2.9.0a0+50eac81'\ncuda = '13.0'\n",
    }
    for name, version, files in [
        ("torch", "2.9.0a0+50eac81", torch),
        ("torchvision", "0.24.0a0+98f8b375", {"torchvision/__init__.py": ""}),
        ("numpy", "1.26.4", {"numpy/__init__.py": ""}),
    ]:
        shutil.unpack_archive(write_wheel(tmp_path, name, version, files), tmp_path / "image/packages", "zip")
    base = re.search(r"FROM (\S+-devel) ", (example.folder / "dist/Dockerfile").read_text())[1]
    (tmp_path / "image/Dockerfile").write_text(
        DOCKERFILE.format(base=base, with_python=example.report["image"]["name"])
    )
    image = f"{registry['host']}/nvidia/pytorch:25.09-py3"
    lab.run("buildah", "build", "--runtime=runc", "--network=none", "--tag", image, tmp_path / "image")
    lab.run("buildah", "push", "--rm", "--quiet", "--tls-verify=false", "--compression-level=1", image)

    folder = lab.project(EXAMPLE, tmp_path / "project", name="own-torch", base=image, torch="base")
    check = "import os, torch\nassert os.environ['TORCH_CUDA_ARCH_LIST'] == '8.0;9.0+PTX'\n"
    requires = "install_requires=['torch', 'torchvision', 'numpy>=1.20', 'six'], py_modules"
    (folder / "setup.py").write_text(check + (folder / "setup.py").read_text().replace("py_modules", requires))
    result = lab.build(folder)
    assert not re.search("name: (torch|torchvision|numpy),", (folder / "recipe.lock").read_text())
    show = "import saxpy, six, sys, importlib.metadata as m; print(sys.prefix, *map(m.version, sys.argv[1:]))"
    script = f"! command -v nvcc; test ! -e /opt/python; command -v gcc; python3 -c '{show}' torchvision numpy"
    seen = lab.in_image(result.report["image"]["name"], script)
    assert seen.split() == ["/usr/bin/gcc", "/opt/conda", "0.24.0a0+98f8b375", "1.26.4"]

    set_keys(folder, packages={"pip": ["numpy>=2"]})
    refused = lab.cuimg(folder, "lock", "recipe.yaml")
    assert (refused.code, refused.first["id"]) == (1, "unresolvable")
