# shellcheck shell=bash disable=SC2154,SC2034 # host.sh sources this, and shares variables with it
# The guided set-up: from an empty home to a payment that is approved with a passkey,
# on this machine, in a network, and by each of the three ways to port 443.

# Loopback stands in for the internet: the public name leads to 127.0.0.2.
readonly PUBLIC_NAME=bank.example.org PUBLIC_IP=127.0.0.2 STAND_IN_ROOT=$WORK/stand-ins/caddy/pki/authorities/local/root.crt
printf '%s %s\n127.0.0.1 server.example.org\n' "$PUBLIC_IP" "$PUBLIC_NAME" >>/etc/hosts

start_afresh() {
	owner systemctl --user stop hibiscus-mcp.service 2>/dev/null || true
	rm -rf "$CHECKOUT"/{hibiscus-mcp[._]*,Caddyfile,storage} "$WORK/device" "$OWNER_HOME"/.{config,local/state}/hibiscus-mcp
}

# set_up [QUESTION ANSWER]... is the one command, which also starts the service.
set_up() {
	start_afresh
	converse 'Address of' "$simulator_url" 'master password' "$PASSWORD" "$@"
	! grep -q Wiese "$WORK/setup.out" || fail "the password showed on the screen"
	cp "$WORK/setup.out" "$WORK/guide"
}

# check_tan_handler: the address and the password that setup printed reach the handler, which wants a POST.
check_tan_handler() {
	same "the TAN handler's answer" "$(http --output /dev/null --write-out '%{http_code}' \
		--user "any:$(sed -n 's/^  Passwort  *//p' "$WORK/guide")" "$(sed -n 's/^  URL des XML-RPC Servers  *//p' "$WORK/guide")")" 405
}

# approve_payment EUROS [ROOT CERTIFICATE]
approve_payment() {
	HOME=$WORK NODE_EXTRA_CA_CERTS=${2:-} "$WORK/node" "$WORK/test/deploy/owner.mjs" "$WORK/guide" "$WORK/device" "$1" ||
		fail "no approved payment after: $(<"$WORK/guide")"
	same "payments of $1 euros" "$(simulator_stats "[.payments[] | select(.cents == $1 * 100)] | length")" 1
}

check_on_this_machine() {
	set_up
	is_healthy http://localhost:8000 || fail "setup has not started the service: $(<"$WORK/guide")"
	check_tan_handler
	approve_payment 51
	verify_unit ./hibiscus-mcp.service
	run_doctor user
	same "doctor's faults and warnings" "$(grep -E '^(FAIL|warn)' "$WORK/doctor.out")" ''
	same "what git sees" "$(owner git status --porcelain)" ''
	same "what others can read of the storage" "$(find "$CHECKOUT/storage" -perm /077)" ''

	cp "$CHECKOUT/Caddyfile" "$WORK/Caddyfile.first"
	converse
	cmp "$CHECKOUT/Caddyfile" "$WORK/Caddyfile.first" || fail "a second run changed the Caddyfile"
	grep -q '^You have a passkey' "$WORK/setup.out" || fail "a second run does not know the passkey: $(<"$WORK/setup.out")"
	run_setup ./setup.sh --start
	await "the updated service" is_healthy http://localhost:8000
	approve_payment 52
	pass "one command leads to a payment approved with a passkey, which outlives an update"
}

# It goes on from there, with a Hibiscus that only the container can find.
check_in_container() {
	local owner_env=("${owner_env[@]}" "$WITH_GO")
	converse 'Address of' https://hibiscus:8080 'Keep this address' yes 'Podman network' edge.network 'Start the server' 2
	await "the container" is_healthy http://localhost:8000
	approve_payment 53
	run_doctor container
	grep -q '^ok *storage' "$WORK/doctor.out" || fail "doctor in the container: $(<"$WORK/doctor.out")"
	pass "the container takes over, with the same passkey and token"
}

check_reading_only() {
	local token
	set_up 'What may' 1
	token=$(grep -om 1 'hmcp_[A-Za-z0-9_-]*' "$WORK/guide")
	await "the service" is_healthy http://localhost:8000
	same "the balance's account" "$(call_tool http://localhost:8000 "$token" get_balance '{"account_id":"1"}' | jq -r .count)" 1
	same "what it has stored" "$(find "$OWNER_HOME" -path '*/containers' -prune -o \( -name caddy -o -name storage \) -type d -not -path '*/internal/*' -print)" ''
	! grep -qE '^(StateDirectory|BindPaths)=|^Volume=.*:(U|z)$' "$CHECKOUT"/hibiscus-mcp.{service,container} || fail "a unit has a place to write"
	pass "a set-up that only reads writes nothing"
}

