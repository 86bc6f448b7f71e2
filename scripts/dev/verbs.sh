#!/usr/bin/env bash
# Run `uct-cts ARGUMENT...` in a guest with two Soft-RoCE devices
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"
# shellcheck source=scripts/guest/image.sh
. "$root/scripts/guest/image.sh"
# shellcheck source=scripts/guest/boot.sh
. "$root/scripts/guest/boot.sh"

release=system
if [ "${1:-}" = --ucx ] && [ $# -gt 1 ]; then
    release=$2
    shift 2
fi
if [ $# = 0 ] || [ "$*" = --exec ] || [ "$*" = --ucx ]; then
    die "usage: ./dev verbs [--ucx VERSION] {ARGUMENT... | --exec COMMAND...}"
fi

need_guest_image
need_part libibverbs libibverbs-dev
UCT_CTS=$(build_release "$release")/uct-cts
export UCT_CTS

if [ "$1" = --exec ]; then
    guest_command=("${@:2}")
    find_guest_output "$@"
else
    guest_arguments "$UCT_CTS" "$@"
fi
in_guest "${guest_command[@]}"
