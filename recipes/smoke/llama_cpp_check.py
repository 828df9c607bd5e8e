"""A small model with random weights gives the same logits with its layers on the GPU as on the CPU."""

import struct
from pathlib import Path

import llama_cpp
import numpy as np

VOCABULARY, WIDTH, HIDDEN, ALIGNMENT = 256, 128, 256, 32
SETTINGS = {
    "general.architecture": "llama",
    "tokenizer.ggml.model": "no_vocab",
    "llama.vocab_size": VOCABULARY,
    "llama.context_length": 64,
    "llama.embedding_length": WIDTH,
    "llama.feed_forward_length": HIDDEN,
    "llama.block_count": 1,
    "llama.attention.head_count": 2,
    "llama.attention.layer_norm_rms_epsilon": 1e-5,
}
SHAPES = {
    **dict.fromkeys(["token_embd", "output"], (VOCABULARY, WIDTH)),
    **dict.fromkeys(["output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"], (WIDTH,)),
    **dict.fromkeys(["blk.0.attn_q", "blk.0.attn_k", "blk.0.attn_v", "blk.0.attn_output"], (WIDTH, WIDTH)),
    **dict.fromkeys(["blk.0.ffn_gate", "blk.0.ffn_up"], (HIDDEN, WIDTH)),
    "blk.0.ffn_down": (WIDTH, HIDDEN),
}


def string(text: str) -> bytes:
    return struct.pack("<Q", len(text)) + text.encode()


def typed(value: object) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", 8) + string(value)
    return struct.pack("<II", 4, value) if isinstance(value, int) else struct.pack("<If", 6, value)


def write_model(file: Path) -> None:
    """In GGUF 3, with single-precision tensors."""
    random = np.random.default_rng(0)
    header = b"GGUF" + struct.pack("<IQQ", 3, len(SHAPES), len(SETTINGS))
    header += b"".join(string(key) + typed(value) for key, value in SETTINGS.items())
    data = b""
    for name, shape in SHAPES.items():
        header += string(f"{name}.weight") + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape[::-1], 0, len(data))
        data += random.normal(0, 1 if len(shape) == 1 else 0.1, shape).astype("<f4").tobytes()
    file.write_bytes(header + bytes(-len(header) % ALIGNMENT) + data)


def logits(file: Path, gpu_layers: int) -> list[float]:
    model_options, options = llama_cpp.llama_model_default_params(), llama_cpp.llama_context_default_params()
    model_options.n_gpu_layers = gpu_layers
    options.op_offload = False
    model = llama_cpp.llama_model_load_from_file(bytes(file), model_options)
    context = llama_cpp.llama_init_from_model(model, options)
    tokens = (llama_cpp.llama_token * 8)(*range(1, 9))
    assert llama_cpp.llama_decode(context, llama_cpp.llama_batch_get_one(tokens, len(tokens))) == 0
    result = list(llama_cpp.llama_get_logits_ith(context, -1)[:VOCABULARY])
    llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)
    return result


llama_cpp.llama_backend_init()
assert llama_cpp.llama_supports_gpu_offload(), "it would fall back to the CPU"
write_model(Path("random.gguf"))
on_gpu, on_cpu = (logits(Path("random.gguf"), layers) for layers in (99, 0))
assert np.std(on_cpu) > 0.1
assert on_gpu != on_cpu, "equal to the last bit, so the same code gave both"
np.testing.assert_allclose(on_gpu, on_cpu, atol=2e-2)
