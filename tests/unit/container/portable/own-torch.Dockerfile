# hadolint global ignore=DL3002,DL3003,DL3029,DL3045,DL3059,DL3066,SC1003,SC2016,SC2097,SC2098
# ext, from `cuimg render`. In the recipe's folder:
#   docker build --target wheel --output dist -f THIS-FILE ..    gives the wheel
#   docker build --target image --tag NAME -f THIS-FILE ..       gives an image in which it was imported
# Use BuildKit (DOCKER_BUILDKIT=1), Buildah or Podman. It needs a network, and no cuimg or GPU. Optional secrets, as in
# `--secret id=pip,src=FILE`: pip (a pip.conf), apt (a sources.list), netrc (logins) and ca (more certificates to trust).
# It lacks the launcher of `cuimg build`, which `cuimg render -o DIR --thin` brings, and so:
# - the compile cache, and the memory budget: lower `--build-arg JOBS` if a compiler is killed
# - the rewriting of archs that a project hard-codes
# - the same bytes from every build, and the wheel's SBOM
# Not pinned: there is no current lock. Run `cuimg lock`, and render again.

# cuimg's scripts, packed. `cuimg render -o DIR --thin` writes them as files that you can read.
FROM registry.test/team/torch:1 AS builder
USER 0
RUN mkdir -p /cuimg/pins \
    && printf %s PACKED >/tmp/builder \
    && base64 -d /tmp/builder >/tmp/builder.tgz \
    && tar -xzf /tmp/builder.tgz -C /cuimg
LABEL cuimg.fetched="builder"

# What to fetch, and how to build it.
FROM builder AS cuimg
RUN printf '%s\n' \
        '{ "task": "wheel",' \
        '  "name": "ext",' \
        '  "project_name": "ext",' \
        '  "pinned": false,' \
        '  "subdir": "",' \
        '  "application": false,' \
        '  "projects": [{"folder":".","build":"./build.sh \"$X\" \\\n  --wheel\n","extras":""}],' \
        '  "requirements": null,' \
        '  "precompile": null,' \
        '  "artifacts": {"build":"","paths":[],"folder":"/opt/artifacts/ext"},' \
        '  "image": {"copy":[],"workdir":"","env":{},"user":"","command":[]},' \
        '  "ignore": [],' \
        '  "log_limit": 500000,' \
        '  "launcher": {"archs":[{"target":"80","cubin":true,"ptx":false},{"target":"90","cubin":true,"ptx":true}],"rewrite_archs":true,"cxx_standard":0,"jobs":0,"memory":0,"outer_limit":0,"read_cache":true,"shortcuts":true,"cache_limit":0,"shard":0,"shard_count":0},' \
        '  "wheel": {"repair":true,"local_version":null,"pin_torch":null,"requires":[],"nightly":null},' \
        '  "check": {"imports":["ext"],"lenient":false,"compiles_at_first_use":true},' \
        '  "own_torch": true,' \
        '  "pip_packages": ["einops<1"],' \
        '  "image_packages": [],' \
        '  "host_libraries": ["libcuda.so*","libnvcuvid.so*","libnvoptix.so*","libnvidia-*","libmpi.so*","libmpich*","libmpicxx*","libmpi_*","libuc[mpst].so*","libfabric.so*","libibverbs.so*","libpmix.so*"],' \
        '  "cuda_libraries": ["libcudart*","libcublas*","libcudnn*","libcudss*","libcufft*","libcufile*","libcupti*","libcurand*","libcusolver*","libcusparse*","libcutensor*","libnccl*","libnpp*","libnvblas*","libnvfatbin*","libnvJitLink*","libnvjpeg*","libnvperf*","libnvrtc*","libnvshmem*","libnvToolsExt*","libnvtx*","libnvvm*"]' \
        '}' >/cuimg/plan.json
RUN printf '%s\n' \
        '{' \
        ' "folder": {' \
        '  "copy": "/inputs/source",' \
        '  "include": [],' \
        '  "leave_out": []' \
        ' },' \
        ' "patches": [],' \
        ' "list_untracked": false,' \
        ' "downloads": [' \
        '  {' \
        '   "url": "https://example.org/eigen.zip",' \
        '   "sha256": "",' \
        '   "to": "third party/eigen",' \
        '   "unpack": true' \
        '  }' \
        ' ],' \
        ' "others": []' \
        '}' >/cuimg/source.json

# The programs that fetch the inputs. None of them is in the build or in the final image.
FROM registry.test/team/torch:1 AS tools
USER 0
ENV SCRIPTS="DIGEST"
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install ca-certificates python3-pip curl git libarchive-tools \
    && sh /run/builder/fetch/online.sh sh /run/builder/fetch/tools.sh
LABEL cuimg.fetched="tools"

# The source, with its patches and downloads.
FROM tools AS source
COPY ["./my\\ \\$ext","/inputs/source"]
COPY --from=cuimg /cuimg/source.json /
RUN --mount=type=secret,id=netrc,target=/root/.netrc \
    --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.source /source.json
LABEL cuimg.fetched="source"

# What the wheel runs on. The build and the final image share it.
FROM registry.test/team/torch:1 AS python
USER 0
LABEL cuimg.python=""

# The compilers, and a virtual environment with the build's requirements.
FROM registry.test/team/torch:1 AS toolchain
USER 0
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install cmake
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    PINS=b5895348185a SCRIPTS=DIGEST \
    python3 -B /run/builder compile.python_environment \
    && sh /run/builder/fetch/online.sh /opt/build/bin/python -B /run/builder fetch.install \
        setuptools \
        wheel \
        packaging \
        ninja \
        pip \
        build \
        auditwheel \
        patchelf \
        'einops<1'
LABEL cuimg.cuda=""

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
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh env MAX_JOBS="${MAX_JOBS:-$JOBS}" CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$JOBS}" \
    PYTHONPYCACHEPREFIX=/opt/bytecode python3 -B /cuimg/builder compile.main
LABEL cuimg.archs="8.0 9.0+PTX"

FROM scratch AS wheel
COPY --from=compile /out/wheels /

# What the wheel requires.
FROM python AS required
RUN rm -rf /usr/local/cuda*/bin/nvcc /usr/local/cuda*/nvvm/bin /usr/local/cuda*/lib64/stubs \
        /usr/local/cuda*/targets/*/lib/stubs

# The wheel. The CUDA libraries that it requires are those that it was built against.
FROM required AS installed
COPY --from=compile /out/wheels.txt /usr/share/cuimg/
COPY --from=compile /out/needs.json /usr/share/cuimg/
RUN --mount=type=bind,from=builder,source=/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    --mount=type=bind,from=compile,source=/out/wheels,target=/run/wheels \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries \
        /usr/share/cuimg/needs.json /run/base \
    && sh /run/builder/fetch/online.sh python3 -B /run/builder fetch.install /run/wheels 'einops<1' \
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
    org.opencontainers.image.base.name="registry.test/team/torch:1" \
    cuimg.archs="8.0 9.0+PTX"
