#!/usr/bin/env bash
# Run `uct-cts ARGUMENT...`, or `faults`, on UCX's ROCm transports, over a stand-in for the GPU
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/rocm.sh
. "$root/scripts/rocm.sh"

[ $# -gt 0 ] || die "give a command, as in: ./dev rocm run --tl rocm_copy,rocm_ipc"
build_rocm
if [ "$1" = faults ]; then
    log=$(ninja -C "$rocm_build" subprojects/faults/uct-faults-list 2>&1) || die "$log"
    over_rocm_sim python3 "$root/scripts/faults.py" --build "$rocm_build" --gpu "${@:2}"
    exit
fi
over_rocm_sim "$rocm_build/uct-cts" "$@"
