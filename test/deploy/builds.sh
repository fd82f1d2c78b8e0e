#!/usr/bin/env bash
# Checks every way to a binary. .ci/deploy runs it, and sets WORK, VERSION and PARTS.
set -euo pipefail
# shellcheck source=test/deploy/client.sh
source test/deploy/client.sh
cd "$WORK/checkout"

readonly MODULE=github.com/hibiscus-mcp/hibiscus-mcp
readonly FLAGS=(-trimpath '-tags=nobadger,nomysql,nopgx' '-ldflags=-s -w')
export CGO_ENABLED=0 SMOKE_SIMULATOR=$WORK/simulator SMOKE_VERSION=$VERSION

# Builds give way to checks that run meanwhile, and trade memory for time.
quietly() { GOGC=400 nice "$@" >"$WORK/output" 2>&1 || fail "$* failed: $(tail -n 40 "$WORK/output")"; }

check_xcaddy() {
	local caddy="$WORK/my caddy" plugin="$WORK/my plugin"
	mkdir "$plugin"
	printf 'module example.org/plugin\n' >"$plugin/go.mod"
	printf 'package plugin\n' >"$plugin/plugin.go"
	(cd "$WORK" && quietly checkout/xcaddy.build 'my caddy' --with 'example.org/plugin=./my plugin')
	quietly "$caddy" list-modules
	grep -qx http.handlers.hibiscus_mcp "$WORK/output" || fail "the module is not listed"
	quietly "$caddy" build-info
	grep -q example.org/plugin "$WORK/output" || fail "the further plugin is missing"
	test/deploy/smoke "$caddy"
	test/deploy/smoke "$caddy" run --config Caddyfile.example --adapter caddyfile
}

check_go_install() {
	GOBIN=$WORK/from-checkout quietly go install "${FLAGS[@]}" -buildvcs=true .
	local downloaded
	downloaded=file://$(go env GOMODCACHE)/cache/download
	# Git is told that the module's URL means our copy.
	GOBIN=$WORK/from-url GOPRIVATE=${MODULE%/*} GOMODCACHE=$WORK/modules GOFLAGS=-modcacherw GONOSUMDB='*' \
		GOPROXY=$downloaded \
		GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD.insteadOf" GIT_CONFIG_VALUE_0=https://$MODULE GIT_ALLOW_PROTOCOL=file \
		quietly go install "${FLAGS[@]}" "$MODULE@main"
	local source
	for source in from-checkout from-url; do
		quietly env --ignore-environment --chdir=/ "$WORK/$source/hibiscus-mcp" demo --once --listen 127.0.0.1:0
		test/deploy/smoke "$WORK/$source/hibiscus-mcp"
	done
	pass "go install gives a binary that runs the demo"
}

# The other two processors would each need a cold build.
check_release() {
	quietly .ci/binaries "$WORK/release" "$(go env GOHOSTARCH)"
	(cd "$WORK/release" && sha256sum --check --quiet SHA256SUMS) || fail "the checksums do not match"
	local binary=("$WORK"/release/hibiscus-mcp-*)
	same "the binary's version" "$("${binary[0]}" version | head -n 1)" "Hibiscus MCP $VERSION"
	! ldd "${binary[0]}" >/dev/null 2>&1 || fail "the binary is not static"
	test/deploy/smoke "${binary[0]}"
}

go mod download
go build "${FLAGS[@]}" -o "$SMOKE_SIMULATOR" ./internal/simulator/cmd/hibiscus-simulator
if wanted builds; then
	check_xcaddy
	check_go_install
	check_release
else
	go build "${FLAGS[@]}" -o /dev/null . # fills the cache that the home server builds from
fi
