#!/usr/bin/env bash
# Run on each release of UCX: [VERSION|system]... [options of `uct-cts run`]
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"

releases=()
while [ $# -gt 0 ] && [[ $1 != -* ]]; do
    releases+=("$1")
    shift
done
[ ${#releases[@]} -gt 0 ] || releases=(system "${conda_releases[@]}")

status=0
summary=()
for release in "${releases[@]}"; do
    folder=$(build_release "$release")
    log=$folder/matrix.log
    "$folder/uct-cts" run "$@" | tee "$log" | grep -Ev '^(PASS|SKIP|WARN|KNOWN) ' || status=1
    summary+=("$(printf '%-8s %s' "$release" "$(tail -n 1 "$log")")")
done

echo
printf '%s\n' "${summary[@]}"
exit $status
