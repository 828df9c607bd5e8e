"""The shortened device pass, on torch's real headers."""

import shutil

import pytest
from lab import PROJECTS, REPOSITORY

pytestmark = pytest.mark.long

DISPATCHED = """
template <class T> __global__ void negate_kernel(T* values) { values[threadIdx.x] = -values[threadIdx.x]; }
void negate(at::Tensor values) {
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(values.scalar_type(), "negate", [&] {
    negate_kernel<<<1, values.numel()>>>(values.data_ptr<scalar_t>());
  });
}
"""


def test_a_shortened_compile_gives_the_wheel_of_the_plain_one(bare_lab, tmp_path):
    folder = shutil.copytree(PROJECTS / "torch_probe", tmp_path / "probe")
    shutil.copy(REPOSITORY / "recipes/torch-scatter.lock", folder / "recipe.lock")
    source = folder / "square.cu"
    source.write_text("#include <ATen/ATen.h>\n" + source.read_text() + DISPATCHED)
    short = bare_lab.build(folder, "--no-image", "--no-cache").report
    plain = bare_lab.build(folder, "--no-image", "--no-cache", "--no-shortcuts").report
    assert (short["compile"]["shortened"], plain["compile"]["shortened"]) == (1, 0)
    assert short["wheels"] == plain["wheels"]
