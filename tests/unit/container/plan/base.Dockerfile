
# debian12-cuda13.0, laid out and labelled as the nvidia/cuda images are.
FROM scratch AS runtime
ADD root.tar /
ADD cuda-runtime-1.tar /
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
RUN --mount=type=bind,source=packages/base-system-devel,target=/run/packages \
    cd /run/packages \
    && PINS=66417ca3b0cd sha256sum --check --quiet pins.txt \
    && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --allow-downgrades \
        --allow-change-held-packages ./*.deb \
    && rm -rf /var/log/apt/* /var/log/dpkg.log /var/log/alternatives.log /var/cache/apt/*.bin /var/cache/ldconfig/*
ADD cuda-devel.tar /
ENV NV_CUDA_CUDART_DEV_VERSION="13.0.2" \
    LIBRARY_PATH="/usr/local/cuda/lib64/stubs"
