name: energonai
base: debian12-cuda13.0
source:
  pypi: energonai==0.0.2
  # git: https://github.com/hpcaitech/EnergonAI.git
  patches: [patches/energonai-python-3.12.patch, patches/energonai-colossalai-0.5.patch]
extensions:
  # It imports ColossalAI's Python code, and the one on PyPI accepts no torch after 2.5.1.
  - {pypi: colossalai==0.5.0, patches: [patches/colossalai-newer-torch.patch]}
  - .
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]  # setup.py names 7.0 and 8.0, which the launcher replaces
cxx_standard: 17  # it pins C++14
precompile: []  # it uses none of the kernels that ColossalAI compiles at first use
smoke:
  import: [energonai_layer_norm, energonai_linear_func, energonai_scale_mask, energonai_transpose_pad]
  script: smoke/energonai_check.py
