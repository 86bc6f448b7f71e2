#!/usr/bin/env bash
# Run `uct-cts ARGUMENT...` on UCX's ROCm transports, over a stand-in for the GPU
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/rocm.sh
. "$root/scripts/rocm.sh"

[ $# -gt 0 ] || die "give a command, as in: ./dev rocm run --tl rocm_copy,rocm_ipc"
build_rocm
over_rocm_sim "$rocm_build/uct-cts" "$@"
