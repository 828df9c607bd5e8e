"""Runs the seven operators of the reduced CUDA provider, in three types, with no fallback to the CPU.

This proves the provider, its memory and copies, and the project's kernels for unary operators. The reduced build has no
other kernel that a model can reach, and nothing of cuBLAS or cuDNN.
"""

import ctypes
import math
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from onnx import helper

REFERENCES = {
    "Abs": np.abs,
    "Erf": np.vectorize(math.erf),
    "Exp": np.exp,
    "Floor": np.floor,
    "Log": np.log,
    "Neg": np.negative,
    "Sqrt": np.sqrt,
}
POSITIVE_ONLY = {"Log", "Sqrt"}
TOLERANCES = {np.float16: 4e-3, np.float32: 1e-5, np.float64: 1e-12}


def run_on_gpu(operator, values):
    element = helper.np_dtype_to_tensor_dtype(values.dtype)
    x, y = (helper.make_tensor_value_info(name, element, values.shape) for name in "xy")
    graph = helper.make_graph([helper.make_node(operator, ["x"], ["y"])], operator, [x], [y])
    model = helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 17)])
    options = onnxruntime.SessionOptions()
    options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CUDAExecutionProvider"])
    session.disable_fallback()
    assert session.get_providers()[0] == "CUDAExecutionProvider"
    return session.run(None, {"x": values})[0]


# A host with no toolkit may have the CUDA runtime as NVIDIA's wheel, where the loader does not look.
for folder in sys.path:
    for library in Path(folder).glob("nvidia/*/lib/libcudart.so.13"):
        ctypes.CDLL(str(library))

samples = np.random.default_rng(0).uniform(-4, 4, (257, 389))
for dtype, tolerance in TOLERANCES.items():
    for operator, reference in REFERENCES.items():
        values = (np.abs(samples) + 0.1 if operator in POSITIVE_ONLY else samples).astype(dtype)
        expected = reference(values.astype(np.float64))
        np.testing.assert_allclose(run_on_gpu(operator, values), expected, rtol=tolerance, atol=tolerance)
        print(f"{operator} on {dtype.__name__}: passed")
