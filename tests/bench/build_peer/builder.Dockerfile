# What the peers start from: cuimg's base, Python and pinned packages, and the tools. It is built outside the timing.
ARG BASE
FROM $BASE
ARG PYTHON
COPY tools /opt/tools
ENV PATH="/opt/build/bin:$PATH" PYTHONPYCACHEPREFIX=/opt/bytecode LC_ALL=C.UTF-8
# The dry run leaves the bytecode of pip, the backend and torch, which a developer's machine would have.
RUN --mount=type=bind,from=$PYTHON,source=/opt/python,target=/opt/python --mount=type=bind,target=/run/context \
    /opt/python/bin/python3 -m venv --system-site-packages --without-pip /opt/build \
    && /run/context/uv/uv pip install --quiet --python /opt/build --no-cache --no-index --no-deps \
        --find-links /run/context/packages/build -r /run/context/packages/build/pins.txt \
    && cp -r /opt/tools/python/pip /opt/build/lib/python*/site-packages \
    && cp -r /run/context/source /tmp/source \
    && python -m pip install --dry-run --no-index --no-deps --no-build-isolation /tmp/source \
    && rm -r /tmp/source
