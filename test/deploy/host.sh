#!/usr/bin/env bash
# Plays a home server: a user with an empty home, a systemd user manager, rootless
# Podman and a simulated Hibiscus. Then it runs the checks that need one.
# .ci/deploy starts it in new namespaces, and sets WORK, TOOLS, VERSION and PARTS.
set -euo pipefail
# shellcheck source=test/deploy/client.sh
source test/deploy/client.sh
(($$ == 1)) || fail "this changes /etc, /run and /home: start it through .ci/deploy"

readonly OWNER_ID=4242 OWNER_HOME=/home/owner
readonly CHECKOUT="$OWNER_HOME/Bücher zu 100%"
readonly PASSWORD="'grüne' \"Wiese\" \$5 \${HOME} 100%h #x \\y \`z\` {a} \\" TOKEN=the-gateway-token-of-these-checks

owner_env=(
	"HOME=$OWNER_HOME" USER=owner LANG=C.UTF-8 "XDG_RUNTIME_DIR=/run/user/$OWNER_ID"
	"PATH=$WORK/go/root/bin:/usr/local/bin:/usr/sbin:/usr/bin"
	"GOMODCACHE=$WORK/go/modules" "GOCACHE=$WORK/go/cache" GOPROXY=off GOTOOLCHAIN=local
	# conda-forge's Podman looks for its settings elsewhere, and its Quadlet garbles the path of podman.
	CONTAINERS_CONF=/etc/containers/containers.conf PODMAN=/usr/local/bin/podman
)

# owner [NAME=VALUE]... COMMAND... runs the command in the checkout, as the user.
owner() {
	setpriv --reuid "$OWNER_ID" --regid "$OWNER_ID" --clear-groups \
		env --ignore-environment --chdir="$CHECKOUT" "${owner_env[@]}" "$@"
}

# shadow FOLDER AT shows the folder there, and keeps changes out of it.
shadow() {
	local layer
	layer=$(mktemp -d -p "$WORK")
	mkdir "$layer"/{changes,work}
	mount -t overlay -o "lowerdir=$1,upperdir=$layer/changes,workdir=$layer/work" overlay "$2"
}

make_machine() {
	local folder
	ip link set lo up
	mount --make-rshared /
	mkdir -p "$WORK"/{home,go/{root,modules,cache}}
	mount --bind -o ro "$(go env GOROOT)" "$WORK/go/root"
	mount --bind -o ro "$(go env GOMODCACHE)" "$WORK/go/modules"
	shadow "$(go env GOCACHE)" "$WORK/go/cache"
	find "$WORK/go/cache" -type d -exec chown "$OWNER_ID" {} +

	mkdir "$WORK/test"
	mount --bind -o ro test "$WORK/test" # both may lie in what is hidden below
	cp "$(command -v node)" "$WORK/node"

	shadow /etc /etc
	mount --bind "$WORK/home" /home
	for folder in /run /usr/local/bin /sys/fs/cgroup; do mount -t tmpfs -o mode=755 tmpfs "$folder"; done
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	mknod -m 666 "$WORK/tun" c 10 200
	mount --bind "$WORK/tun" /dev/net/tun
	rm -f /etc/resolv.conf
	echo 'nameserver 127.0.0.1' >/etc/resolv.conf

	echo "owner:x:$OWNER_ID:$OWNER_ID::$OWNER_HOME:/bin/sh" >>/etc/passwd
	echo "owner:x:$OWNER_ID:" >>/etc/group
	echo owner:200000:65536 | tee /etc/subuid >/etc/subgid
	mkdir -m 700 "$OWNER_HOME"
	cp --archive "$WORK/checkout" "$CHECKOUT"
	chown -R "$OWNER_ID:$OWNER_ID" "$OWNER_HOME"
}

install_podman() {
	ln -s "$TOOLS"/bin/{podman,conmon,runc} /usr/local/bin/
	rm -rf /etc/containers
	mkdir -p /etc/containers /etc/systemd/user-generators
	ln -sf "$TOOLS/libexec/podman/quadlet" /etc/systemd/user-generators/podman-user-generator
	cp "$TOOLS/etc/containers/policy.json" /etc/containers/
	cat >/etc/containers/containers.conf <<-TOML
		[containers]
		pids_limit = 0
		log_driver = "k8s-file"
		[network]
		network_backend = "netavark"
		network_config_dir = "$OWNER_HOME/.config/containers/networks"
		default_rootless_network_cmd = "slirp4netns"
		[engine]
		runtime = "runc"
		events_logger = "file"
		helper_binaries_dir = ["$TOOLS/lib/podman", "$TOOLS/libexec/podman", "/usr/lib/podman", "/usr/bin"]
	TOML
}

start_journal() {
	systemd-id128 new >/etc/machine-id
	printf '[Journal]\nStorage=volatile\nReadKMsg=no\nAudit=\nForwardToWall=no\n' >/etc/systemd/journald.conf
	/lib/systemd/systemd-journald &
	await "the journal" test -S /run/systemd/journal/stdout
}

