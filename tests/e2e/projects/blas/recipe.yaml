name: blas-dot
base: debian12-cuda13.0
source: {path: .}
python: 3.12
archs: [8.0, 9.0+PTX]
smoke: {script: smoke.py}
