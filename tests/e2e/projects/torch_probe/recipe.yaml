name: torch-probe
base: debian12-cuda13.0
source: {path: .}
python: 3.12
torch: 2.11.0+cu130
archs: [8.0, 9.0+PTX]
smoke: {import: [torch_probe], script: smoke.py}
