"""`torch: base`, on an image with its own Python, labelled as NGC's are. Its torch is a bare stand-in."""

import re

import pytest
from lab import EXAMPLE

DOCKERFILE = """FROM {base}
COPY --from={with_python} /opt/python /opt/conda
COPY torch /opt/conda/lib/python3.12/site-packages/torch
RUN rm -r /opt/conda/lib/python3.12/site-packages/saxpy*
ENV PATH=/opt/conda/bin:$PATH NVIDIA_PYTORCH_VERSION=25.09 PYTORCH_VERSION=2.9.0a0+50eac81 \\
    TORCH_CUDA_ARCH_LIST="7.5 8.0 8.6 9.0 10.0 12.0+PTX" PIP_CONSTRAINT=/etc/pip/constraint.txt
"""


@pytest.mark.long
def test_the_images_python_and_torch_are_used(lab, example, registry, tmp_path):
    (tmp_path / "image/torch").mkdir(parents=True)
    (tmp_path / "image/torch/__init__.py").write_text("from . import cuda\nfrom .version import __version__\n")
    (tmp_path / "image/torch/cuda.py").write_text("")
    (tmp_path / "image/torch/version.py").write_text("__version__ = '2.9.0a0+50eac81'\ncuda = '13.0'\n")
    base = re.search(r"FROM (\S+-devel) ", (example.folder / "dist/Dockerfile").read_text())[1]
    (tmp_path / "image/Dockerfile").write_text(
        DOCKERFILE.format(base=base, with_python=example.report["image"]["name"])
    )
    image = f"{registry['host']}/nvidia/pytorch:25.09-py3"
    lab.run("buildah", "build", "--runtime=runc", "--network=none", "--tag", image, tmp_path / "image")
    lab.run("buildah", "push", "--rm", "--quiet", "--tls-verify=false", "--compression-level=1", image)

    folder = lab.project(EXAMPLE, tmp_path / "project", name="own-torch", base=image, torch="base")
    check = "import os, torch\nassert os.environ['TORCH_CUDA_ARCH_LIST'] == '8.0;9.0+PTX'\n"
    script = (folder / "setup.py").read_text().replace("py_modules", "install_requires=['torch', 'six'], py_modules")
    (folder / "setup.py").write_text(check + script)
    result = lab.build(folder)
    assert "torch-2" not in (folder / "recipe.lock").read_text()
    seen = lab.in_image(
        result.report["image"]["name"],
        "! command -v nvcc; test ! -e /opt/python; python3 -c 'import saxpy, six, sys; print(sys.prefix)'",
    )
    assert seen == "/opt/conda\n"
