
# What the wheel runs on. The build and the final image share it.
FROM docker.io/nvidia/cuda@sha256:d92c6a81b2ff50096bcda80885427d1f59a25b5f483f7055523504925d16ab23 AS python
USER 0
ADD python.tar /
ENV PATH="/opt/python/bin:$PATH"
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,source=packages/torch-large/torch-1.whl,target=/run/wheels/torch-1.whl \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    printf '%s\n' 'torch==1 --hash=sha256:75c0898bdafbd34e16e98f46f81a6c2f366bde3af8c126930ae3a83f85f81593' \
    | PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r - \
    && rm -f /tmp/uv-*.lock \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,source=packages/torch-large/nvidia-cublas-1.whl,target=/run/wheels/nvidia-cublas-1.whl \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    printf '%s\n' \
        'nvidia-cublas==1 --hash=sha256:a32002802fba9cad66c8286fd3570c3d8a71e9203dba71638f09f27b116d09db' \
    | PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r - \
    && rm -f /tmp/uv-*.lock \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,source=packages/torch-large/nvidia-cudnn-1.whl,target=/run/wheels/nvidia-cudnn-1.whl \
    --mount=type=bind,source=packages/torch-large/nvidia-nccl-1.whl,target=/run/wheels/nvidia-nccl-1.whl \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    printf '%s\n' \
        'nvidia-cudnn==1 --hash=sha256:448ff6aae534a869c14f016f709e69159a2fbe49dcfa2f28bc7b1a229e1ed5cc' \
        'nvidia-nccl==1 --hash=sha256:b384d6bca1a4b0428fefe1a4df3276db3fdd5c890d84ac9790e12e2f8d39c2bd' \
    | PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r - \
    && rm -f /tmp/uv-*.lock \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,source=packages/torch,target=/run/wheels \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    PINS=53374578f931 PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /run/wheels/pins.txt \
    && rm -f /tmp/uv-*.lock \
    && SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries
LABEL cuimg.python="3.10"

# The compilers, and a virtual environment with the build's requirements.
FROM docker.io/nvidia/cuda@sha256:3e916d730433619e9e1218dc821e42878524169757ea63b5429f257b1681917e AS toolchain
USER 0
RUN --mount=type=bind,source=packages/system,target=/run/packages \
    cd /run/packages \
    && PINS=354cc902c2a2 sha256sum --check --quiet pins.txt \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --allow-downgrades \
        --allow-change-held-packages ./*.deb \
    && rm -rf /var/log/apt/* /var/log/dpkg.log /var/log/alternatives.log /var/cache/apt/*.bin /var/cache/ldconfig/*
ADD sysroot.tar /
RUN --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    SCRIPTS=DIGEST /opt/python/bin/python3 -B /run/builder sysroot.main
RUN --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,from=python,source=/opt/python,target=/opt/python \
    --mount=type=bind,source=packages/build,target=/run/wheels \
    PINS=9b7ca2638020 SCRIPTS=DIGEST \
    /opt/python/bin/python3 -B /run/builder compile.python_environment
LABEL cuimg.cuda="13.0.1"
