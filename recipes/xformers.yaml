name: xformers
base: debian12-cuda13.0
source:
  pypi: xformers==0.0.35  # the last release with compiled kernels
  # git: https://github.com/facebookresearch/xformers.git
  # ref: v0.0.35
python: 3.12
torch: 2.11.0+cu130
archs: [9.0a]  # its sparse GEMM for Hopper needs the `a`
env:
  XFORMERS_BUILD_TYPE: Release  # no line tables
smoke:
  import: [xformers.ops]
  script: smoke/xformers_check.py
