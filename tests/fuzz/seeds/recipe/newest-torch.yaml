name: x
source: {pypi: x}
archs: [9.0]
matrix:
  torch: newest 3
  base: supported
  python: supported
  exclude: [{python: 3.10}]
