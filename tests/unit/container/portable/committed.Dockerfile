# hadolint global ignore=DL3002,DL3003,DL3029,DL3045,DL3059,DL3066,SC1003,SC2016,SC2097,SC2098
# ext, from `cuimg render -o DIR --thin`. It gives the wheel of `cuimg build`. In this folder:
#   docker build --target wheel --output dist -f Dockerfile ..    gives the wheel
#   docker build --target image --tag NAME -f Dockerfile ..       gives an image in which it was imported
# Use BuildKit (DOCKER_BUILDKIT=1), Buildah or Podman. It needs a network, and no cuimg or GPU. Optional secrets, as in
# `--secret id=pip,src=FILE`: pip (a pip.conf), apt (a sources.list), netrc (logins) and ca (more certificates to trust).

# The programs that fetch the inputs. None of them is in the build or in the final image.
FROM docker.io/nvidia/cuda@sha256:3e916d730433619e9e1218dc821e42878524169757ea63b5429f257b1681917e AS tools
USER 0
ENV SCRIPTS="DIGEST"
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh install ca-certificates python3-pip curl git git-lfs libarchive-tools \
    && sh /run/builder/fetch/online.sh sh /run/builder/fetch/tools.sh
LABEL cuimg.fetched="tools"

# The source, with its patches and downloads.
FROM tools AS source
COPY ./fix.patch /local/1.patch
COPY docker/cuimg/source.json /
RUN --mount=type=secret,id=netrc,target=/root/.netrc \
    --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.source /source.json
LABEL cuimg.fetched="source"

FROM docker.io/nvidia/cuda@sha256:3e916d730433619e9e1218dc821e42878524169757ea63b5429f257b1681917e AS fetch-system
USER 0
COPY docker/cuimg/pins/system.txt /pins/
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh sh /run/builder/fetch/system.sh fetch /pins/system.txt /inputs
LABEL cuimg.fetched="system"

FROM tools AS fetch-python
ARG CONDA_CHANNEL="conda-forge"
COPY docker/cuimg/pins/python.txt /pins/
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.conda "$CONDA_CHANNEL" /pins/python.txt /opt/python \
    && tools-python /run/builder assemble.python /opt/python /opt/python \
    && mkdir -p /inputs/root/opt \
    && mv /opt/python /inputs/root/opt
LABEL cuimg.fetched="python"

FROM tools AS fetch-torch
COPY docker/cuimg/pins/torch.txt /pins/
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.wheels /pins/torch.txt /inputs
LABEL cuimg.fetched="torch"

FROM tools AS fetch-build
COPY docker/cuimg/pins/build.txt /pins/
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.wheels /pins/build.txt /inputs
LABEL cuimg.fetched="build"

FROM tools AS fetch-image
COPY docker/cuimg/pins/image.txt /pins/
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=secret,id=ca \
    --mount=type=secret,id=apt,target=/etc/apt/sources.list.d/secret.list \
    --mount=type=secret,id=pip,target=/etc/pip.conf \
    sh /run/builder/fetch/online.sh tools-python /run/builder fetch.wheels /pins/image.txt /inputs
LABEL cuimg.fetched="image"

# What the wheel runs on. The build and the final image share it.
FROM docker.io/nvidia/cuda@sha256:d92c6a81b2ff50096bcda80885427d1f59a25b5f483f7055523504925d16ab23 AS python
USER 0
COPY --from=fetch-python /inputs/root /
ENV PATH="/opt/python/bin:$PATH"
RUN --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=bind,from=fetch-torch,source=/inputs,target=/run/wheels \
    PINS=4fdb28d2bca2 PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /run/wheels/pins.txt \
    && rm -f /tmp/uv-*.lock
LABEL cuimg.python="3.10"

