#!/usr/bin/env bash
# Show that each seeded fault is caught and each legal mode passes: [GLOB...]
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

build_suite
log=$(ninja -C "$build" subprojects/faults/uct-faults-list 2>&1) || die "$log"
exec python3 "$root/scripts/faults.py" --build "$build" "$@"
