# The hand-written Dockerfile: all that seldom changes is in the builder's image, and the compiler cache is a mount.
ARG BUILDER
FROM $BUILDER AS compile
ARG PYTHON
COPY source /src
RUN --mount=type=bind,from=$PYTHON,source=/opt/python,target=/opt/python --mount=type=cache,target=/cache \
    sh /src/wheel.sh

FROM scratch
COPY --from=compile /out /
