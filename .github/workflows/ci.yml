name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false # the checks run as root, with root's caches
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Allow the user namespaces that rootless Podman and user units need
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run every check
        run: |
          sudo chown -R root .
          sudo env PATH="$PATH" CI=true bash .ci/run
      - name: Hand the checkout back
        if: always()
        run: sudo chown -R "$USER" .
