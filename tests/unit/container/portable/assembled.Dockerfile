# hadolint global ignore=DL3002,DL3003,DL3029,DL3045,DL3059,DL3066,SC1003,SC2016,SC2097,SC2098
# ext, from `cuimg render`. In the recipe's folder:
#   docker build --target wheel --output dist -f THIS-FILE .    gives the wheel
#   docker build --target image --tag NAME -f THIS-FILE .       gives an image in which it was imported
# Use BuildKit (DOCKER_BUILDKIT=1), Buildah or Podman. It needs a network, and no cuimg or GPU. Optional secrets, as in
# `--secret id=pip,src=FILE`: pip (a pip.conf), apt (a sources.list), netrc (logins) and ca (more certificates to trust).
# It lacks the launcher of `cuimg build`, which `cuimg render -o DIR --thin` brings, and so:
# - the compile cache, and the memory budget: lower `--build-arg JOBS` if a compiler is killed
# - the rewriting of archs that a project hard-codes
# - the same bytes from every build, and the wheel's SBOM
# Not pinned: there is no current lock. Run `cuimg lock`, and render again.

# cuimg's scripts, packed. `cuimg render -o DIR --thin` writes them as files that you can read.
FROM docker.io/library/debian:bookworm-slim AS builder
USER 0
RUN mkdir -p /cuimg/pins \
    && printf %s PACKED >/tmp/builder \
    && base64 -d /tmp/builder >/tmp/builder.tgz \
    && tar -xzf /tmp/builder.tgz -C /cuimg
LABEL cuimg.fetched="builder"

# What to fetch, and how to build it.
FROM builder AS cuimg
RUN printf '%s\n' cuda-driver-dev_linux-64=13.0 cuda-cuobjdump=13.0 >/cuimg/pins/base-conda-devel.txt
RUN printf '%s\n' 'cuda-toolkit[nvcc,nvvm,crt,cccl,profiler,culibos,nvml]==13.0.2' >/cuimg/pins/base-wheels-devel.txt
RUN printf '%s\n' 'cuda-toolkit[cudart,nvtx]==13.0.2' >/cuimg/pins/base-wheels.txt
RUN printf '%s\n' python=3.10 pip >/cuimg/pins/python.txt
RUN printf '%s\n' \
        '{ "task": "wheel",' \
        '  "name": "ext",' \
        '  "project_name": "ext",' \
        '  "pinned": false,' \
        '  "subdir": "",' \
        '  "application": false,' \
        '  "projects": [{"folder":".","build":"","extras":""}],' \
        '  "requirements": null,' \
        '  "precompile": null,' \
        '  "artifacts": {"build":"","paths":[],"folder":"/opt/artifacts/ext"},' \
        '  "image": {"copy":[],"workdir":"","env":{},"user":"","command":[]},' \
        '  "ignore": [],' \
        '  "log_limit": 500000,' \
        '  "launcher": {"archs":[{"target":"80","cubin":true,"ptx":false},{"target":"90","cubin":true,"ptx":true}],"rewrite_archs":true,"cxx_standard":0,"jobs":0,"memory":0,"outer_limit":0,"read_cache":true,"shortcuts":true,"cache_limit":0,"shard":0,"shard_count":0},' \
        '  "wheel": {"repair":true,"local_version":null,"pin_torch":null,"requires":[],"nightly":null},' \
        '  "check": {"imports":["ext"],"lenient":false,"compiles_at_first_use":true},' \
        '  "own_torch": false,' \
        '  "pip_packages": ["einops<1"],' \
        '  "image_packages": ["torch"],' \
        '  "host_libraries": ["libcuda.so*","libnvcuvid.so*","libnvoptix.so*","libnvidia-*","libmpi.so*","libmpich*","libmpicxx*","libmpi_*","libuc[mpst].so*","libfabric.so*","libibverbs.so*","libpmix.so*"],' \
        '  "cuda_libraries": ["libcudart*","libcublas*","libcudnn*","libcudss*","libcufft*","libcufile*","libcupti*","libcurand*","libcusolver*","libcusparse*","libcutensor*","libnccl*","libnpp*","libnvblas*","libnvfatbin*","libnvJitLink*","libnvjpeg*","libnvperf*","libnvrtc*","libnvshmem*","libnvToolsExt*","libnvtx*","libnvvm*"]' \
        '}' >/cuimg/plan.json
RUN printf '%s\n' \
        '{' \
        ' "archive": {' \
        '  "pypi": "ext==1.2",' \
        '  "sha256": ""' \
        ' },' \
        ' "patches": [],' \
        ' "list_untracked": false,' \
        ' "downloads": [],' \
        ' "others": []' \
        '}' >/cuimg/source.json

# The programs that fetch the inputs. None of them is in the build or in the final image.
FROM docker.io/library/debian:bookworm-slim AS tools
USER 0
ENV SCRIPTS="DIGEST"
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install ca-certificates python3-pip libarchive-tools \
    && sh /run/builder/fetch/online.sh sh /run/builder/fetch/tools.sh
LABEL cuimg.fetched="tools"

# The source, with its patches and downloads.
FROM tools AS source
COPY --from=cuimg /cuimg/source.json /
RUN --mount=type=secret,id=netrc,target=/root/.netrc \
    --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.source /source.json
LABEL cuimg.fetched="source"

FROM tools AS fetch-toolkit
COPY --from=cuimg /cuimg/pins/base-wheels.txt /pins/
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.wheels /pins/base-wheels.txt /packages/base-wheels
COPY --from=cuimg /cuimg/pins/base-wheels-devel.txt /pins/
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.wheels /pins/base-wheels-devel.txt /packages/base-wheels-devel
ARG CONDA_CHANNEL="conda-forge"
COPY --from=cuimg /cuimg/pins/base-conda-devel.txt /pins/
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.conda "$CONDA_CHANNEL" /pins/base-conda-devel.txt /packages/base-conda-devel
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    tools-python /run/builder assemble.toolkit /packages /inputs x86_64
LABEL cuimg.fetched="toolkit"

