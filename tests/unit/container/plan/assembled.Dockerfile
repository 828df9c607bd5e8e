# ext, as cuimg builds it. `cuimg render -o DIR` writes this file with its context.
# The context holds every input, so no stage needs a network: build with --network=none.

# What the wheel runs on. The build and the final image share it.
FROM localhost/cuimg/debian12-cuda13.0:DIGEST-devel AS python
USER 0
ADD python.tar /
ENV PATH="/opt/python/bin:$PATH"
LABEL cuimg.python="3.12"

# The compilers, and a virtual environment with the build's requirements.
FROM localhost/cuimg/debian12-cuda13.0:DIGEST-devel AS toolchain
USER 0
RUN --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    --mount=type=bind,source=packages/build,target=/run/wheels \
    PINS=33510946fd93 SCRIPTS=DIGEST \
    /opt/python/bin/python3 -B /run/builder compile.python_environment
LABEL cuimg.cuda="13.0.2"

# The compile. The builder answers probes for a GPU, builds the wheel, repairs it and leaves it in /out.
FROM toolchain AS compile
ENV FORCE_CUDA="1" \
    TORCH_CUDA_ARCH_LIST="8.0;9.0a;12.0+PTX" \
    CUDAARCHS="80-real;90a-real;120" \
    SOURCE_DATE_EPOCH="0" \
    PYTHONHASHSEED="0" \
    LC_ALL="C.UTF-8" \
    TZ="UTC"
ENV FLAGS="-DA=\"\$(b)\" \\"
COPY cuimg /cuimg
COPY source /src
RUN --mount=type=cache,id=cuimg-compile,target=/var/cache/cuimg \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    PYTHONPYCACHEPREFIX=/opt/bytecode /opt/python/bin/python3 -B /cuimg/builder compile.main
LABEL cuimg.archs="8.0 9.0a 12.0+PTX"

FROM scratch AS wheel
COPY --from=compile /out /

# What the wheel requires.
FROM python AS required
RUN rm -rf /usr/local/cuda*/bin/nvcc /usr/local/cuda*/nvvm/bin /usr/local/cuda*/lib64/stubs \
        /usr/local/cuda*/targets/*/lib/stubs \
        /usr/lib/gcc /usr/libexec/gcc /opt/rh/gcc-toolset-* /usr/bin/cc /usr/bin/c++ /usr/bin/gcc* /usr/bin/g++* \
        /usr/bin/*-gcc* /usr/bin/*-g++* /usr/bin/*-c++ /usr/bin/clang*

# The wheel. The CUDA libraries that it requires are those that it was built against.
FROM required AS installed
COPY --from=compile /out/wheels.txt /usr/share/cuimg/
COPY --from=compile /out/needs.json /usr/share/cuimg/
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,from=compile,source=/out/wheels,target=/run/wheels \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /usr/share/cuimg/wheels.txt \
    && rm -f /tmp/uv-*.lock \
    && PYTHONPYCACHEPREFIX=/run/base/opt/bytecode SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries \
        /usr/share/cuimg/needs.json /run/base

# The import check. It first removes all that the wheel does not require, and takes the driver's stubs for a driver.
FROM installed AS check
COPY --from=compile /out/stubs /stubs
COPY cuimg/plan.json /
RUN --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode python3 -B /run/builder image.isolate /usr/share/cuimg/needs.json /run/base /plan.json \
    && touch /checked

FROM scratch AS checked
COPY --from=check /checked /

FROM installed AS image
COPY --from=check /checked /usr/share/cuimg/
LABEL org.opencontainers.image.title="ext" \
    org.opencontainers.image.created="1970-01-01T00:00:00Z" \
    org.opencontainers.image.base.name="debian12-cuda13.0" \
    cuimg.archs="8.0 9.0a 12.0+PTX" \
    cuimg.recipe="e1d8e552330911f9f779f85b6f2c00a15e790dcc3fbb3b28f5da1d660a30c5b8"
