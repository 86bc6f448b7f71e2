#!/usr/bin/env bash
# The quick tier on the oldest and the newest release; Debian's comes last of all.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=scripts/releases.sh
. scripts/releases.sh

# Fetching needs the network that the runs are kept from.
releases=("${conda_releases[0]}" "${conda_releases[-1]}")
for release in "${releases[@]}"; do
    fetch_release "$release" >/dev/null
done
isolated ./dev matrix "${releases[@]}"
"$build-${releases[-1]}/uct-cts" rules --check

# This build has no uct_v2.h, so UCP alone must find the faults in the v2 API.
ninja -C "$build-${releases[-1]}" subprojects/faults/uct-faults-list >/dev/null
isolated python3 scripts/faults.py --build "$build-${releases[-1]}" 'UCP-*'
