"""EnergonAI's four extensions against torch's own results."""

import energonai_layer_norm
import energonai_linear_func
import energonai_scale_mask
import energonai_transpose_pad
import torch
from torch.nn import functional

BATCH, HEADS, TOKENS, WIDTH = 2, 4, 48, 32
LENGTHS = [48, 19]


def random(*shape, dtype=torch.float32):
    return torch.randn(*shape, dtype=dtype, device="cuda")


def compare(name, ours, torchs, tolerance):
    torch.testing.assert_close(ours.float(), torchs.float(), atol=tolerance, rtol=tolerance)
    print(f"{name}: passed")


def check_softmax(dtype, tolerance):
    """The kernel works in place, and leaves the rows past a sequence's end as they are."""
    scores = random(BATCH, HEADS, TOKENS, TOKENS, dtype=dtype)
    future = torch.ones(TOKENS, TOKENS, dtype=torch.bool, device="cuda").triu(1)
    expected = scores.float().masked_fill(future, -torch.inf).softmax(-1)
    expected = expected.where(is_token[:, None, :, None], scores.float())
    result = energonai_scale_mask.scale_mask_softmax_wrapper(BATCH, TOKENS, HEADS, scores, lengths)
    compare(f"causal softmax, {dtype}", result, expected, tolerance)


def check_layer_norm():
    inputs = x, weight, bias = [random(*shape).requires_grad_() for shape in ((64, 256), (256,), (256,))]
    result, mean, inverse_deviation = energonai_layer_norm.forward_affine(x, [256], weight, bias, 1e-5)
    expected = functional.layer_norm(x, [256], weight, bias)
    compare("layer norm", result, expected, 1e-4)
    slope = random(64, 256)
    ours = energonai_layer_norm.backward_affine(slope, mean, inverse_deviation, x, [256], weight, bias, 1e-5)
    for name, *pair in zip(
        ("input", "weight", "bias"), ours, torch.autograd.grad(expected, inputs, slope), strict=True
    ):
        compare(f"layer norm, gradient of the {name}", *pair, 1e-4)


def check_padding(dtype):
    padded = random(BATCH, HEADS, TOKENS, WIDTH, dtype=dtype)
    packed = energonai_transpose_pad.transpose_depad_wrapper(padded, BATCH, sum(LENGTHS), TOKENS, lengths, HEADS, WIDTH)
    compare(f"padding removed, {dtype}", packed[0], padded.transpose(1, 2)[is_token], 0)
    again = energonai_transpose_pad.transpose_pad_wrapper(packed, BATCH, TOKENS, lengths, HEADS, WIDTH)
    compare(f"padding restored, {dtype}", again, padded * is_token[:, None, :, None], 0)


def check_linear():
    """It also sums in half precision."""
    x, weight = random(BATCH, TOKENS, WIDTH, dtype=torch.float16), random(64, WIDTH, dtype=torch.float16)
    compare("linear", energonai_linear_func.mlp_gemm(x, weight), functional.linear(x.float(), weight.float()), 2e-2)


torch.manual_seed(0)
lengths = torch.tensor(LENGTHS, dtype=torch.int32, device="cuda")
is_token = torch.arange(TOKENS, device="cuda") < lengths[:, None]
for dtype, tolerance in (torch.float32, 1e-5), (torch.float16, 1e-3):
    check_softmax(dtype, tolerance)
    check_padding(dtype)
check_layer_norm()
check_linear()
