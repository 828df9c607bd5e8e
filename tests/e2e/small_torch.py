"""A torch of a few lines, and what makes an extension link to it."""

from wheels import write_wheel

LIBRARY = 'namespace at { void internal() {} }\nextern "C" void aoti_torch_stable() {}'
USES_INTERNALS = "namespace at { void internal(); }\nvoid use() { at::internal(); }"
USES_STABLE_ABI = 'extern "C" void aoti_torch_stable();\nvoid use() { aoti_torch_stable(); }'
LINK = """f"-L{__import__('torch').__path__[0]}/lib", "-ltorch" """


def write_torch(folder, version, library=b"", **options):
    files = {
        "torch/__init__.py": "from . import cuda\nfrom .version import __version__\n",
        "torch/cuda.py": "",
        "torch/version.py": f"__version__ = '{version}'\ncuda = '13.0'\n",
        "torch/lib/libtorch.so": library,
    }
    return write_wheel(folder, "torch", version, files, **options)


def write_pages(site):
    """Gives each project's folder of wheels its page."""
    for folder in {wheel.parent for wheel in site.rglob("*.whl")}:
        links = (f'<a href="{wheel.name.replace("+", "%2B")}">{wheel.name}</a>' for wheel in folder.glob("*.whl"))
        (folder / "index.html").write_text("\n".join(links))
