"""ColossalAI's kernels against torch's own results. Importing them by name keeps it from compiling them now."""

import torch
from colossalai._C import (
    fused_optim_cuda,
    layernorm_cuda,
    scaled_masked_softmax_cuda,
    scaled_upper_triangle_masked_softmax_cuda,
)
from torch.nn import functional

CHUNK = 65536
SCALE = 0.5


def random(*shape, dtype=torch.float32):
    return torch.randn(*shape, dtype=dtype, device="cuda")


def compare(name, ours, torchs, tolerance):
    torch.testing.assert_close(ours.float(), torchs.float(), atol=tolerance, rtol=tolerance)
    print(f"{name}: passed")


def check_adam(name, mode, optimizer_class):
    """Five steps, on one tensor of several chunks and one that ends inside a vector."""
    ours = [random(3 * CHUNK + 5), random(33, 7)]
    torchs = [value.clone().requires_grad_() for value in ours]
    means, variances = ([torch.zeros_like(value) for value in ours] for _ in range(2))
    optimizer = optimizer_class(torchs, lr=0.01, betas=(0.9, 0.999), eps=1e-3, weight_decay=0.1)
    overflow = torch.zeros(1, dtype=torch.int32, device="cuda")
    for step in range(1, 6):
        for value in torchs:
            value.grad = torch.randn_like(value)
        tensors = [[value.grad.clone() for value in torchs], ours, means, variances]
        fused_optim_cuda.multi_tensor_adam(CHUNK, overflow, tensors, 0.01, 0.9, 0.999, 1e-3, step, mode, 1, 0.1, -1)
        optimizer.step()
    compare(name, *(torch.cat([value.flatten() for value in values]) for values in (ours, torchs)), 1e-5)


def check_norm():
    values = random(3 * CHUNK + 5)
    overflow = torch.zeros(1, dtype=torch.int32, device="cuda")
    norm = fused_optim_cuda.multi_tensor_l2norm(CHUNK, overflow, [[values]], False)[0]
    compare("L2 norm", norm[0], values.norm(), 1e-4)


def check_layer_norm():
    inputs = x, weight, bias = [random(*shape).requires_grad_() for shape in ((64, 256), (256,), (256,))]
    result, mean, inverse_deviation = layernorm_cuda.forward_affine(x, [256], weight, bias, 1e-5)
    expected = functional.layer_norm(x, [256], weight, bias)
    compare("layer norm", result, expected, 1e-4)
    slope = random(64, 256)
    ours = layernorm_cuda.backward_affine(slope, mean, inverse_deviation, x, [256], weight, bias, 1e-5)
    for name, *pair in zip(
        ("input", "weight", "bias"), ours, torch.autograd.grad(expected, inputs, slope), strict=True
    ):
        compare(f"layer norm, gradient of the {name}", *pair, 1e-4)


def check_softmax(name, module, scores, hidden, *mask):
    tolerance = torch.finfo(scores.dtype).eps
    exact = scores.float().requires_grad_()
    expected = (exact * SCALE).masked_fill(hidden, -torch.inf).softmax(-1)
    result = module.forward(scores, *mask, SCALE)
    compare(f"{name}, {scores.dtype}", result, expected, tolerance)
    slope = torch.randn_like(scores)
    (gradient,) = torch.autograd.grad(expected, exact, slope.float())
    compare(f"{name}, {scores.dtype}, gradient", module.backward(slope, result, SCALE), gradient, tolerance)


torch.manual_seed(0)
check_adam("fused Adam", 0, torch.optim.Adam)
check_adam("fused AdamW", 1, torch.optim.AdamW)
check_norm()
check_layer_norm()
for dtype in torch.float16, torch.bfloat16:
    padding = random(2, 1, 64, 128) > 0.5
    check_softmax("masked softmax", scaled_masked_softmax_cuda, random(2, 4, 64, 128, dtype=dtype), padding, padding)
    future = torch.ones(128, 128, dtype=torch.bool, device="cuda").triu(1)
    check_softmax("causal softmax", scaled_upper_triangle_masked_softmax_cuda, random(8, 128, 128, dtype=dtype), future)
