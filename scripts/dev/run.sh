#!/usr/bin/env bash
# Check the installed UCX; takes the options of `uct-cts run`
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

build_suite
exec "$build/uct-cts" run "$@"
