name: many-files
base: debian12-cuda13.0-slim
source: {path: .}
python: 3.12
archs: [9.0]
