name: Binaries

on:
  workflow_dispatch:

permissions:
  contents: read

concurrency: binaries

jobs:
  binaries:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write # to attach them to a tag's release
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - name: Install the emulator for ARM
        run: sudo apt-get update && sudo apt-get install --yes qemu-user-static

      - name: Build
        run: .ci/binaries "$RUNNER_TEMP/binaries"

      - name: Smoke test
        run: |
          for binary in "$RUNNER_TEMP"/binaries/hibiscus-mcp-*; do
            test/deploy/smoke "$binary"
          done

      - uses: actions/upload-artifact@v4
        with:
          name: binaries
          path: ${{ runner.temp }}/binaries

      - name: Attach them to the release, if this run is of a tag
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" >/dev/null 2>&1 || gh release create "$GITHUB_REF_NAME" --verify-tag --notes ''
          gh release upload "$GITHUB_REF_NAME" "$RUNNER_TEMP"/binaries/*