FROM tools AS fetch-python
ARG CONDA_CHANNEL="conda-forge"
COPY --from=cuimg /cuimg/pins/python.txt /pins/
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.conda "$CONDA_CHANNEL" /pins/python.txt /opt/python \
    && tools-python /run/builder assemble.python /opt/python /opt/python \
    && mkdir -p /inputs/root/opt \
    && mv /opt/python /inputs/root/opt
LABEL cuimg.fetched="python"

# debian12-cuda13.0-slim, laid out and labelled as the nvidia/cuda images are.
FROM docker.io/library/debian:bookworm-slim AS runtime
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install ca-certificates libgomp1
COPY --from=fetch-toolkit /inputs/runtime /
ENV PATH="/usr/local/cuda/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin" \
    CUDA_VERSION="13.0.2" \
    NVIDIA_REQUIRE_CUDA="cuda>=13.0" \
    NVIDIA_VISIBLE_DEVICES="all" \
    NVIDIA_DRIVER_CAPABILITIES="compute,utility" \
    NV_CUDA_LIB_VERSION="13.0.2"
LABEL org.opencontainers.image.ref.name="debian" \
    org.opencontainers.image.version="12"
RUN ldconfig \
    && rm -f /var/cache/ldconfig/*
CMD ["/bin/bash"]

FROM runtime AS devel
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install g++ make git
COPY --from=fetch-toolkit /inputs/devel /
ENV NV_CUDA_CUDART_DEV_VERSION="13.0.2" \
    LIBRARY_PATH="/usr/local/cuda/lib64/stubs"

# What the wheel runs on. The build and the final image share it.
FROM runtime AS python
USER 0
COPY --from=fetch-python /inputs/root /
ENV PATH="/opt/python/bin:$PATH"
ARG TORCH_INDEX="https://download.pytorch.org/whl"
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh python3 -B /run/builder fetch.install --extra-index-url "$TORCH_INDEX/cu128" torch==2.11.0+cu128 \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries
LABEL cuimg.python="3.11"

# The compilers, and a virtual environment with the build's requirements.
FROM devel AS toolchain
USER 0
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install cmake
ARG TORCH_INDEX="https://download.pytorch.org/whl"
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    PINS=b5895348185a SCRIPTS=DIGEST \
    /opt/python/bin/python3 -B /run/builder compile.python_environment \
    && sh /run/builder/fetch/online.sh /opt/build/bin/python -B /run/builder fetch.install --extra-index-url "$TORCH_INDEX/cu128" \
        setuptools \
        wheel \
        packaging \
        ninja \
        pip \
        build \
        auditwheel \
        patchelf \
        'einops<1' \
        torch==2.11.0+cu128
LABEL cuimg.cuda="13.0.2"

# The compile. The builder answers probes for a GPU, builds the wheel, repairs it and leaves it in /out.
FROM toolchain AS compile
ENV FORCE_CUDA="1" \
    TORCH_CUDA_ARCH_LIST="8.0;9.0+PTX" \
    CUDAARCHS="80-real;90" \
    SOURCE_DATE_EPOCH="315532800" \
    PYTHONHASHSEED="0" \
    LC_ALL="C.UTF-8" \
    TZ="UTC"
COPY --from=cuimg /cuimg /cuimg
COPY --from=source /inputs/source /src
ARG JOBS="4"
RUN --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh env MAX_JOBS="${MAX_JOBS:-$JOBS}" CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$JOBS}" \
    PYTHONPYCACHEPREFIX=/opt/bytecode /opt/python/bin/python3 -B /cuimg/builder compile.main
LABEL cuimg.archs="8.0 9.0+PTX"

FROM scratch AS wheel
COPY --from=compile /out/wheels /

# Triton and torch.compile call gcc and g++ at first use. This lists the files of the base's.
FROM devel AS compiler
USER 0
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    /opt/python/bin/python3 -B /run/builder image.compiler list /compiler-DIGEST.txt
LABEL cuimg.gcc="12"

# What the wheel requires.
FROM python AS required
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=compiler,target=/run/base \
    python3 -B /run/builder image.compiler copy /compiler-DIGEST.txt /run/base

# The wheel. The CUDA libraries that it requires are those that it was built against.
FROM required AS installed
COPY --from=compile /out/wheels.txt /usr/share/cuimg/
COPY --from=compile /out/needs.json /usr/share/cuimg/
ARG TORCH_INDEX="https://download.pytorch.org/whl"
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    --mount=type=bind,from=compile,source=/out/wheels,target=/run/wheels \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries \
        /usr/share/cuimg/needs.json /run/base \
    && sh /run/builder/fetch/online.sh python3 -B /run/builder fetch.install /run/wheels --extra-index-url "$TORCH_INDEX/cu128" \
        'einops<1' \
        torch==2.11.0+cu128 \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries

# The import check. It first removes all that the wheel does not require, and takes the driver's stubs for a driver.
FROM installed AS check
COPY --from=compile /out/stubs /stubs
COPY --from=cuimg /cuimg/plan.json /
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode python3 -B /run/builder image.isolate /usr/share/cuimg/needs.json /run/base /plan.json \
    && touch /checked

FROM scratch AS checked
COPY --from=check /checked /

FROM installed AS image
COPY --from=check /checked /usr/share/cuimg/
LABEL org.opencontainers.image.title="ext" \
    org.opencontainers.image.base.name="debian12-cuda13.0-slim" \
    cuimg.archs="8.0 9.0+PTX"
