name: colossalai
base: debian12-cuda13.0
source:
  pypi: colossalai==0.5.0
  # git: https://github.com/hpcaitech/ColossalAI.git
  # ref: v0.5.0
  patches: [patches/colossalai-newer-torch.patch]
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]
env:
  BUILD_EXT: 1  # else the wheel has no extension, and compiles them on first use
smoke:
  import:
    - colossalai._C.cpu_adam_x86
    - colossalai._C.fused_optim_cuda
    - colossalai._C.inference_ops_cuda
    - colossalai._C.layernorm_cuda
    - colossalai._C.moe_cuda
    - colossalai._C.scaled_masked_softmax_cuda
    - colossalai._C.scaled_upper_triangle_masked_softmax_cuda
  script: smoke/colossalai_check.py
