# shellcheck shell=bash
# Assertions, and an MCP client made of curl and jq.

fail() {
	printf 'FAIL: %s\n' "$*" >&2
	exit 1
}

pass() { printf 'ok: %s\n' "$*"; }

# wanted PART... succeeds if one of them is in PARTS, or if that is empty.
wanted() {
	local part
	for part in "$@"; do [[ -n $PARTS && " $PARTS " != *" $part "* ]] || return 0; done
	return 1
}

# same WHAT GOT WANT
same() { [[ $2 == "$3" ]] || fail "$1: got '$2', want '$3'"; }

# await WHAT COMMAND... repeats the command until it succeeds, for at most a minute.
await() {
	local what=$1 deadline=$((SECONDS + 60))
	shift
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || fail "gave up waiting for $what"
		sleep 0.1
	done
}

# The curl to use. A check may put nsenter before it, or add options.
client=(curl)
http() { "${client[@]}" --silent --show-error --noproxy '*' --max-time 70 "$@"; }

is_healthy() { [[ $(http "$1/healthz") == ok ]]; }

readonly INITIALIZE='{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"check","version":"1"}}}'

# post URL BEARER BODY [CURL OPTION]...
post() {
	http "$1/mcp" --header 'Content-Type: application/json' --header 'Accept: application/json' \
		--header "Authorization:${2:+ Bearer $2}" --data "$3" "${@:4}"
}

# login_status URL BEARER [CURL OPTION]... prints the HTTP status of an initialize.
login_status() { post "$1" "$2" "$INITIALIZE" --output /dev/null --write-out '%{http_code}' "${@:3}"; }

server_version() { post "$1" "$2" "$INITIALIZE" | jq -r .result.serverInfo.version; }

# call_tool URL BEARER TOOL ARGUMENTS prints the tool's result.
call_tool() {
	local session
	session=$(post "$1" "$2" "$INITIALIZE" --dump-header - --output /dev/null | grep -i '^mcp-session-id:' | tr -d '\r')
	[[ -n $session ]] || fail "initialize at $1 gave no session"
	post "$1" "$2" '{"jsonrpc":"2.0","method":"notifications/initialized"}' --header "$session"
	post "$1" "$2" "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"$3\",\"arguments\":$4}}" --header "$session" |
		jq -c '.result.structuredContent // .'
}

# start_simulator BINARY OUTPUT [OPTION]... sets simulator_url and simulator_pid.
# shellcheck disable=SC2034 # the callers read both
start_simulator() {
	"$1" "${@:3}" >"$2" &
	simulator_pid=$!
	await "the simulator" grep -q '^https://' "$2"
	simulator_url=$(head -n 1 "$2")
}

simulator_stats() { curl --silent --show-error --noproxy '*' --insecure "$simulator_url/simulator/stats" | jq "$@"; }

# pay URL BEARER EUROS makes a transfer, and checks that the simulated bank got it once.
pay() {
	local result
	result=$(call_tool "$1" "$2" create_transfer \
		"{\"account_id\":\"1\",\"recipient_name\":\"Anna Lindqvist\",\"recipient_iban\":\"DE37999500000000002001\",\"amount\":$3,\"purpose\":\"Probe\"}")
	jq -e '.stored and .sync_status == "completed" and .order_status == "sent"' <<<"$result" >/dev/null || fail "the transfer gave $result"
	same "payments of $3 euros" "$(simulator_stats "[.payments[] | select(.cents == $3 * 100)] | length")" 1
}
