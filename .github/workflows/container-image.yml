name: Container image

on:
  workflow_dispatch:

permissions:
  contents: read

concurrency: container-image

jobs:
  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
      packages: write
    env:
      ARCHITECTURES: amd64 arm64
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the version comes from the tags
          persist-credentials: false
      - uses: actions/setup-go@v6 # for the smoke test's simulator
        with:
          go-version: "1.26"
      - name: Install the emulator for arm64
        run: sudo apt-get update && sudo apt-get install --yes qemu-user-static

      - name: Build
        run: |
          version=$(git describe --tags --always | tr -c 'A-Za-z0-9._\n-' -)
          echo "VERSION=$version" >>"$GITHUB_ENV"
          for arch in $ARCHITECTURES; do
            podman build --format docker --platform "linux/$arch" --build-arg "VERSION=$version" -t "localhost/hibiscus-mcp:$arch" .
          done

      - name: Smoke test
        run: |
          for arch in $ARCHITECTURES; do
            SMOKE_VERSION=$VERSION test/deploy/smoke --image "localhost/hibiscus-mcp:$arch"
          done

      - name: Publish the images that were tested
        env:
          TOKEN: ${{ github.token }}
          IS_DEFAULT_BRANCH: ${{ github.ref_name == github.event.repository.default_branch }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          podman login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          podman manifest create localhost/hibiscus-mcp:all
          for arch in $ARCHITECTURES; do
            podman manifest add localhost/hibiscus-mcp:all "containers-storage:localhost/hibiscus-mcp:$arch"
          done
          podman manifest push --all --format v2s2 localhost/hibiscus-mcp:all "docker://$image:$VERSION"
          if [ "$IS_DEFAULT_BRANCH" = true ]; then
            podman manifest push --all --format v2s2 localhost/hibiscus-mcp:all "docker://$image:latest"
          fi
