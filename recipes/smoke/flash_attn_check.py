"""The forward and backward kernels, causal and not, against attention in single precision on the CPU."""

import torch
from flash_attn import flash_attn_func

torch.manual_seed(0)
inputs = [torch.randn(1, 128, 2, 64).half().float().requires_grad_() for _ in range(3)]
for causal in (False, True):
    result = flash_attn_func(*(x.half().cuda() for x in inputs), causal=causal).float().cpu()
    by_head = (x.transpose(1, 2) for x in inputs)
    expected = torch.nn.functional.scaled_dot_product_attention(*by_head, is_causal=causal).transpose(1, 2)
    torch.testing.assert_close(result, expected, atol=3e-3, rtol=3e-3)

    gradients, expected_gradients = (torch.autograd.grad(out.square().sum(), inputs) for out in (result, expected))
    torch.testing.assert_close(gradients, expected_gradients, atol=2e-2, rtol=2e-2)
