# shellcheck shell=bash
# Runs UCX's verbs transports over the stand-in in subprojects/verbs-sim.

# run_over_verbs_sim DEVICE RELEASE [--ucx VERSION] {ARGUMENT... | --exec COMMAND...}
run_over_verbs_sim() {
    local device=$1 release=$2 seed=${VERBS_SIM_SEED:-1} folder log
    shift 2

    if [ "${1:-}" = --ucx ] && [ $# -gt 1 ]; then
        release=$2
        shift 2
    fi
    if [ $# = 0 ] || [ "$*" = --exec ] || [ "$*" = --ucx ]; then
        die "usage: ./dev $device [--ucx VERSION] {ARGUMENT... | --exec COMMAND...}"
    fi
    need_part libibverbs libibverbs-dev
    folder=$(build_release "$release") || exit
    log=$(ninja -C "$folder" subprojects/verbs-sim/libverbs-sim.so 2>&1) || die "$log"
    if [ "$1" = --exec ]; then
        shift
    else
        set -- "$folder/uct-cts" "$@"
    fi

    fabric=$(mktemp -p /dev/shm verbs-sim.XXXXXX)
    trap 'rm -f "$fabric"' EXIT
    VERBS_SIM_DEVICE=$device VERBS_SIM_SEED=$seed VERBS_SIM_FABRIC=$fabric \
        UCT_CTS_EMULATION="verbs-sim, $device, seed $seed" \
        LD_PRELOAD="$folder/subprojects/verbs-sim/libverbs-sim.so${LD_PRELOAD:+ $LD_PRELOAD}" "$@"
}
