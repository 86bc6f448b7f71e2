#!/usr/bin/env bash
# Run the self-tests and each transport's cases; takes the options of `meson test`
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

build_suite
log=$build/meson-logs/testlog.json
rm -f "$log"
status=0
meson test -C "$build" --print-errorlogs "$@" || status=$?
python3 "$root/scripts/count_tests.py" "$log"
exit $status
