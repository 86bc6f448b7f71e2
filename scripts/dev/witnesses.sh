#!/usr/bin/env bash
# Build and run each known defect's reproducer on a release of UCX: VERSION|system [GLOB...]
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"

[ $# -gt 0 ] || die "usage: ./dev witnesses {VERSION | system} [--skip ID] [GLOB...]"
folder=$(build_release "$1")
exec python3 "$root/scripts/witnesses.py" --build "$folder" "${@:2}"
