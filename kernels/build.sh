#!/bin/sh
# build.sh OUT_DIR [NVCC_FLAG...]
# Builds OUT_DIR/smoke-kernel with the nvcc and g++ on PATH, for the targets that the flags name.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "${1:?usage: build.sh OUT_DIR [NVCC_FLAG...]}"
cd "$1"
shift
trap 'rm -f smoke.fatbin runner.o' EXIT

nvcc --fatbin "$@" -o smoke.fatbin "$here/smoke.cu"

# Red Hat's compilers come without the static C++ library.
static=
if [ -f "$(g++ -print-file-name=libstdc++.a)" ]; then
  static='-static-libstdc++ -static-libgcc'
fi

# LD_RUN_PATH would become an RPATH, which may lead to the stub.
unset LD_RUN_PATH
# Apart from the link and the kernel, so that a compile cache can keep it.
g++ -std=c++17 -O2 -isystem "$CUDA_HOME/include" -c -o runner.o "$here/runner.cpp"
# shellcheck disable=SC2086 # $static is a list of flags
g++ -s -Wl,--gc-sections $static -o smoke-kernel runner.o "$here/fatbin.s" -L"$CUDA_HOME/lib64/stubs" -lcuda -ldl
