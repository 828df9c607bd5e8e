name: flash-attn
base: debian12-cuda13.0
source:
  pypi: flash-attn==2.8.3.post2
  # git: https://github.com/Dao-AILab/flash-attention.git
  # ref: v2.8.3.post2
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]
packages:
  pip: [psutil]
env:
  FLASH_ATTENTION_FORCE_BUILD: "TRUE"  # else setup.py downloads a prebuilt wheel
smoke:
  import: [flash_attn]
  script: smoke/flash_attn_check.py