check_in_my_network() {
	local root client owner_env=("${owner_env[@]}" LANG=de_DE.UTF-8)
	start_afresh
	converse 'Adresse Ihres' "$simulator_url" 'Zertifikat speichern' j 'Master-Passwort' "$PASSWORD" \
		'Was darf' 3 'allein' '20,50' 'Tageslimit' 30 'Von wo aus' 2 'Name dieses Rechners' server.example.org
	cp "$WORK/setup.out" "$WORK/guide"
	grep -qx $'\t\tlanguage de' "$CHECKOUT/Caddyfile" || fail "the Caddyfile lacks the language"
	root=$(sed -n 's/^  \(.*root\.crt\)$/\1/p' "$WORK/guide")
	client=(curl --cacert "$root")
	await "the service" is_healthy https://server.example.org:8443
	pay https://server.example.org:8443 "$(grep -om 1 'hmcp_[A-Za-z0-9_-]*' "$WORK/guide")" 19
	approve_payment 54 "$root"
	check_tan_handler
	pass "in a network and in German, it pays alone up to the limit, and asks above the day's too"
}

stand_ins=()
# stand_in_caddy reads the sites of a Caddy that signs its own certificates.
stand_in_caddy() {
	printf '{\nadmin off\nlocal_certs\nskip_install_trust\nauto_https disable_redirects\ndefault_bind %s\n}\n%s\n' "$PUBLIC_IP" "$(cat)" >"$WORK/stand-in.Caddyfile"
	XDG_DATA_HOME=$WORK/stand-ins XDG_CONFIG_HOME=$WORK/stand-ins "$CHECKOUT/hibiscus-mcp" run --config "$WORK/stand-in.Caddyfile" 2>"$WORK/stand-in.log" &
	stand_ins+=($!)
	await "the stand-in's certificate" install -m 644 "$STAND_IN_ROOT" "$WORK/public-root.crt"
}

stand_in_socat() {
	socat "$@" &
	stand_ins+=($!)
}

# check_from_the_phone EUROS: an app connects and pays on port 443, and doctor sees that way too.
check_from_the_phone() {
	local client=(curl --cacert "$WORK/public-root.crt") owner_env=("${owner_env[@]}" "SSL_CERT_FILE=$WORK/public-root.crt")
	await "port 443" is_healthy "https://$PUBLIC_NAME"
	approve_payment "$1" "$WORK/public-root.crt"
	check_tan_handler
	run_doctor user
	grep -q "^ok *oauth *https://$PUBLIC_NAME/mcp answers" "$WORK/doctor.out" || fail "doctor: $(<"$WORK/doctor.out")"
	kill "${stand_ins[@]}"
	wait "${stand_ins[@]}" || true
	stand_ins=()
}

check_proxy() {
	set_up 'From where' 3 'port 443' 1 'public name' "$PUBLIC_NAME"
	stand_in_caddy < <(sed -n "/^  $PUBLIC_NAME {/,/^  }/p" "$WORK/guide")
	check_from_the_phone 55
	pass "port 443 by a proxy, with the site that setup printed"
}

# The tunnel's far end holds the certificate, and its near end calls the address that setup printed.
check_tunnel() {
	set_up 'From where' 3 'port 443' 3 'public name' "$PUBLIC_NAME"
	stand_in_socat "UNIX-LISTEN:$WORK/tunnel.sock,fork" "TCP:$(sed -n 's|^  http://||p' "$WORK/guide")"
	stand_in_caddy < <(printf '%s {\nreverse_proxy unix/%s\n}\n' "$PUBLIC_NAME" "$WORK/tunnel.sock")
	check_from_the_phone 56
	pass "port 443 by a tunnel"
}

# The one edit names the stand-in for a public authority, which checks the name through the router.
check_router() {
	start_afresh
	converse 'Address of' "$simulator_url" 'master password' "$PASSWORD" 'From where' 3 'port 443' 2 'public name' "$PUBLIC_NAME" 'Start the server' 2
	cp "$WORK/setup.out" "$WORK/guide"
	stand_in_socat "TCP-LISTEN:443,bind=$PUBLIC_IP,fork,reuseaddr" "TCP:127.0.0.1:$(sed -n 's/.*port 443 to port \([0-9]*\) .*/\1/p' "$WORK/guide")"
	stand_in_caddy < <(printf '%s:9443 {\nacme_server\n}\n' "$PUBLIC_IP")
	await "the authority" http --fail --cacert "$WORK/public-root.crt" "https://$PUBLIC_IP:9443/acme/local/directory"
	owner cp "$WORK/public-root.crt" storage/authority.crt
	owner sed -i "s|^\tadmin off|&\n\tacme_ca https://$PUBLIC_IP:9443/acme/local/directory\n\tacme_ca_root storage/authority.crt|" Caddyfile
	grep -q 'acme_ca https' "$CHECKOUT/Caddyfile" || fail "the Caddyfile does not name the stand-in"
	start_variant user
	check_from_the_phone 57
	pass "port 443 by a router, through which the server gets its certificate"
}

check_on_this_machine
if wanted container edge; then check_in_container; fi
check_reading_only
check_in_my_network
check_proxy
check_tunnel
check_router
