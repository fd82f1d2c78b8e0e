# shellcheck shell=bash
# The programs that the checks need beside Go, Node and micromamba. .ci/run and .ci/deploy source this.

# Debian 12's Podman has no Quadlet. The folder is outside root's home, since a user runs it.
readonly CONDA_PACKAGES=(podman=5.8.2 actionlint=1.7.12 golangci-lint=2.12.2)
TOOLS=/opt/hibiscus-mcp-checks/$(IFS=-; echo "${CONDA_PACKAGES[*]/=/-}")
export TOOLS

readonly DEBIAN_PACKAGES=(aardvark-dns busybox-static chromium curl dbus-user-session expect fonts-dejavu-core gcc git
	iproute2 iptables jq libc6-dev shellcheck slirp4netns socat systemd uidmap)

install_tools() {
	if [[ $(dpkg-query --show --showformat '${db:Status-Status}\n' "${DEBIAN_PACKAGES[@]}" 2>&1 | sort -u) != installed ]]; then
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends --no-upgrade "${DEBIAN_PACKAGES[@]}" >/dev/null
	fi
	local package
	for package in "${CONDA_PACKAGES[@]}"; do
		[[ -x $TOOLS/bin/${package%=*} ]] || micromamba create --quiet --yes --prefix "$TOOLS" --channel conda-forge "${CONDA_PACKAGES[@]}"
	done
}
