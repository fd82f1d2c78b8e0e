# shellcheck shell=bash disable=SC2154,SC2034 # host.sh sources this, and shares variables with it
# The Containerfile and the Quadlet, under rootless Podman.

readonly IMAGE=localhost/hibiscus-mcp:latest STAND_IN=localhost/stand-in
readonly WITH_GO=CONTAINERS_CONF_OVERRIDE=$WORK/with-go.conf

# No registry is in reach, so BusyBox takes the names of both base images, and
# builds get this machine's Go mounted.
make_base_images() {
	local root=$WORK/stand-in applet name
	mkdir -p "$root"/{bin,etc,tmp}
	cp /bin/busybox "$root/bin/"
	for applet in $(busybox --list | grep -vx busybox); do ln -s busybox "$root/bin/$applet"; done
	local variables=(PATH=/usr/local/bin:/bin:/go/root/bin GOMODCACHE=/go/modules GOCACHE=/go/cache GOPROXY=off)
	tar --create -C "$root" . | owner podman import --quiet "${variables[@]/#/--change=ENV }" - "$STAND_IN" >/dev/null
	grep -o 'docker\.io/[^ ]*' Containerfile | while read -r name; do owner podman tag "$STAND_IN" "$name"; done
	printf '[containers]\nvolumes = ["%s:/go"]\n' "$WORK/go" >"$WORK/with-go.conf"
}

container_pid() { owner podman inspect --format '{{.State.Pid}}' "$1"; }

# The simulator listens on loopback alone, so a relay gives it the name hibiscus in the network.
start_hibiscus_container() {
	owner install -D -t "$OWNER_HOME/.config/containers/systemd" deploy/edge.network
	owner systemctl --user daemon-reload
	owner systemctl --user start edge-network.service
	owner podman run --detach --name hibiscus --network edge "$STAND_IN" sleep 3600 >/dev/null
	socat "UNIX-LISTEN:$WORK/hibiscus.sock,fork" "TCP:${simulator_url#https://}" &
	nsenter --net --target "$(container_pid hibiscus)" socat TCP-LISTEN:8080,fork "UNIX-CONNECT:$WORK/hibiscus.sock" &
}

check_quadlet() {
	local url=http://127.0.0.1:8000 pid
	run_setup HIBISCUS_MCP_UPSTREAM_URL=https://hibiscus:8080 ADDITIONAL_LINE=Network=edge.network ./setup.sh
	start_variant container "$WITH_GO"
	verify_unit "/run/user/$OWNER_ID/systemd/generator/hibiscus-mcp.service"
	same "the user service's links" "$(find "$OWNER_HOME/.config/systemd" -name hibiscus-mcp.service)" ''
	await "the container" is_healthy "$url"
	same "the version" "$(server_version "$url" "$TOKEN")" "$VERSION"
	same "the published port" "$(owner podman port hibiscus-mcp)" '8000/tcp -> 127.0.0.1:8000'
	owner podman healthcheck run hibiscus-mcp || fail "the container is not healthy"
	run_doctor container
	pay "$url" "$TOKEN" 31

	pid=$(container_pid hibiscus-mcp)
	same "its limits" "$(grep -E '^(CapBnd|NoNewPrivs|Seccomp):' "/proc/$pid/status" | cut -f 2 | xargs)" '0000000000000000 1 2'
	same "its root, mounts and stop time" \
		"$(owner podman inspect --format '{{.HostConfig.ReadonlyRootfs}} {{.Mounts}} {{.Config.StopTimeout}}' hibiscus-mcp)" 'true [] 60'
	check_restart_after_crash "$url" "$pid"
	check_stop_during_transfer "$url" 32
	pass "the Quadlet takes over, pays, restarts after a crash, and finishes a transfer at stop"
}

check_images() {
	owner "SMOKE_SIMULATOR=$WORK/simulator" "SMOKE_VERSION=$VERSION" test/deploy/smoke --image "$IMAGE"
	owner "$WITH_GO" podman build --quiet --format docker --build-arg "VERSION=$VERSION" --target build -t localhost/hibiscus-mcp-build . >/dev/null
	same "settings files in the build stage" \
		"$(owner podman run --rm --network none localhost/hibiscus-mcp-build find /src -maxdepth 1 -name 'hibiscus-mcp*' -o -name Caddyfile)" ''
	owner podman build --quiet -f deploy/combined.Containerfile --build-arg "HIBISCUS_IMAGE=$STAND_IN" -t localhost/combined . >/dev/null
	owner podman run --rm --network none localhost/combined hibiscus-mcp demo --once >"$WORK/demo.out" 2>&1 || fail "the demo: $(<"$WORK/demo.out")"
	pass "the build stage holds no secret, and its binary runs in a combined image"
}

check_quadlet_with_caddyfile() {
	run_setup HIBISCUS_MCP_CADDYFILE=Caddyfile ./setup.sh
	start_variant container "$WITH_GO"
	check_tls_caddyfile "$(owner podman volume inspect --format '{{.Mountpoint}}' hibiscus-mcp-data)" 33
	pass "the Quadlet runs the owner's Caddyfile, and keeps its certificates"
}

check_return_to_user_service() {
	start_variant user
	! owner podman container exists hibiscus-mcp || fail "the container is still there"
	[[ ! -e $OWNER_HOME/.config/containers/systemd/hibiscus-mcp.container ]] || fail "the Quadlet is still linked"
	same "the running program" "$(readlink "/proc/$(unit_property MainPID)/exe")" "$CHECKOUT/hibiscus-mcp"
	pass "the user service takes over from the Quadlet"
}

make_base_images
start_hibiscus_container
check_quadlet
check_images
check_quadlet_with_caddyfile
check_return_to_user_service
