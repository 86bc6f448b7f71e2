#!/usr/bin/env bash
# UCX's ROCm transports over the stand-in runtime, and the kernels under hipcc.
# shellcheck source=.ci/common.sh
. .ci/common.sh

rocm=(--tl 'rocm_copy,rocm_ipc')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Fetching needs the network that the runs are kept from.
./dev rocm --version
quietly isolated ./dev rocm run "${rocm[@]}"
ROCM_SIM_BAR=small quietly isolated ./dev rocm run "${rocm[@]}" --mem rocm \
    --filter '*/rocm/*' --filter '*/rma/*_bounds/*' --filter '*/collective/all_reduce/*'
quietly isolated ./dev rocm run --tl posix --filter '*/rocm/staged*' --filter '*/other_user/*'
isolated ./dev rocm faults

# This UCX has much more of the v2 API than Debian 12's. Not every mirror of
# Debian 12 has the sources of Debian 13.
if has_v2_header "$build-rocm"; then
    quietly isolated ./dev rocm run --filter '*/v2/*' --filter '*/as_ucp'
    isolated python3 scripts/faults.py --build "$build-rocm" 'V2-*'
else
    say "THE V2 API OF UCX 1.18 IS NOT TESTED: its source package could not be fetched"
fi

isolated ./dev rocm explore "${rocm[@]}" --sequences 100 --seed 1 | tail -n 1

# Its known defects count against it, but its soak passes and the folder is whole.
is_red 'PASS rocm_ipc/rocm_ipc/soak/traffic' \
    isolated ./dev rocm qualify --tl rocm_ipc --duration 0 --soak-seed 1 -o "$scratch/claim"
./dev rocm verify "$scratch/claim" | tail -n 1

for fault in drop_byte early_signal; do
    ROCM_SIM_FAULT=$fault is_red 'FAIL rocm_ipc' \
        isolated ./dev rocm run --tl rocm_ipc --filter '*/rma/get_bounds/*' --fail-fast
done

# A fault that shows only in a warm process is reported, and is no verdict.
ROCM_SIM_FAULT=second_iface isolated ./dev rocm run --quiet --tl rocm_ipc --mem rocm --jobs 1 \
    --filter '*/rma/*_bounds/*' | grep 'failed only after other cases'

ROCM_SIM_FINE=n isolated ./dev rocm devices | grep HSA_FORCE_FINE_GRAIN_PCIE

need_packages hipcc
meson setup "$scratch/build" "$root" -Dkernels=hip >/dev/null
ninja -C "$scratch/build" framework/libuct-cts-hip.so
