name: horovod
base: debian12-cuda13.0-nccl
source:
  pypi: horovod==0.28.1  # it has the submodules, which the archive of the tag lacks
  # git: https://github.com/horovod/horovod.git
  # ref: v0.28.1
python: 3.12
torch: 2.11.0+cu130
archs: [9.0]
cxx_standard: 17  # it pins C++11 and C++14
packages:
  system: [cmake, libopenmpi-dev]
  runtime: [openmpi-bin]  # the wheel holds no MPI: a host needs Open MPI 3 to 5
env:
  HOROVOD_GPU_OPERATIONS: NCCL
  HOROVOD_NCCL_LINK: SHARED
  HOROVOD_WITH_MPI: 1
  HOROVOD_WITH_PYTORCH: 1
  HOROVOD_WITHOUT_GLOO: 1
  HOROVOD_WITHOUT_MXNET: 1
  HOROVOD_WITHOUT_TENSORFLOW: 1
  LDFLAGS: -s
wheel:
  pin_torch: true
smoke:
  import: [horovod.torch.mpi_lib_v2]
  script: smoke/horovod_check.py
