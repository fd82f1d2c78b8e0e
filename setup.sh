#!/usr/bin/env bash
# Builds ./hibiscus-mcp and runs its setup command.
set -euo pipefail

readonly GO_VERSION=1.26.8
readonly MODULE=github.com/hibiscus-mcp/hibiscus-mcp

# say ENGLISH GERMAN chooses as the binary does.
say() {
	if [[ ${LC_ALL:-${LC_MESSAGES:-${LANG:-}}} =~ ^de([_.@-]|$) ]]; then shift; fi
	printf '%s\n' "$1"
}

usage() {
	say 'Usage: ./setup.sh [--no-config] [--start[=service|container]] [-h]

Builds Hibiscus MCP, asks where Hibiscus is, what the assistant may do and from
where, and offers to start it. Without a terminal it takes the settings from
the environment. docs/deploy.md has the details.

  --no-config  ask nothing, and use the settings files that are here
  --start      the same, and then start the server, as after an update
  -h, --help   show this text' \
		'Aufruf: ./setup.sh [--no-config] [--start[=service|container]] [-h]

Baut Hibiscus MCP, fragt, wo Hibiscus läuft, was der Assistent darf und von wo
aus, und bietet an, den Server zu starten. Ohne Terminal gelten die
Umgebungsvariablen. README.de.md führt bis zur ersten Überweisung.

  --no-config  nichts fragen und die gespeicherten Einstellungen verwenden
  --start      ebenso, und dann den Server starten, etwa nach einem Update
  -h, --help   diesen Text zeigen'
}

fail() {
	say "setup.sh: $1" "setup.sh: $2" >&2
	exit 1
}

# is_recent_go succeeds if the given go command satisfies go.mod.
is_recent_go() {
	local has needs
	has=$("$1" env GOVERSION 2>/dev/null) || return 1
	needs=go$(sed -n 's/^go \([0-9.]*\).*/\1/p' go.mod)
	[[ $has == go* ]] && printf '%s\n' "$needs" "$has" | sort --check=quiet --version-sort
}

download() {
	if command -v curl >/dev/null; then
		curl --fail --silent --show-error --location --connect-timeout 20 --output "$2" "$1"
	elif command -v wget >/dev/null; then
		wget --quiet --timeout=20 --tries=2 --output-document="$2" "$1"
	else
		fail "there is no Go, and neither curl nor wget to download it: install one of the three" \
			"Es gibt kein Go und weder curl noch wget, um es zu laden. Installieren Sie eines der drei."
	fi || fail "cannot download $1: check the network, or install Go $GO_VERSION or later yourself" \
		"$1 lässt sich nicht laden. Prüfen Sie das Netzwerk, oder installieren Sie Go ab $GO_VERSION selbst."
}

install_go() {
	local platform url expected actual
	case $(uname -sm) in
	'Linux x86_64') platform=linux-amd64 ;;
	'Linux aarch64') platform=linux-arm64 ;;
	'Linux armv'[67]l) platform=linux-armv6l ;;
	*) fail "there is no Go download for $(uname -sm) here: install Go $GO_VERSION or later yourself" \
		"Für $(uname -sm) gibt es hier kein Go. Installieren Sie Go ab $GO_VERSION selbst." ;;
	esac
	url=${HIBISCUS_MCP_GO_MIRROR:-https://dl.google.com/go}/go$GO_VERSION.$platform.tar.gz

	say "Installing Go $GO_VERSION under .runtime/" "Go $GO_VERSION wird unter .runtime/ installiert."
	mkdir -p .runtime
	unpacked=$(mktemp -d .runtime/download.XXXXXX)
	trap 'rm -rf "$unpacked"' EXIT
	expected=${HIBISCUS_MCP_GO_SHA256:-}
	if [[ -z $expected ]]; then
		download "$url.sha256" "$unpacked/checksum"
		expected=$(head -c 64 "$unpacked/checksum")
	fi
	download "$url" "$unpacked/go.tar.gz"
	actual=$(sha256sum <"$unpacked/go.tar.gz")
	[[ ${actual%% *} == "${expected,,}" ]] ||
		fail "the checksum of $url does not match, so nothing was installed: try again, or install Go yourself" \
			"Die Prüfsumme von $url stimmt nicht, darum wurde nichts installiert. Versuchen Sie es erneut, oder installieren Sie Go selbst."
	tar -xzf "$unpacked/go.tar.gz" -C "$unpacked"
	rm -rf .runtime/go
	mv "$unpacked/go" .runtime/go
}

for option in "$@"; do
	case $option in
	--no-config | --start | --start=service | --start=container) ;;
	-h | --help) usage && exit ;;
	*) say "setup.sh: unknown option $option" "setup.sh: Die Option $option gibt es nicht." >&2 && usage >&2 && exit 2 ;;
	esac
done

cd -- "$(dirname -- "$(realpath -- "${BASH_SOURCE[0]}")")"
go=go
if ! is_recent_go "$go"; then
	unset GOROOT
	go=$PWD/.runtime/go/bin/go
	is_recent_go "$go" || install_go
fi

version=
if [[ -e .git ]]; then
	version=$(git describe --tags --always --dirty | tr -cd 'A-Za-z0-9._+/-') || version=
fi
say "Building ./hibiscus-mcp; the first time takes some minutes." "./hibiscus-mcp wird gebaut. Beim ersten Mal dauert das einige Minuten."
# These flags are also in xcaddy.build and the Containerfile, so that all share Go's build cache.
CGO_ENABLED=0 "$go" build -trimpath -tags=nobadger,nomysql,nopgx -buildvcs=false \
	-ldflags="-s -w -X $MODULE/internal/version.stamped=$version" -o hibiscus-mcp .
./hibiscus-mcp setup "$@"
