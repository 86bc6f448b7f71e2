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

# has_v2_header BUILD: ./dev goes on without the header if it cannot fetch it.
has_v2_header() {
    grep -q UCT_V2_HEADER "$1/build.ninja"
}

# is_red TEXT COMMAND...: the command must exit with 1, and print that text.
is_red() {
    local said status=0

    said=$("${@:2}" 2>&1) || status=$?
    if [ $status != 1 ] || ! grep -m 1 -F -- "$1" <<<"$said"; then
        die "expected status 1 and '$1', but got $status and: $said"
    fi
}
