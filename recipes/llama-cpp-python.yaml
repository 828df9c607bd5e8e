name: llama-cpp-python
base: debian12-cuda13.0
source:
  pypi: llama-cpp-python==0.3.38
  # git: https://github.com/abetlen/llama-cpp-python.git
  # ref: v0.3.38
python: 3.12
archs: [9.0]
env:
  CMAKE_ARGS: -DGGML_CUDA=ON -DGGML_NATIVE=OFF
smoke:
  import: [llama_cpp]
  script: smoke/llama_cpp_check.py
