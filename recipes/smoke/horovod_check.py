"""An allreduce of one process, over MPI and NCCL. The factors make Horovod's own scaling kernel run."""

import horovod.torch as hvd
import torch

hvd.init()
assert hvd.mpi_enabled()
assert hvd.nccl_built()
torch.manual_seed(0)
x = torch.randn(1000)
result = hvd.allreduce(x.cuda(), op=hvd.Sum, prescale_factor=2.0, postscale_factor=3.0)
torch.testing.assert_close(result.cpu(), 6 * x)
hvd.shutdown()
