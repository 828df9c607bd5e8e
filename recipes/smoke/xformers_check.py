"""The 2:4 sparsity kernels against the CPU. Attention would prove nothing: it runs torch's own kernels."""

import torch
import xformers.ops

torch.manual_seed(0)
dense = (torch.rand(128, 32, 4).argsort() * 2 - 3 + torch.rand(128, 32, 4)).view(128, 128).bfloat16()  # with no ties
largest = dense.view(-1, 4).topk(2).indices
expected = torch.zeros_like(dense).view(-1, 4).scatter(1, largest, dense.view(-1, 4).gather(1, largest))
pruned = torch.ops.xformers.sparseNM_dense(dense.cuda(), N=2, M=4, sort_preproc="largest")
torch.testing.assert_close(pruned.cpu(), expected.view_as(dense))

# Packed, a matrix keeps at most two of each four values, unchanged, and multiplies as the unpacked one does.
packed = xformers.ops.sparsify24(dense.cuda(), backend="cusparselt")
kept = packed._sp24_to_dense().cpu()
torch.testing.assert_close(kept, dense * (kept != 0))
assert (kept != 0).view(-1, 4).sum(1).max() == 2
assert (kept != 0).float().mean() > 0.4
other = torch.randn(128, 64).bfloat16()
torch.testing.assert_close((packed @ other.cuda()).cpu().float(), kept.float() @ other.float(), atol=0.1, rtol=1e-2)
