# onnxruntime with every operator of the CUDA provider, in two CPU hours. For that, host code is not optimised, and
# attention does without its flash and lean kernels: for a wheel to serve with, write `-O3` for `-O0`, and drop the last
# line of `build`. reduced/onnxruntime.yaml takes half the time.
name: onnxruntime
base: debian12-cuda13.0-cudnn
source:
  # git: https://github.com/microsoft/onnxruntime
  # ref: v1.21.0
  url: debian:pool/main/o/onnxruntime/onnxruntime_1.21.0+dfsg.orig.tar.xz
  sha256: 32df1f82bd6b07b18372c0f387133214905cbde7a586b3ad83f0ed0075f80273
  patches: [patches/onnxruntime-cuda-13.patch]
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
packages:
  system:
    [libboost-dev, libdlpack-dev, libhowardhinnant-date-dev, libmsgsl-dev, nlohmann-json3-dev,
     protobuf-compiler]
  pip:
    [cmake<4, ninja, pybind11==2.13.6, setuptools, wheel, nvidia-cudnn-frontend==1.7.0, nvidia-cutlass==3.5.1.0,
     coloredlogs, flatbuffers, numpy, onnx, packaging, protobuf, sympy]
env:
  # One assembly file asks for an executable stack, which glibc refuses from 2.41.
  LDFLAGS: -s -Wl,-z,noexecstack
build: |
  dpkg-deb --extract deps/safeint.deb deps/safeint
  touch onnxruntime/python/datasets/none.pb  # CMake must copy a sample, and Debian's archive has none
  # These two are headers from wheels, and cuDNN's front end comes without its CMake file.
  site=$(python -c 'import site; print(site.getsitepackages()[0])')
  ln -s "$site/cutlass_library/source" deps/cutlass-src
  mkdir deps/cudnn_frontend-src
  cat >deps/cudnn_frontend-src/CMakeLists.txt <<EOF
  add_library(cudnn_frontend INTERFACE)
  target_include_directories(cudnn_frontend INTERFACE $site/include)
  EOF
  python tools/ci_build/build.py --build_dir build --config Release --update --build --build_wheel --skip_tests \
    --parallel "$MAX_JOBS" --cmake_generator Ninja --skip_submodule_sync --allow_running_as_root \
    --compile_no_warning_as_error --use_cuda --cuda_home "$CUDA_HOME" --cudnn_home "$CUDA_HOME" \
    --cmake_extra_defines CMAKE_CUDA_ARCHITECTURES=native onnxruntime_BUILD_UNIT_TESTS=OFF \
    FETCHCONTENT_FULLY_DISCONNECTED=ON FETCHCONTENT_BASE_DIR=/src/deps FLATBUFFERS_BUILD_FLATC=OFF \
    FETCHCONTENT_SOURCE_DIR_EIGEN=/src/deps/cmeel-eigen/eigen safeint_SOURCE_DIR=/src/deps/safeint/usr/include/safeint \
    ONNX_CUSTOM_PROTOC_EXECUTABLE=/usr/bin/protoc pybind11_project_DIR="$(pybind11-config --cmakedir)" \
    CMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG" onnxruntime_BUILD_SHARED_LIB=OFF onnxruntime_ENABLE_CPUINFO=OFF \
    onnxruntime_USE_FLASH_ATTENTION=OFF onnxruntime_USE_LEAN_ATTENTION=OFF
smoke:
  import: [onnxruntime]
  script: smoke/onnxruntime_check.py
