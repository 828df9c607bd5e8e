"""The bases of older toolkits, assembled and used. Each downloads 1 to 3 GB."""

import re

import pytest
from lab import EXAMPLE, targets_by_cuobjdump

pytestmark = pytest.mark.long

# What torch's own headers include, and what extensions add to that.
HEADERS = (
    "cublasLt cublas_v2 cuda cuda_bf16 cuda_fp16 cuda_profiler_api cufft cusolverDn cusparse nvml nvrtc "
    "nvtx3/nvToolsExt"
)
DEVICE_HEADERS = "cooperative_groups.h,cub/cub.cuh,cuda/atomic,curand_kernel.h,nvfunctional,thrust/complex.h"
LIBRARIES = "-lcublas -lcublasLt -lcuda -lcudart -lcufft -lcurand -lcusolver -lcusparse -lnvidia-ml -lnvrtc"
EXTRAS = """
cat >extras.cpp <<END
#include <cudnn.h>
#include <nccl.h>
#include <cstdio>
int main() {
  int nccl = 0;
  ncclGetVersion(&nccl);
  std::printf("%d %d", cudnnGetVersion() == CUDNN_VERSION, nccl == NCCL_VERSION_CODE);
}
END
g++ extras.cpp -I/usr/local/cuda/include -lcudnn -lnccl -o extras
ls /usr/include/cudnn_version.h /usr/include/nccl.h >/dev/null
./extras
"""


@pytest.fixture
def built(base, bare_lab):
    """The example's build, and the base's images by flavour. They are too large to keep."""
    project = bare_lab.project(EXAMPLE, bare_lab.root / base, base=base, archs=[8.0, 9.0])
    result = bare_lab.build(project, "--no-cache")
    dockerfile = (project / "dist/Dockerfile").read_text()
    images = {flavour: image for image, flavour in re.findall(r"FROM (localhost/\S+-(runtime|devel)) ", dockerfile)}
    yield result, images
    bare_lab.run("buildah", "rmi", result.report["image"]["name"], images["devel"], images["runtime"])


@pytest.mark.parametrize(
    ("base", "cuda", "gcc"),
    [
        ("debian12-cuda11.8", "11.8", "11"),
        ("debian12-cuda12.4-cudnn-nccl", "12.4", "12"),
        ("debian12-cuda12.8", "12.8", "12"),
    ],
)
def test_a_base_builds_the_example_and_has_the_libraries(bare_lab, built, base, cuda, gcc):
    result, images = built
    assert targets_by_cuobjdump(result.wheel) == {"sm_80.cubin", "sm_90.cubin"}

    def in_devel(script):
        return bare_lab.in_image(images["devel"], f"cd /tmp\n{script}")

    assert f"release {cuda}," in in_devel("nvcc --version")
    assert in_devel("for name in gcc g++ cc c++; do $name -dumpversion; done").split() == [gcc] * 4
    includes = " ".join(f"-include {header}.h" for header in HEADERS.split())
    needed = in_devel(
        f"echo 'int main() {{}}' >a.cpp; nvcc -E -x cu a.cpp -arch=sm_80 -include {DEVICE_HEADERS} >a.ii\n"
        f"g++ a.cpp -I/usr/local/cuda/include {includes} -L/usr/local/cuda/lib64 -Wl,--no-as-needed "
        f"{LIBRARIES}; ldd a.out"
    )
    assert sorted(re.findall(r"(\S+) => not found", needed)) == ["libcuda.so.1", "libnvidia-ml.so.1"]
    if base.endswith("-cudnn-nccl"):
        assert in_devel(EXTRAS) == "1 1"
    assert bare_lab.in_image(images["runtime"], "ls /usr/local/cuda").split() == ["lib64", "targets"]
