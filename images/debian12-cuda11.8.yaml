# Neither the wheels nor conda-forge have an nvcc 11, so the compiler, the static runtime and the stubs are Debian's.
distro: debian12
suite: bookworm
cuda: 11.8.0
system:
  runtime: [ca-certificates, libgomp1]
  devel: [g++-11, make, git]
wheels:
  runtime:
    - cuda-toolkit[cudart,cublas,cufft,curand,cusolver,cusparse,nvrtc,nvtx]==11.8.0
  devel:
    - cuda-toolkit[nvcc,cccl,profiler,nvml]==11.8.0
non_free: [nvidia-cuda-toolkit, nvidia-cuda-dev]
extras:
  cudnn: nvidia-cudnn-cu11==9.1.0.70
  nccl: nvidia-nccl-cu11==2.21.5
