name: mamba-ssm
base: debian12-cuda13.0
source:
  pypi: mamba-ssm==2.3.2.post1
  # git: https://github.com/state-spaces/mamba.git
  # ref: v2.3.2.post1
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]
env:
  MAMBA_FORCE_BUILD: "TRUE"  # else setup.py downloads a prebuilt wheel
smoke:
  import: [selective_scan_cuda]
  script: smoke/mamba_ssm_check.py