journal() { journalctl --directory /run/log/journal --output cat --no-pager; }

start_user_manager() {
	local cgroup=/sys/fs/cgroup/user.slice/user-$OWNER_ID.slice/user@$OWNER_ID.service
	mkdir -p /run/systemd/{system,unit-root,mount-rootfs} "$cgroup" # as a booted systemd leaves them
	install -d -m 700 -o "$OWNER_ID" -g "$OWNER_ID" "/run/user/$OWNER_ID"
	chown -R "$OWNER_ID" /sys/fs/cgroup
	(
		echo "$BASHPID" >"$cgroup/cgroup.procs"
		owner env --chdir=/ SYSTEMD_LOG_TARGET=journal /lib/systemd/systemd --user --unit=basic.target
	) &
	await "the user manager" owner systemctl --user is-active basic.target
}

# run_setup [NAME=VALUE]... ./setup.sh [OPTION] runs it without a terminal, and keeps what it printed.
run_setup() { owner "$@" </dev/null >"$WORK/setup.out" 2>&1 || fail "setup failed: $(<"$WORK/setup.out")"; }

# converse [QUESTION ANSWER]... runs setup.sh at a terminal, and keeps the screen.
converse() {
	owner expect -f "$WORK/test/deploy/converse.exp" -- "$@" >"$WORK/screen" || fail "the questions stalled: $(<"$WORK/screen")"
	tr -d '\r' <"$WORK/screen" >"$WORK/setup.out"
}

# start_variant container|user [NAME=VALUE]... runs the command that setup printed.
start_variant() {
	local command
	command=$(sed -n "/^As a $1/{n;p}" "$WORK/setup.out")
	[[ -n $command ]] || fail "setup printed no command for '$1'"
	owner "${@:2}" sh -c "$command" >"$WORK/start.out" 2>&1 || fail "$command: $(<"$WORK/start.out")"
	grep -qx 'The server is running.' "$WORK/start.out" || fail "$command: $(<"$WORK/start.out")"
}

# run_doctor container|user runs the check that setup printed.
run_doctor() {
	owner sh -c "$(sed -n "/^To check the $1/{n;p}" "$WORK/setup.out")" >"$WORK/doctor.out" 2>&1 || fail "doctor: $(<"$WORK/doctor.out")"
	grep -q '^ok *password' "$WORK/doctor.out" || fail "doctor did not check the password: $(<"$WORK/doctor.out")"
}

verify_unit() {
	local complaints
	complaints=$(owner systemd-analyze --user verify "$1" 2>&1 | grep hibiscus-mcp | grep -v world-inaccessible) || true
	same "systemd-analyze verify $1" "$complaints" ''
}

unit_property() { owner systemctl --user show --value --property "$1" hibiscus-mcp.service; }

# check_stop_during_transfer URL EUROS: the transfer must end well, and the unit too.
check_stop_during_transfer() {
	local orders payer
	orders=$(simulator_stats '.orders | length')
	pay "$1" "$TOKEN" "$2" &
	payer=$!
	await "the order" simulator_stats -e "(.orders | length) > $orders"
	owner systemctl --user stop hibiscus-mcp.service
	wait "$payer" || fail "a stop cut the transfer short"
	same "the unit's result" "$(unit_property Result)" success
	owner systemctl --user start hibiscus-mcp.service
	await "the restart" is_healthy "$1"
}

# check_restart_after_crash URL PID
check_restart_after_crash() {
	kill -KILL "$2"
	has_restarted() { (($(unit_property NRestarts) > 0)) && is_healthy "$1"; }
	await "the restart after a crash" has_restarted "$1"
}

trap '(($? == 0)) || journal | tail -n 30 >&2' EXIT
make_machine
install_podman
start_journal
start_user_manager
start_simulator "$WORK/simulator" "$WORK/simulator.out" --password "$PASSWORD" --sync-duration 2s

# shellcheck source=test/deploy/setup-script.sh
if wanted setup-script; then source test/deploy/setup-script.sh; fi
# shellcheck source=test/deploy/user-service.sh
if wanted user-service container edge; then source test/deploy/user-service.sh; fi
# shellcheck source=test/deploy/container.sh
if wanted container edge; then source test/deploy/container.sh; fi
# shellcheck source=test/deploy/edge.sh
if wanted edge; then source test/deploy/edge.sh; fi
# shellcheck source=test/deploy/guided.sh
if wanted guided; then source test/deploy/guided.sh; fi

wanted user-service container edge guided || exit 0 # no server has run
journal >"$WORK/journal"
grep -q 'hibiscus_mcp.audit' "$WORK/journal" || fail "the server's log is not in the journal"
! grep -qe Wiese -e "$TOKEN" -e hmcp_ -e hmcpa_ "$WORK/journal" || fail "the journal holds a secret"
pass "the journal holds no secret"
