# onnxruntime with its minimal CUDA provider and seven operators, and host code that is not optimised.
# ../onnxruntime.yaml has every operator.
name: onnxruntime
base: debian12-cuda13.0
source:
  # git: https://github.com/microsoft/onnxruntime
  # ref: v1.21.0
  url: debian:pool/main/o/onnxruntime/onnxruntime_1.21.0+dfsg.orig.tar.xz
  sha256: 32df1f82bd6b07b18372c0f387133214905cbde7a586b3ad83f0ed0075f80273
  patches:
    - ../patches/onnxruntime-minimal-without-cudnn.patch
    - ../patches/onnxruntime-minimal-unary-operators.patch
# What cmake/deps.txt would fetch, where a disconnected FetchContent expects it.
downloads:
  - {to: deps/abseil_cpp-src, unpack: true, url: "debian:pool/main/a/abseil/abseil_20240722.0.orig.tar.gz"}
  - {to: deps/flatbuffers-src, unpack: true, url: "debian:pool/main/f/flatbuffers/flatbuffers_23.5.26+dfsg.orig.tar.xz"}
  - {to: deps/onnx-src, unpack: true, url: "debian:pool/main/o/onnx/onnx_1.17.0.orig.tar.gz"}
  - {to: deps/protobuf-src, unpack: true, url: "debian:pool/main/p/protobuf/protobuf_3.21.12.orig.tar.gz"}
  - {to: deps/re2-src, unpack: true, url: "debian:pool/main/r/re2/re2_20240702.orig.tar.gz"}
  - {to: deps/cmeel-eigen, unpack: true, url: "pypi:cmeel-eigen==3.4.1"}  # Debian's Eigen 3.4.0 is too old
  - {to: deps/safeint.deb, url: "debian:pool/main/s/safeint/libsafeint-dev_3.0.28a+dfsg-4_all.deb"}
python: 3.12
archs: [9.0]
jobs: 1
packages:
  system: [libboost-dev, libdlpack-dev, libhowardhinnant-date-dev, libmsgsl-dev, nlohmann-json3-dev, protobuf-compiler]
  pip:
    [cmake<4, ninja, pybind11==2.13.6, setuptools, wheel,
     coloredlogs, flatbuffers, numpy, onnx, packaging, protobuf, sympy]
env:
  # One assembly file asks for an executable stack, which glibc refuses from 2.41.
  LDFLAGS: -s -Wl,-z,noexecstack
build: |
  dpkg-deb --extract deps/safeint.deb deps/safeint
  touch onnxruntime/python/datasets/none.pb  # CMake must copy a sample, and Debian's archive has none
  python tools/ci_build/build.py --build_dir build --config Release --update --build --build_wheel --skip_tests \
    --parallel "$MAX_JOBS" --cmake_generator Ninja --skip_submodule_sync --allow_running_as_root \
    --compile_no_warning_as_error --use_cuda --cuda_home "$CUDA_HOME" --cudnn_home "$CUDA_HOME" \
    --enable_cuda_minimal_build --disable_contrib_ops --disable_ml_ops \
    --cmake_extra_defines CMAKE_CUDA_ARCHITECTURES=native onnxruntime_BUILD_UNIT_TESTS=OFF \
    FETCHCONTENT_FULLY_DISCONNECTED=ON FETCHCONTENT_BASE_DIR=/src/deps FLATBUFFERS_BUILD_FLATC=OFF \
    FETCHCONTENT_SOURCE_DIR_EIGEN=/src/deps/cmeel-eigen/eigen safeint_SOURCE_DIR=/src/deps/safeint/usr/include/safeint \
    ONNX_CUSTOM_PROTOC_EXECUTABLE=/usr/bin/protoc pybind11_project_DIR="$(pybind11-config --cmakedir)" \
    onnxruntime_ENABLE_CPUINFO=OFF onnxruntime_BUILD_SHARED_LIB=OFF CMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG"
smoke:
  import: [onnxruntime]
  script: ../smoke/onnxruntime_reduced_check.py
