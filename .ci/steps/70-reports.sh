#!/usr/bin/env bash
# What a vendor does: builds a plugin against an installed suite, qualifies a
# transport, and has the reports read by other people's programs.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=scripts/releases.sh
. scripts/releases.sh

need_packages chromium python3-junitparser
build_suite
newest=$(build_release "${conda_releases[-1]}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

./dev freeze --check

DESTDIR=$scratch meson install -C "$build" --no-rebuild --quiet
installed=$(find "$scratch" -path '*/bin/uct-cts')
prefix=${installed%/bin/uct-cts}
package=$(find "$prefix" -name uct-cts.pc)
test -s "$prefix/share/man/man1/uct-cts.1"
sed -i "s|^prefix=.*|prefix=$prefix|" "$package"
PKG_CONFIG_PATH=${package%/*} meson setup "$scratch/acme" "$prefix/share/uct-cts/example" \
    -Dwerror=true >/dev/null
ninja -C "$scratch/acme" >/dev/null
plugin=(--plugin "$scratch/acme/acme.so" --filter '*/acme/*')
LD_LIBRARY_PATH=${package%/*/*} isolated "$installed" run "${plugin[@]}" -o "$scratch/run"
grep -qF 'known defect: acme-small-fifo' "$scratch/run/junit.xml"
refusal=$("$newest/uct-cts" list "${plugin[@]}" 2>&1) && die "a plugin for another UCX was loaded"
grep -F 'build it again' <<<"$refusal"

# qualifies BUILD VERDICT: posix, with a waiver for each known defect but that of
# the atomic operations in Debian 12's package.
qualifies() {
    local folder=$scratch/claim said

    isolated "$1/uct-cts" qualify --tl posix --waivers "$scratch/waivers.csv" \
        --duration 0 --soak-seed 1 -o "$folder" >"$scratch/log" || true
    said=$("$1/uct-cts" verify "$folder") || die "$said"
    [[ $said == *"tier: $2" ]] || die "$said"
    tail -n 1 <<<"$said"
}

python3 - "$scratch/run/results.json" >"$scratch/waivers.csv" <<'EOF'
import json, sys
for name in json.load(open(sys.argv[1]))["defects"]:
    if name != "debian12-fetch-bitwise":
        print(f"{name},It is known.")
EOF
qualifies "$newest" 'conformant with waivers'
if grep -q debian12-fetch-bitwise <(isolated "$build/uct-cts" run --filter 'posix/*/atomic/values/*'); then
    qualifies "$build" 'not conformant'
fi

# These need no waiver. With this seed, the soak needs more buffers in each stage.
for tl in self cma; do
    isolated "$newest/uct-cts" qualify --tl $tl --duration 0 --soak-seed 2 -o "$scratch/$tl" |
        tail -n 1 | grep 'tier: conformant$'
done

ninja -C "$build" selftest/e2e/scripted.so >/dev/null
# Debian's packages are those of its own Python.
UCT_CTS_BUILD=$build isolated /usr/bin/python3 -B selftest/e2e/test_readers.py
