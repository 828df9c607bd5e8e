"""The fused norm and layer norm against the CPU. Importing them by name keeps ColossalAI from compiling them now."""

import torch
from colossalai._C import fused_optim_cuda, layernorm_cuda

torch.manual_seed(0)
x, weight, bias = torch.randn(64, 256), torch.randn(256), torch.randn(256)
overflow = torch.zeros(1, dtype=torch.int32, device="cuda")
norm = fused_optim_cuda.multi_tensor_l2norm(65536, overflow, [[x.cuda()]], False)[0]
torch.testing.assert_close(norm.cpu()[0], x.norm(), atol=0, rtol=1e-4)

result = layernorm_cuda.forward_affine(x.cuda(), [256], weight.cuda(), bias.cuda(), 1e-5)[0]
torch.testing.assert_close(result.cpu(), torch.nn.functional.layer_norm(x, [256], weight, bias), atol=1e-4, rtol=1e-4)
