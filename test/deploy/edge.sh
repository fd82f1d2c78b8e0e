# shellcheck shell=bash disable=SC2154,SC2034 # host.sh sources this, and shares variables with it
# The two edge proxy examples, as they are. With localhost as their domain, Caddy
# signs its own certificates and asks no public authority.

readonly EDGE_URL=https://mcp.localhost

# client_in CONTAINER makes the next requests come from that container's address.
client_in() {
	client=(nsenter --net --target "$(container_pid "$1")" curl --insecure --resolve "mcp.localhost:443:10.89.100.2")
}

container_ip() { owner podman inspect --format '{{.NetworkSettings.Networks.edge.IPAddress}}' "$1"; }

# validate CONTAINER CADDYFILE
validate() {
	owner podman exec "$1" hibiscus-mcp validate --config "$2" >"$WORK/validate.out" 2>&1 || fail "$2: $(<"$WORK/validate.out")"
	! grep -q 'not formatted' "$WORK/validate.out" || fail "$2 is not formatted as caddy fmt would"
}

# guess_bearers URL: after ten wrong ones it is 429, whoever the client claims to be.
guess_bearers() {
	local n
	for n in {1..10}; do
		same "wrong bearer $n" "$(login_status "$1" "wrong-$n" --header "X-Forwarded-For: 192.0.2.$n")" 401
	done
	same "wrong bearer 11" "$(login_status "$1" wrong-11 --header 'X-Forwarded-For: 192.0.2.11')" 429
}

check_behind_proxy() {
	local client
	owner cp deploy/behind-proxy/Caddyfile Caddyfile
	run_setup HIBISCUS_MCP_PUBLISH_PORT= ./setup.sh
	start_variant container "$WITH_GO"
	same "published ports" "$(owner podman port hibiscus-mcp)" ''
	owner podman run --detach --name proxy --network edge --ip 10.89.100.2 --user 0 --no-healthcheck --env EDGE_DOMAIN=localhost \
		--volume ./deploy/behind-proxy/proxy.Caddyfile:/Caddyfile:ro "$IMAGE" run --config /Caddyfile >/dev/null

	client_in first
	await "the proxy" is_healthy "$EDGE_URL"
	validate proxy /Caddyfile
	validate hibiscus-mcp /etc/hibiscus-mcp/Caddyfile
	guess_bearers "$EDGE_URL"
	client_in second
	same "another client's wrong bearer" "$(login_status "$EDGE_URL" wrong-12)" 401
	pay "$EDGE_URL" "$TOKEN" 41
	client_in third # which goes past the proxy, and is not believed
	guess_bearers "http://$(container_ip hibiscus-mcp):8000"

	owner podman rm --force proxy >/dev/null
	owner systemctl --user stop hibiscus-mcp.service
	pass "behind a proxy, with no published port, two clients are throttled apart"
}

check_in_edge() {
	local client quadlets=$OWNER_HOME/.config/containers/systemd
	printf %s "$PASSWORD" | owner podman secret create hibiscus-password - >/dev/null
	printf %s "$TOKEN" | owner podman secret create hibiscus-gateway - >/dev/null
	owner install -D -t "$OWNER_HOME/edge" deploy/in-edge/Caddyfile
	owner install -t "$quadlets" deploy/in-edge/edge.container
	owner sed -i 's/=example.org$/=localhost/' "$quadlets/edge.container"
	owner podman run --detach --name wiki --network edge "$STAND_IN" sh -c 'echo ok >/tmp/healthz; httpd -f -p 8000 -h /tmp' >/dev/null
	owner systemctl --user daemon-reload
	owner systemctl --user start edge.service

	client=(curl --insecure)
	await "the edge" is_healthy "$EDGE_URL:8443"
	validate edge /etc/caddy/Caddyfile
	await "the other site" is_healthy https://wiki.localhost:8443
	same "a path that is not ours" "$(http --output /dev/null --write-out '%{http_code}' "$EDGE_URL:8443/.well-known/x")" 404
	owner systemctl --user reload edge.service
	owner truncate --size 0 "$OWNER_HOME/edge/Caddyfile"
	! owner systemctl --user reload edge.service 2>/dev/null || fail "the reload of an empty Caddyfile succeeded"
	pay "$EDGE_URL:8443" "$TOKEN" 42
	owner systemctl --user stop edge.service
	pass "inside the edge Caddy, it pays beside another site"
}

for name in first second third; do owner podman run --detach --name "$name" --network edge "$STAND_IN" sleep 3600 >/dev/null; done
check_behind_proxy
check_in_edge
