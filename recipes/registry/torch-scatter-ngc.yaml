# On an NGC image, with its own Python and torch. The wheel is for that image alone.
name: torch-scatter
base: nvcr.io/nvidia/pytorch:25.09-py3
source:
  pypi: torch-scatter==2.1.2
python: 3.12  # the image's, which its settings do not tell
torch: base
archs: [H100]  # in place of the image's long TORCH_CUDA_ARCH_LIST
smoke:
  import: [torch_scatter]
  script: ../smoke/torch_scatter_check.py
