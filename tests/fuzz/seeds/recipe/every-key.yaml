name: ext
runtime: example.org:5000/cuda:13.0.1-runtime
source: {git: "https://me:pw@example.org/a.git?t=1", ref: v1.*, subdir: ./py/, patches: [input]}
downloads:
  - {url: "https://example.org/e.zip", to: deps/e, unpack: yes}
archs: [8.0, "8.6;sm_89", 9.0a+PTX, Hopper]
rewrite_archs: off
jobs: {max: 8, memory: 1.5GiB}
packages: {system: a g++-11, runtime: [b], pip: ["numpy>=1.20,<2; python_version < '3.12'"]}
env: &env {<<: {A: "\u00e9"}, B: 1.10}
build: |
  ./build.sh "$1"
wheel: {repair: false, pin_torch: true}
smoke: {import: [a.b], script: input}
ignore: [hard-coded-archs]
matrix:
  base: [debian12-cuda13.0, b]
  python: [3.10, 3.11]
  include: [{base: b, torch: 2.11.0+cu130, env: *env}]
  exclude: [{base: b, python: 3.10}]
