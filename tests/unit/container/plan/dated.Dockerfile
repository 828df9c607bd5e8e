
FROM scratch AS compile
COPY out /out

# The wheel. The CUDA libraries that it requires are those that it was built against.
FROM localhost/cuimg/stage:required-82ae23fc2df0 AS installed
RUN --mount=type=bind,from=compile,source=/out/wheels.txt,target=/run/copied/wheels.txt \
    --mount=type=bind,from=cuimg-launcher,target=/run/dating \
    umask 022 \
    && mkdir -p /usr/share/cuimg/ \
    && cp /run/copied/wheels.txt /usr/share/cuimg/ \
    && /run/dating/launcher date 315532800
RUN --mount=type=bind,from=compile,source=/out/needs.json,target=/run/copied/needs.json \
    --mount=type=bind,from=cuimg-launcher,target=/run/dating \
    umask 022 \
    && mkdir -p /usr/share/cuimg/ \
    && cp /run/copied/needs.json /usr/share/cuimg/ \
    && /run/dating/launcher date 315532800
RUN --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,from=compile,source=/out/wheels,target=/run/wheels \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=localhost/cuimg/stage:toolchain-f16fa75bdcc0,target=/run/base \
    --mount=type=bind,from=cuimg-launcher,target=/run/dating \
    PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /usr/share/cuimg/wheels.txt \
    && rm -f /tmp/uv-*.lock \
    && PYTHONPYCACHEPREFIX=/run/base/opt/bytecode SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries \
        /usr/share/cuimg/needs.json /run/base \
    && /run/dating/launcher date 315532800

# The import check. It first removes all that the wheel does not require, and takes the driver's stubs for a driver.
FROM installed AS check
COPY --from=compile /out/stubs /stubs
COPY cuimg/plan.json /
RUN --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=localhost/cuimg/stage:toolchain-f16fa75bdcc0,target=/run/base \
    PYTHONPYCACHEPREFIX=/run/base/opt/bytecode python3 -B /run/builder image.isolate /usr/share/cuimg/needs.json /run/base /plan.json \
    && touch /checked

FROM scratch AS checked
COPY --from=check /checked /

FROM installed AS image
RUN --mount=type=bind,from=check,source=/checked,target=/run/copied/checked \
    --mount=type=bind,from=cuimg-launcher,target=/run/dating \
    umask 022 \
    && mkdir -p /usr/share/cuimg/ \
    && cp /run/copied/checked /usr/share/cuimg/ \
    && /run/dating/launcher date 315532800
LABEL org.opencontainers.image.title="ext" \
    org.opencontainers.image.created="2023-11-14T22:13:20Z" \
    org.opencontainers.image.base.name="nvidia/cuda:13.0.1-runtime-ubuntu24.04" \
    org.opencontainers.image.base.digest="sha256:d92c6a81b2ff50096bcda80885427d1f59a25b5f483f7055523504925d16ab23" \
    org.opencontainers.image.source="https://example.org/team/project.git" \
    org.opencontainers.image.revision="aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa" \
    cuimg.archs="8.0 9.0a 12.0+PTX" \
    cuimg.recipe="e1d8e552330911f9f779f85b6f2c00a15e790dcc3fbb3b28f5da1d660a30c5b8"
USER app
