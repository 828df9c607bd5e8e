
FROM localhost/cuimg/stage:required-82ae23fc2df0 AS check
RUN --mount=type=bind,source=out/wheels.txt,target=/run/copied/wheels.txt \
    --mount=type=bind,source=out/needs.json,target=/run/copied/needs.json \
    --mount=type=bind,source=uv,target=/run/uv \
    --mount=type=bind,source=out/wheels,target=/run/wheels \
    --mount=type=bind,source=cuimg/builder,target=/run/builder \
    --mount=type=bind,from=localhost/cuimg/stage:toolchain-f16fa75bdcc0,target=/run/base \
    --mount=type=bind,source=out/stubs,target=/run/copied/stubs \
    --mount=type=bind,source=cuimg/plan.json,target=/run/copied/plan.json \
    mkdir -p /usr/share/cuimg \
    && cp -R /run/copied/wheels.txt /usr/share/cuimg/ \
    && mkdir -p /usr/share/cuimg \
    && cp -R /run/copied/needs.json /usr/share/cuimg/ \
    && PYTHONDONTWRITEBYTECODE=1 /run/uv/uv pip install --quiet --python "$(command -v python3)" \
        --break-system-packages --no-config --no-cache --no-index --no-deps --no-installer-metadata --require-hashes \
        --find-links /run/wheels -r /usr/share/cuimg/wheels.txt \
    && rm -f /tmp/uv-*.lock \
    && PYTHONPYCACHEPREFIX=/run/base/opt/bytecode SCRIPTS=DIGEST python3 -B /run/builder image.cuda_libraries \
        /usr/share/cuimg/needs.json /run/base \
    && mkdir -p / \
    && cp -R /run/copied/stubs /stubs \
    && mkdir -p / \
    && cp -R /run/copied/plan.json / \
    && PYTHONPYCACHEPREFIX=/run/base/opt/bytecode python3 -B /run/builder image.isolate /usr/share/cuimg/needs.json /run/base /plan.json \
    && touch /checked

FROM scratch AS checked
COPY --from=check /checked /