# The compilers, and a virtual environment with the build's requirements.
FROM docker.io/nvidia/cuda@sha256:3e916d730433619e9e1218dc821e42878524169757ea63b5429f257b1681917e AS toolchain
USER 0
RUN --mount=type=bind,from=fetch-system,source=/inputs,target=/run/packages \
    cd /run/packages \
    && PINS=354cc902c2a2 sha256sum --check --quiet pins.txt \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --allow-downgrades \
        --allow-change-held-packages ./*.deb \
    && rm -rf /var/log/apt/* /var/log/dpkg.log /var/log/alternatives.log /var/cache/apt/*.bin /var/cache/ldconfig/*
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    --mount=type=bind,from=fetch-build,source=/inputs,target=/run/wheels \
    PINS=cf6fdc380e2e SCRIPTS=DIGEST \
    /opt/python/bin/python3 -B /run/builder compile.python_environment
LABEL cuimg.cuda="13.0.1"

# The compile. The builder answers probes for a GPU, builds the wheel, repairs it and leaves it in /out.
FROM toolchain AS compile
ENV FORCE_CUDA="1" \
    TORCH_CUDA_ARCH_LIST="8.0;9.0+PTX" \
    CUDAARCHS="80-real;90" \
    SOURCE_DATE_EPOCH="1700000000" \
    PYTHONHASHSEED="0" \
    LC_ALL="C.UTF-8" \
    TZ="UTC"
COPY docker/cuimg /cuimg
COPY --from=source /inputs/source /src
RUN --mount=type=cache,id=cuimg-compile,target=/var/cache/cuimg \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    http_proxy=http://127.0.0.1:9 https_proxy=http://127.0.0.1:9 no_proxy='' \
    HTTP_PROXY=http://127.0.0.1:9 HTTPS_PROXY=http://127.0.0.1:9 NO_PROXY='' \
    PYTHONPYCACHEPREFIX=/opt/bytecode /opt/python/bin/python3 -B /cuimg/builder compile.main
LABEL cuimg.archs="8.0 9.0+PTX"

FROM scratch AS wheel
COPY --from=compile /out/wheels /

# Triton and torch.compile call gcc and g++ at first use. This lists the files of the base's.
FROM docker.io/nvidia/cuda@sha256:3e916d730433619e9e1218dc821e42878524169757ea63b5429f257b1681917e AS compiler
USER 0
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    /opt/python/bin/python3 -B /run/builder image.compiler list /compiler-DIGEST.txt
LABEL cuimg.gcc="13"

# What the wheel requires.
FROM python AS required
RUN --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=bind,from=fetch-image,source=/inputs,target=/run/wheels \
    PINS=a84767430d2d PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /run/wheels/pins.txt \
    && rm -f /tmp/uv-*.lock
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=compiler,target=/run/base \
    python3 -B /run/builder image.compiler copy /compiler-DIGEST.txt /run/base

# The wheel. The CUDA libraries that it requires are those that it was built against.
FROM required AS installed
COPY --from=compile /out/wheels.txt /usr/share/cuimg/
COPY --from=compile /out/needs.json /usr/share/cuimg/
RUN --mount=type=bind,from=tools,source=/opt/uv,target=/run/uv \
    --mount=type=bind,from=compile,source=/out/wheels,target=/run/wheels \
    --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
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
COPY docker/cuimg/plan.json /
RUN --mount=type=bind,source=docker/cuimg/builder,target=/run/builder \
    --mount=type=bind,from=toolchain,target=/run/base \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode python3 -B /run/builder image.isolate /usr/share/cuimg/needs.json /run/base /plan.json \
    && touch /checked

FROM scratch AS checked
COPY --from=check /checked /

FROM installed AS image
COPY --from=check /checked /usr/share/cuimg/
LABEL org.opencontainers.image.title="ext" \
    org.opencontainers.image.created="2023-11-14T22:13:20Z" \
    org.opencontainers.image.base.name="nvidia/cuda:13.0.1-runtime-ubuntu24.04" \
    org.opencontainers.image.base.digest="sha256:d92c6a81b2ff50096bcda80885427d1f59a25b5f483f7055523504925d16ab23" \
    org.opencontainers.image.source="https://example.org/team/project.git" \
    org.opencontainers.image.revision="aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" \
    cuimg.archs="8.0 9.0+PTX" \
    cuimg.recipe="e1d8e552330911f9f779f85b6f2c00a15e790dcc3fbb3b28f5da1d660a30c5b8"
USER app
