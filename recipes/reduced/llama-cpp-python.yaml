# ../llama-cpp-python.yaml for a small builder: no flash attention, no image models, and slow, unoptimised code.
name: llama-cpp-python
base: debian12-cuda13.0
source:
  pypi: llama-cpp-python==0.3.38
  patches: [../patches/llama-cpp-python-no-common.patch]
python: 3.12
archs: [9.0]
env:
  CMAKE_ARGS: >-
    -DGGML_CUDA=ON -DGGML_NATIVE=OFF -DGGML_CUDA_FA=OFF -DLLAVA_BUILD=OFF
    -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DCMAKE_CUDA_FLAGS_RELEASE=-DNDEBUG -DCMAKE_CUDA_FLAGS=--Ofast-compile=max
smoke:
  import: [llama_cpp]
  script: ../smoke/llama_cpp_check.py
