"""The selective scan against its recurrence on the CPU. Mamba-2 layers would prove nothing: they run in Triton."""

import selective_scan_cuda
import torch

torch.manual_seed(0)
batch, width, states, length = 2, 32, 8, 96
u, delta = torch.randn(batch, width, length), torch.rand(batch, width, length)
a, d = -torch.rand(width, states), torch.randn(width)
b, c = torch.randn(2, batch, 1, states, length)
result = selective_scan_cuda.fwd(*(x.cuda() for x in (u, delta, a, b, c, d)), None, None, False)[0]

state = torch.zeros(batch, width, states)
expected = u * d[:, None]
for step in range(length):
    state = state * (delta[..., step, None] * a).exp() + (delta * u)[..., step, None] * b[..., step]
    expected[..., step] += (state * c[..., step]).sum(-1)
torch.testing.assert_close(result.cpu(), expected, atol=1e-3, rtol=1e-3)
