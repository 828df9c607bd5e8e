#!/bin/sh
# `pip wheel` of /src into /out, with the variables of /src/peer.env. $CACHE is ccache, sccache or empty.
set -eu
set -a
# shellcheck source=/dev/null
. /src/peer.env
set +a
export CCACHE_DIR=/cache CCACHE_STATSLOG=/out/ccache.log
export SCCACHE_DIR=/cache SCCACHE_SERVER_UDS=/tmp/sccache.sock SCCACHE_IDLE_TIMEOUT=0
# A random build folder would be a miss for every file.
export SKBUILD_BUILD_DIR=/tmp/build
PATH=$PATH:/opt/tools/conda/bin:/opt/tools/python/bin
mkdir /out

# wrap PLACE COMPILER FLAGS. The compiler's own children are not wrapped.
wrap() {
  printf '#!/bin/sh\nPATH=%s exec %s %s %s "$@"\n' "$PATH" "$CACHE" "$2" "$3" >"$1"
  chmod +x "$1"
}

if [ -n "$USES_CMAKE" ]; then
  export CMAKE_C_COMPILER_LAUNCHER="$CACHE" CMAKE_CXX_COMPILER_LAUNCHER="$CACHE" CMAKE_CUDA_COMPILER_LAUNCHER="$CACHE"
else
  # A setup.py finds nvcc on the path or below CUDA_HOME, and has no setting for a wrapper.
  export CUDA_HOME=/tmp/cuda
  mkdir -p $CUDA_HOME/bin
  ln -s /usr/local/cuda/include /usr/local/cuda/lib64 $CUDA_HOME
  wrap $CUDA_HOME/bin/nvcc /usr/local/cuda/bin/nvcc "$ARCH_FLAGS"
  for name in cc c++ gcc g++; do
    wrap "$CUDA_HOME/bin/$name" "/usr/bin/$name" ""
  done
fi

[ "$CACHE" != sccache ] || sccache --start-server
echo "[0:00] Compiling"
PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH python -m pip wheel -v --no-index --no-deps --no-build-isolation -w /out /src
echo "[0:00] Storing the wheel"
if [ "$CACHE" = sccache ]; then
  sccache --show-stats --stats-format=json >/out/sccache.json
  sccache --stop-server
fi
rm -rf /src /tmp/*
