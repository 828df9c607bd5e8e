"""A small network with no fallback to the CPU: Conv is cuDNN's, MatMul is cuBLAS's, and the rest the project's own."""

import numpy as np
import onnx.parser
import onnxruntime

MODEL = """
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


def reference(images, filters, weights, bias):
    windows = np.lib.stride_tricks.sliding_window_view(images, (3, 3), axis=(2, 3))
    active = np.maximum(np.einsum("ncyxij,fcij->nfyx", windows, filters), 0)
    powers = np.exp(active.reshape(2, -1) @ weights + bias)
    return powers / powers.sum(axis=1, keepdims=True)


onnxruntime.preload_dlls()  # from NVIDIA's wheels, on a host with no toolkit
options = onnxruntime.SessionOptions()
options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
model = onnx.parser.parse_model(MODEL).SerializeToString()
session = onnxruntime.InferenceSession(model, options, providers=[("CUDAExecutionProvider", {"use_tf32": 0})])
session.disable_fallback()
assert session.get_providers()[0] == "CUDAExecutionProvider"

random = np.random.default_rng(0)
inputs = {value.name: random.uniform(-0.5, 0.5, value.shape).astype(np.float32) for value in session.get_inputs()}
np.testing.assert_allclose(session.run(None, inputs)[0], reference(**inputs), rtol=1e-4, atol=1e-6)
