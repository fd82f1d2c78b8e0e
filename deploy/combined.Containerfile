# Adds Hibiscus MCP to an image that already holds Hibiscus. From the checkout:
#
#   podman build --target build -t localhost/hibiscus-mcp-build .
#   podman build -f deploy/combined.Containerfile --build-arg HIBISCUS_IMAGE=YOUR-IMAGE -t localhost/hibiscus-with-mcp .
#
# The binary is static, so any Linux base will do. Let that image's init start
# `hibiscus-mcp serve` beside Hibiscus, and wait 60 s for it at stop.
ARG HIBISCUS_IMAGE
FROM $HIBISCUS_IMAGE
COPY --from=localhost/hibiscus-mcp-build /out/hibiscus-mcp /usr/local/bin/hibiscus-mcp
ENV HIBISCUS_MCP_UPSTREAM_URL=https://127.0.0.1:8080 HIBISCUS_MCP_HOST=0.0.0.0
EXPOSE 8000
