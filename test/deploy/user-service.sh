# shellcheck shell=bash disable=SC2154,SC2034 # host.sh sources this, and shares variables with it
# The user service, under a real systemd user manager.

check_start_on_a_taken_port() {
	busybox httpd -f -p 127.0.0.1:8000 -h deploy &
	local httpd=$!
	await "the other server" http http://127.0.0.1:8000
	! owner ./hibiscus-mcp setup --start >"$WORK/start.out" 2>&1 || fail "a start on a taken port succeeded: $(<"$WORK/start.out")"
	grep -q 'port is taken' "$WORK/start.out" || fail "a start on a taken port: $(<"$WORK/start.out")"
	kill "$httpd"
}

check_user_service() {
	local url=http://127.0.0.1:8000 pid
	run_setup "HIBISCUS_MCP_UPSTREAM_URL=$simulator_url" "HIBISCUS_MCP_GATEWAY=$TOKEN" "HIBISCUS_STORE_PASSWORD=$PASSWORD" ./setup.sh
	verify_unit ./hibiscus-mcp.service
	check_start_on_a_taken_port
	start_variant user
	await "the user service" is_healthy "$url"
	same "the version" "$(server_version "$url" "$TOKEN")" "$VERSION"
	same "the unit file's state" "$(unit_property UnitFileState)" enabled
	run_doctor user
	pay "$url" "$TOKEN" 21

	pid=$(unit_property MainPID)
	same "what the service sees of the checkout" "$(ls -A "/proc/$pid/root$CHECKOUT")" hibiscus-mcp
	same "its limits" "$(grep -E '^(CapEff|NoNewPrivs|Seccomp):' "/proc/$pid/status" | cut -f 2 | xargs)" '0000000000000000 1 2'
	same "its root" "$(findmnt --task "$pid" --noheadings --output VFS-OPTIONS --mountpoint / | tail -n 1 | cut -d , -f 1)" ro
	check_restart_after_crash "$url" "$pid"
	check_stop_during_transfer "$url" 22
	pass "the user service pays, restarts after a crash, and finishes a transfer at stop"
}

# write_tls_caddyfile ANSWER writes an owner's Caddyfile that needs a place for certificates.
write_tls_caddyfile() {
	owner sh -c 'umask 077; cat >Caddyfile' <<-CADDYFILE
		{
			admin off
			skip_install_trust
			auto_https disable_redirects
		}
		localhost:8000 {
			hibiscus_mcp {
				upstream {\$HIBISCUS_MCP_UPSTREAM_URL}
				password {env.HIBISCUS_STORE_PASSWORD}
				gateway {env.MY_TOKEN}
			}
			respond /healthz ok
			respond /which $1
		}
	CADDYFILE
}

# check_tls_caddyfile CERTIFICATES EUROS: it serves, with the certificates kept in that folder.
check_tls_caddyfile() {
	local url=https://localhost:8000
	local client=(curl --cacert "$WORK/root.crt")
	await "the certificate authority" cp "$1/caddy/pki/authorities/local/root.crt" "$WORK/root.crt"
	await "the owner's Caddyfile" is_healthy "$url"
	pay "$url" 'my own token' "$2"
	owner systemctl --user restart hibiscus-mcp.service
	await "the same certificate authority after a restart" is_healthy "$url"
}

check_user_service_with_caddyfile() {
	write_tls_caddyfile first
	printf "export MY_TOKEN='my own token'\r\n" >>"$CHECKOUT/hibiscus-mcp.env"
	run_setup HIBISCUS_MCP_CADDYFILE=Caddyfile ./setup.sh
	verify_unit ./hibiscus-mcp.service
	start_variant user
	check_tls_caddyfile "$(unit_property Environment | grep -o 'XDG_DATA_HOME=[^ ]*' | cut -d = -f 2)" 23

	owner sed -i 's/gateway /gatway /' Caddyfile
	! owner systemctl --user reload hibiscus-mcp.service 2>/dev/null || fail "the reload of a broken Caddyfile succeeded"
	names_the_line() { [[ $(journal) == *'still in force'*Caddyfile:[0-9]* ]]; }
	await "the line of the fault in the journal" names_the_line
	same "the answer after a failed reload" "$(http --insecure https://localhost:8000/which)" first

	write_tls_caddyfile second
	owner systemctl --user reload hibiscus-mcp.service
	is_reloaded() { [[ $(http --insecure https://localhost:8000/which) == second ]]; }
	await "the reload" is_reloaded
	sed -i '/^HIBISCUS_MCP_CADDYFILE=/d' "$CHECKOUT/hibiscus-mcp_config.conf"
	pass "the user service runs and reloads the owner's Caddyfile, refuses a broken one, and keeps its certificates"
}

check_user_service
check_user_service_with_caddyfile
