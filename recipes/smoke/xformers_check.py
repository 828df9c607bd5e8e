"""The 2:4 sparsity kernels against the CPU. Attention would prove nothing: it runs torch's own kernels."""

import torch
import xformers.ops

torch.manual_seed(0)
ranks = torch.rand(128, 32, 4).argsort()  # so that no four values have a tie
dense = (2 * ranks + 1 + torch.rand(128, 32, 4)).view(128, 128).bfloat16()
largest = dense.view(-1, 4).topk(2).indices
expected = torch.zeros_like(dense).view(-1, 4).scatter(1, largest, dense.view(-1, 4).gather(1, largest))
pruned = torch.ops.xformers.sparseNM_dense(dense.cuda(), N=2, M=4, sort_preproc="largest")
torch.testing.assert_close(pruned.cpu(), expected.view_as(dense))

# A pattern keeps two of each four values along rows and along columns, and prefers the larger ones.
pattern = xformers.ops.sparsify24(dense.cuda())
kept = xformers.ops.sparsify24_like(dense.cuda(), pattern, backend="dense").cpu()
mask = kept != 0
torch.testing.assert_close(kept, dense * mask)
assert mask.view(-1, 4).sum(1).max() == mask.T.reshape(-1, 4).sum(1).max() == 2
assert mask.float().mean() > 0.4
assert dense[mask].float().mean() > dense[~mask].float().mean() + 1
