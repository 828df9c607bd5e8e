"""The masked softmax and the layer norm against the CPU."""

import energonai_layer_norm
import energonai_scale_mask
import torch

torch.manual_seed(0)
scores = torch.randn(1, 2, 16, 16)
lengths = torch.tensor([16], dtype=torch.int32)
result = energonai_scale_mask.scale_mask_softmax_wrapper(1, 16, 2, scores.cuda(), lengths.cuda())
expected = scores.masked_fill(torch.ones(16, 16, dtype=torch.bool).triu(1), -torch.inf).softmax(-1)
torch.testing.assert_close(result.cpu(), expected, atol=1e-5, rtol=1e-4)

x, weight, bias = torch.randn(64, 256), torch.randn(256), torch.randn(256)
result = energonai_layer_norm.forward_affine(x.cuda(), [256], weight.cuda(), bias.cuda(), 1e-5)[0]
torch.testing.assert_close(result.cpu(), torch.nn.functional.layer_norm(x, [256], weight, bias), atol=1e-4, rtol=1e-4)
