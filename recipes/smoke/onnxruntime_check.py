"""Two models on the CUDA provider, with no fallback to the CPU.

The convolutional one, with cuDNN's and cuBLAS's operators, is held against NumPy. The transformer layer, with the
project's own and its contrib operators, is held against the CPU provider.
"""

import numpy as np
import onnx.parser
import onnxruntime

CONVOLUTIONAL = """
<ir_version: 10, opset_import: ["" : 17]>
network (float[2, 3, 8, 8] images, float[4, 3, 3, 3] filters, float[144, 10] weights, float[10] bias)
    => (float[2, 10] scores) {
  features = Conv(images, filters)
  active = Relu(features)
  rows = Flatten(active)
  product = MatMul(rows, weights)
  logits = Add(product, bias)
  scores = Softmax(logits)
}
"""
TRANSFORMER = """
<ir_version: 10, opset_import: ["" : 17, "com.microsoft" : 1]>
layer (float[2, 24, 64] tokens, int32[2, 24] mask, float[64, 192] qkv, float[192] qkv_bias, float[64] gain,
       float[64] shift, float[64, 64] dense, float[64] dense_bias)
    => (float[2, 24, 64] hidden, float[2, 24, 3] best) {
  attended = com.microsoft.Attention<num_heads = 4>(tokens, qkv, qkv_bias, mask)
  normal = com.microsoft.SkipLayerNormalization(attended, tokens, gain, shift)
  projected = MatMul(normal, dense)
  active = com.microsoft.BiasGelu(projected, dense_bias)
  hidden = LayerNormalization(active, gain, shift)
  three = Constant<value = int64[1] {3}>()
  best, places = TopK(hidden, three)
}
"""


def open_session(text, on_gpu):
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", str(int(on_gpu)))
    provider = ("CUDAExecutionProvider", {"use_tf32": 0}) if on_gpu else ("CPUExecutionProvider", {})
    session = onnxruntime.InferenceSession(onnx.parser.parse_model(text).SerializeToString(), options, [provider])
    session.disable_fallback()
    assert session.get_providers()[0] == provider[0]
    return session


def inputs_for(session):
    random = np.random.default_rng(0)
    return {value.name: random.uniform(-0.5, 0.5, value.shape).astype(np.float32) for value in session.get_inputs()}


def convolve_and_score(images, filters, weights, bias):
    windows = np.lib.stride_tricks.sliding_window_view(images, (3, 3), axis=(2, 3))
    active = np.maximum(np.einsum("ncyxij,fcij->nfyx", windows, filters), 0)
    powers = np.exp(active.reshape(2, -1) @ weights + bias)
    return powers / powers.sum(axis=1, keepdims=True)


network = open_session(CONVOLUTIONAL, on_gpu=True)
inputs = inputs_for(network)
np.testing.assert_allclose(network.run(None, inputs)[0], convolve_and_score(**inputs), rtol=1e-4, atol=1e-6)
print("convolutional network: passed")

layer = open_session(TRANSFORMER, on_gpu=True)
inputs = {**inputs_for(layer), "mask": (np.arange(24) < [[24], [15]]).astype(np.int32)}
for ours, cpus in zip(layer.run(None, inputs), open_session(TRANSFORMER, on_gpu=False).run(None, inputs), strict=True):
    np.testing.assert_allclose(ours, cpus, rtol=1e-4, atol=1e-4)
print("transformer layer: passed")
