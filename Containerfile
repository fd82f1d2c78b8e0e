# podman build --format docker --build-arg VERSION="$(git describe --tags --always --dirty)" -t localhost/hibiscus-mcp .

# Go cross-compiles, so no stage runs under emulation.
FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.26-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
# These flags are also in setup.sh and xcaddy.build, so that all share Go's build cache.
RUN --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOARCH="$TARGETARCH" go build -trimpath -tags=nobadger,nomysql,nopgx -buildvcs=false \
    -ldflags="-s -w -X github.com/hibiscus-mcp/hibiscus-mcp/internal/version.stamped=$VERSION" \
    -o /out/hibiscus-mcp .

FROM docker.io/library/alpine:3.23
ARG VERSION
LABEL org.opencontainers.image.title="Hibiscus MCP" \
      org.opencontainers.image.licenses="MIT" \
      org.opencontainers.image.version="$VERSION"
COPY --from=build /out/hibiscus-mcp /usr/local/bin/hibiscus-mcp
USER 65532:65532
ENV HIBISCUS_MCP_HOST=0.0.0.0
EXPOSE 8000
# The port is unquoted so that the shell trims it, as the server does.
HEALTHCHECK --interval=30s --timeout=5s --start-period=10s \
    CMD set -- $HIBISCUS_MCP_PORT; wget -q -Y off -O /dev/null "http://127.0.0.1:${1:-8000}/healthz"
ENTRYPOINT ["/usr/local/bin/hibiscus-mcp"]
CMD ["serve"]
