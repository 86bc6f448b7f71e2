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

# UCX's own cma module, under another name, stands for a transport from outside.
plugins=$(mktemp -d)
trap 'rm -rf "$plugins"' EXIT
with_plugins() {
    UCX_PLUGIN_PATH=$plugins UCX_MODULES=^cma isolated "$build-${releases[-1]}/uct-cts" run --quiet "$@"
}
cp "$cache/ucx-${releases[-1]}/lib/ucx/libuct_cma.so.0" "$plugins/libuct_acme.so"
with_plugins --filter 'self/*/iface/attributes' | grep -F 'a name that ends in .so.0'
mv "$plugins"/libuct_acme.so{,.0}
with_plugins --tl cma --filter '*/rma/put_bounds/*' | tail -n 1

# This build has no uct_v2.h, so UCP alone must find the faults in the v2 API.
ninja -C "$build-${releases[-1]}" subprojects/faults/uct-faults-list >/dev/null
isolated python3 scripts/faults.py --build "$build-${releases[-1]}" 'UCP-*'
