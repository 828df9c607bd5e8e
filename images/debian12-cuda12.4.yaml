# The wheels of CUDA 12 have no nvcc, so the compiler and its runtime are conda-forge's.
distro: debian12
suite: bookworm
cuda: 12.4.1
system:
  runtime: [ca-certificates, libgomp1]
  devel: [g++, make, git]
wheels:
  runtime:
    - cuda-toolkit[cublas,cufft,curand,cusolver,cusparse,nvjitlink,nvrtc,nvtx]==12.4.1
conda:
  runtime: [cuda-version=12.4, cuda-cudart]
  devel: [cuda-nvcc-impl, cuda-driver-dev_linux-64, cuda-cuobjdump, cuda-profiler-api, cuda-nvml-dev]
extras:
  cudnn: nvidia-cudnn-cu12==9.1.0.70
  nccl: nvidia-nccl-cu12==2.21.5
