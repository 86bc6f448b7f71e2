# shellcheck shell=bash
# What the steps of CI share.
# shellcheck source=scripts/common.sh
. scripts/common.sh

# Runs a command where loopback is the only network device.
isolated() {
    need_packages iproute2
    unshare --net sh -c 'ip link set lo up && exec "$@"' sh "$@"
}

# Leaves out the line of each case that is not red.
quietly() {
    "$@" | grep -Ev '^(PASS|SKIP|WARN|KNOWN) '
}
