# ../flash-attn.yaml for a small builder: fp16 with head size 64, and no dropout, ALiBi, soft cap or local window.
name: flash-attn
base: debian12-cuda13.0
source:
  pypi: flash-attn==2.8.3.post2
  patches: [../patches/flash-attn-one-head-size.patch]  # the project has no switch for types and head sizes
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]
packages:
  pip: [psutil]
env:
  FLASH_ATTENTION_FORCE_BUILD: "TRUE"
  CPPFLAGS: &switches >-
    -DFLASHATTENTION_DISABLE_DROPOUT -DFLASHATTENTION_DISABLE_ALIBI
    -DFLASHATTENTION_DISABLE_SOFTCAP -DFLASHATTENTION_DISABLE_LOCAL
  NVCC_APPEND_FLAGS: *switches
smoke:
  import: [flash_attn]
  script: ../smoke/flash_attn_check.py
