# On NVIDIA's CUDA image. The final image starts from the -runtime- tag beside it.
name: causal-conv1d
base: nvidia/cuda:13.0.1-devel-ubuntu24.04
source:
  pypi: causal-conv1d==1.7.0
python: 3.12
torch: 2.11.0+cu130
archs: [A100, H100]
packages:
  pip: [einops]
env:
  CAUSAL_CONV1D_FORCE_BUILD: "TRUE"
wheel: {local_version: true, pin_torch: true}
smoke:
  import: [causal_conv1d, causal_conv1d_cuda]
  script: ../smoke/causal_conv1d_check.py
