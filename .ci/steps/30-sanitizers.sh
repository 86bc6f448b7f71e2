#!/usr/bin/env bash
# The self-tests, and the cases of one transport, under ASan and UBSan.
# shellcheck source=.ci/common.sh
. .ci/common.sh

export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
# Ranks turn signals into verdicts, and tests preload the seeded faults.
export ASAN_OPTIONS=handle_segv=0:verify_asan_link_order=0
build_in "$build-sanitized" -Db_sanitize=address,undefined -Doptimization=1 -Dwerror=true
isolated meson test -C "$build-sanitized" --suite selftest --print-errorlogs
