version: "2"

run:
  timeout: 15m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      rules:
        only-caddymodule-imports-caddy:
          files: ["$all", "!**/caddymodule/**", "!**/main.go"]
          deny:
            - pkg: github.com/caddyserver/caddy
              desc: only caddymodule knows Caddy
        imports-run-one-way:
          files: ["**/internal/**", "!$test"]
          deny:
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp/mcpcore
              desc: mcpcore imports internal, not the reverse
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp/caddymodule
              desc: caddymodule imports internal, not the reverse
        only-caddymodule-imports-the-commands:
          files: ["$all", "!**/caddymodule/**", "!**/internal/cli/**", "!**/test/**"]
          deny:
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp/internal/cli
              desc: the server does not depend on its commands
        client-stands-alone:
          files: ["**/hibiscus/*.go", "**/hibiscus/sepa/*.go", "!$test"]
          list-mode: lax
          allow: [github.com/hibiscus-mcp/hibiscus-mcp/hibiscus, github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream]
          deny:
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp
              desc: the client of Hibiscus knows nothing of the server
        tools-know-no-http:
          files: ["**/internal/tools/**", "!$test"]
          deny:
            - pkg: net/http
              desc: a tool knows no HTTP
        transfer-knows-no-transport:
          files: ["**/internal/transfer/**", "**/internal/synclog/**", "**/internal/policy/**", "!$test"]
          deny:
            - pkg: net/http
              desc: the payment sequence knows no HTTP
            - pkg: github.com/modelcontextprotocol
              desc: the payment sequence knows no MCP
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp/internal/auth
              desc: the payment sequence is told who calls
        simulator-stands-alone:
          files: ["**/internal/simulator/**", "!$test"]
          deny:
            - pkg: github.com/hibiscus-mcp/hibiscus-mcp/hibiscus
              desc: a fault shared by client and simulator would go unseen
    misspell:
      mode: restricted # comments only: many strings are German
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      checks: ["all", "-ST1005"] # errors are sentences for people and models
    revive:
      enable-default-rules: true
      rules:
        - name: error-strings
          disabled: true
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
