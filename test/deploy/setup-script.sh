# shellcheck shell=bash disable=SC2154,SC2034 # host.sh sources this, and shares variables with it
# setup.sh: its options, its Go download, and its questions at a terminal.

check_options() {
	local status=0
	[[ $(owner ./setup.sh -h) == Usage* ]] || fail "-h shows no usage"
	[[ $(owner LANG=de_DE.UTF-8 ./setup.sh -h) == Aufruf* ]] || fail "-h does not follow the locale"
	owner ./setup.sh --wrong 2>/dev/null || status=$?
	same "the status of an unknown option" "$status" 2
}

# The mirror is a mock, whose Go hands over to the real one. The Go on the PATH is too old.
check_go_download() {
	local mirror=$WORK/mirror archive
	archive=go$(sed -n 's/^readonly GO_VERSION=//p' setup.sh).linux-$(dpkg --print-architecture).tar.gz
	mkdir -p "$mirror"/{go/bin,old}
	printf '#!/bin/sh\nexec %s "$@"\n' "$WORK/go/root/bin/go" >"$mirror/go/bin/go"
	printf '#!/bin/sh\necho go1.9.7\n' >"$mirror/old/go"
	chmod +x "$mirror"/{go/bin,old}/go
	tar -czf "$mirror/$archive" -C "$mirror" go
	busybox httpd -f -p 127.0.0.1:8070 -h "$mirror" &
	local httpd=$! without_go=("PATH=$mirror/old:/usr/bin" HIBISCUS_MCP_GO_MIRROR=http://127.0.0.1:8070)
	await "the mirror" http --fail "http://127.0.0.1:8070/$archive"

	refuses() {
		! owner "${without_go[@]}" "${@:2}" ./setup.sh </dev/null >"$WORK/setup.out" 2>&1 || fail "setup.sh went on, but should say: $1"
		grep -q "$1" "$WORK/setup.out" || fail "setup.sh should say '$1': $(<"$WORK/setup.out")"
		same "what is left in .runtime" "$(ls -A "$CHECKOUT/.runtime")" ''
	}
	refuses "cannot download"
	: >"$mirror/$archive.sha256"
	refuses "does not match"
	sha256sum </dev/null | head -c 64 >"$mirror/$archive.sha256"
	refuses "does not match"
	sha256sum <"$mirror/$archive" | head -c 64 >"$mirror/$archive.sha256"
	refuses "does not match" HIBISCUS_MCP_GO_SHA256=0000

	run_setup "${without_go[@]}" ./setup.sh
	kill "$httpd"
	run_setup "${without_go[@]}" ./setup.sh --no-config
	rm -r "$CHECKOUT"/{.runtime,hibiscus-mcp[._]*}
	pass "setup.sh installs Go once, and only if its checksum matches"
}

# A set-up from variables is asked only about Hibiscus.
check_questions() {
	owner sh -c "echo HIBISCUS_MCP_GATEWAY=$TOKEN >hibiscus-mcp.env"
	converse 'Address of' "$simulator_url" '(hidden): ' "$PASSWORD" 'Start the server' 2
	local stored
	# shellcheck disable=SC2016 # the owner's shell expands these
	mapfile -t stored < <(owner sh -c '. ./hibiscus-mcp.env; printf "%s\n" "$HIBISCUS_STORE_PASSWORD" "$HIBISCUS_MCP_GATEWAY"')
	same "the typed password" "${stored[0]}" "$PASSWORD"
	same "the token" "${stored[1]}" "$TOKEN"
	! grep -qe Wiese -e "${stored[1]}" "$WORK/setup.out" || fail "a secret showed on the screen"
	same "the files' modes" "$(stat -c %a "$CHECKOUT"/hibiscus-mcp[._]* | xargs)" '600 600 600 600 600'
	same "what git sees" "$(owner git status --porcelain)" ''
	rm "$CHECKOUT"/hibiscus-mcp[._]*
	pass "setup.sh asks at a terminal, with secrets hidden"
}

check_options
check_go_download
check_questions
