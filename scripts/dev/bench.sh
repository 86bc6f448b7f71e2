#!/usr/bin/env bash
# Run a benchmark of the workloads: perftest|scaling [OPTION...]
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

case ${1:-} in
perftest) command -v ucx_perftest >/dev/null || need_packages ucx-utils ;;
scaling) need_packages time ;;
*) die "name a benchmark: perftest or scaling" ;;
esac
command -v ip >/dev/null || need_packages iproute2
build_suite

# ucx_perftest would listen on every address of this host.
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' sh \
    python3 "$root/benchmarks/$1.py" "$build/uct-cts" "${@:2}"
