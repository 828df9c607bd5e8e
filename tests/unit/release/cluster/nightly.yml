# Written by `cuimg workflow`. The cells are read from the recipes on each run, so a new cell needs no change here.
# Once it is edited, cuimg no longer replaces it. cuimg-sha256:3c15baf638e95d22
name: "Nightly demo"

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow_ref }}

defaults:
  run:
    shell: bash

jobs:
  plan:
    runs-on: ["ubuntu-24.04"]
    outputs:
      cells: ${{ steps.plan.outputs.cells }}
      planned: ${{ steps.plan.outputs.planned }}
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
          persist-credentials: false
      - name: Get cuimg
        run: |
          bash ci/get-cuimg.sh
      - name: Find the cells that changed
        id: plan
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
        run: |
          cuimg nightly recipe.yaml --phase=plan --to=s3://bucket/wheels --images=oci://ghcr.io/team \
            --output="$RUNNER_TEMP/nightly" --json | cuimg annotate -
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() && steps.plan.outputs.planned }}
        with:
          name: plan
          path: ${{ runner.temp }}/nightly
          overwrite: true
          retention-days: 7

  # What a failed shard did not compile, the build does.
  shard:
    name: shard ${{ matrix.shard }} of ${{ matrix.cell.folder }}
    needs: plan
    if: ${{ !cancelled() && needs.plan.outputs.cells }}
    runs-on: ["ubuntu-24.04"]
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.plan.outputs.cells) }}
        shard: [1,2,3]
    env:
      RECIPE: ${{ matrix.cell.recipe }}
      CELL: ${{ matrix.cell.cell }}
      FOLDER: ${{ matrix.cell.folder }}
      NUMBER: ${{ matrix.cell.number }}
      SHARD: ${{ matrix.shard }}/3
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
          persist-credentials: false
      - name: Get cuimg
        run: |
          bash ci/get-cuimg.sh
      - uses: actions/download-artifact@v8
        with:
          name: plan
          path: ${{ runner.temp }}/nightly
      - name: Compile one shard
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
        run: |
          cuimg nightly "$RECIPE" --cell="$CELL" --phase=build --shard="$SHARD" --shared-cache=s3://bucket/cache --images=oci://ghcr.io/team \
            --output="$RUNNER_TEMP/nightly" --json | cuimg annotate -

  build:
    name: build ${{ matrix.cell.folder }}
    needs:
      - plan
      - shard
    if: ${{ !cancelled() && needs.plan.outputs.cells }}
    runs-on: ["ubuntu-24.04"]
    permissions:
      contents: read
      packages: write
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.plan.outputs.cells) }}
    env:
      RECIPE: ${{ matrix.cell.recipe }}
      CELL: ${{ matrix.cell.cell }}
      FOLDER: ${{ matrix.cell.folder }}
      NUMBER: ${{ matrix.cell.number }}
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
          persist-credentials: false
      - name: Get cuimg
        run: |
          bash ci/get-cuimg.sh
      - uses: actions/download-artifact@v8
        with:
          name: plan
          path: ${{ runner.temp }}/nightly
      # The login lies in a folder that ends with the job. With no password, the runner's own logins count.
      - name: Log in to the registry
        env:
          LOGIN: ${{ github.actor }}
          PASSWORD: ${{ github.token }}
        run: |
          [ -n "$PASSWORD" ] || exit 0
          docker --config "$RUNNER_TEMP/docker" login ghcr.io --username "$LOGIN" --password-stdin <<<"$PASSWORD"
          echo "DOCKER_CONFIG=$RUNNER_TEMP/docker" >>"$GITHUB_ENV"
          echo "REGISTRY_AUTH_FILE=$RUNNER_TEMP/docker/config.json" >>"$GITHUB_ENV"
      - name: Build
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
        run: |
          cuimg nightly "$RECIPE" --cell="$CELL" --phase=build --shared-cache=s3://bucket/cache --images=oci://ghcr.io/team \
            --output="$RUNNER_TEMP/nightly" --json | cuimg annotate -
      - name: Pack the cell
        if: ${{ !cancelled() }}
        run: |
          tar -C "$RUNNER_TEMP/nightly" -cf "$RUNNER_TEMP/cell-$NUMBER.tar" "./$FOLDER"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: cell-${{ matrix.cell.number }}
          path: ${{ runner.temp }}/cell-${{ matrix.cell.number }}.tar
          overwrite: true
          retention-days: 7

  smoke:
    name: smoke ${{ matrix.cell.folder }}
    needs: [plan, build]
    if: ${{ !cancelled() && needs.plan.outputs.cells }}
    runs-on: ["self-hosted","gpu"]
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        cell: ${{ fromJSON(needs.plan.outputs.cells) }}
    env:
      RECIPE: ${{ matrix.cell.recipe }}
      CELL: ${{ matrix.cell.cell }}
      FOLDER: ${{ matrix.cell.folder }}
      NUMBER: ${{ matrix.cell.number }}
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
          persist-credentials: false
      - name: Get cuimg
        run: |
          bash ci/get-cuimg.sh
      - uses: actions/download-artifact@v8
        with:
          name: cell-${{ matrix.cell.number }}
          path: ${{ runner.temp }}
      - name: Smoke-test the wheel on a GPU
        run: |
          mkdir "$RUNNER_TEMP/nightly"
          tar -C "$RUNNER_TEMP/nightly" -xf "$RUNNER_TEMP/cell-$NUMBER.tar"
          cuimg nightly "$RECIPE" --cell="$CELL" --phase=smoke \
            --output="$RUNNER_TEMP/nightly" --json | cuimg annotate -
      - name: Pack the cell
        if: ${{ !cancelled() }}
        run: |
          tar -C "$RUNNER_TEMP/nightly" -cf "$RUNNER_TEMP/cell-$NUMBER.tar" "./$FOLDER"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: cell-${{ matrix.cell.number }}
          path: ${{ runner.temp }}/cell-${{ matrix.cell.number }}.tar
          overwrite: true
          retention-days: 7

  # It publishes the cells that passed, and fails if any did not. It also runs when nothing was built, to show
  # that in the index, and to finish for a run that was killed.
  publish:
    needs:
      - plan
      - build
      - smoke
    if: ${{ !cancelled() && needs.plan.outputs.planned }}
    runs-on: ["ubuntu-24.04"]
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v6
        with:
          submodules: recursive
          persist-credentials: false
      - name: Get cuimg
        run: |
          bash ci/get-cuimg.sh
      - uses: actions/download-artifact@v8
        with:
          name: plan
          path: ${{ runner.temp }}/nightly
      - uses: actions/download-artifact@v8
        with:
          pattern: cell-*
          merge-multiple: true
          path: ${{ runner.temp }}
      # The login lies in a folder that ends with the job. With no password, the runner's own logins count.
      - name: Log in to the registry
        env:
          LOGIN: ${{ github.actor }}
          PASSWORD: ${{ github.token }}
        run: |
          [ -n "$PASSWORD" ] || exit 0
          docker --config "$RUNNER_TEMP/docker" login ghcr.io --username "$LOGIN" --password-stdin <<<"$PASSWORD"
          echo "DOCKER_CONFIG=$RUNNER_TEMP/docker" >>"$GITHUB_ENV"
          echo "REGISTRY_AUTH_FILE=$RUNNER_TEMP/docker/config.json" >>"$GITHUB_ENV"
      - name: Publish
        env:
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}
          AWS_REGION: ${{ vars.AWS_REGION }}
          AWS_ENDPOINT_URL: ${{ vars.AWS_ENDPOINT_URL }}
        run: |
          shopt -s nullglob
          for cell in "$RUNNER_TEMP"/cell-*.tar; do
            tar -C "$RUNNER_TEMP/nightly" -xf "$cell"
          done
          cuimg nightly recipe.yaml --phase=publish --to=s3://bucket/wheels --images=oci://ghcr.io/team \
            --output="$RUNNER_TEMP/nightly" --json | cuimg annotate -
