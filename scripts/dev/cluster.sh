#!/usr/bin/env bash
# Run `uct-cts ARGUMENT...` under mpirun on N hosts made of namespaces: N ARGUMENT...
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/guest/image.sh
. "$root/scripts/guest/image.sh"
# shellcheck source=scripts/guest/boot.sh
. "$root/scripts/guest/boot.sh"

usage='usage: ./dev cluster N [--guests | --slurm | --per-host N] [--setup SHELL_COMMANDS] {ARGUMENT... | --exec COMMAND...}'
hosts=${1:-}
if ! [[ $hosts =~ ^[1-9][0-9]{0,2}$ ]] || [ "$hosts" -gt 250 ]; then
    die "N is from 1 to 250; $usage"
fi
shift

export CLUSTER_SETUP='' CLUSTER_GUEST_IMAGE='' CLUSTER_OUTPUT='' CLUSTER_SLURM='' CLUSTER_PER_HOST=1
while [ $# -gt 1 ]; do
    case $1 in
    --guests) need_guest_image && CLUSTER_GUEST_IMAGE=$guest_image && shift ;;
    --slurm) need_packages slurmctld slurmd slurm-client && CLUSTER_SLURM=yes && shift ;;
    --per-host) CLUSTER_PER_HOST=$2 && shift 2 ;;
    --setup) CLUSTER_SETUP=$2 && shift 2 ;;
    *) break ;;
    esac
done
[ $# -gt 0 ] || die "$usage"
[[ $CLUSTER_PER_HOST =~ ^[1-9][0-9]?$ ]] || die "$usage"
[ -z "$CLUSTER_SLURM" ] || [ -z "$CLUSTER_GUEST_IMAGE" ] || die "$usage"

need_packages openmpi-bin iproute2 hostname
need_part pmix libpmix-dev
build_suite
export UCT_CTS=$build/uct-cts

if [ "$1" = --exec ]; then
    command=("${@:2}")
elif [ -n "$CLUSTER_GUEST_IMAGE" ]; then
    guest_arguments "$UCT_CTS" "$@"
    command=("${guest_command[@]}")
    # shellcheck disable=SC2031 # guest_arguments sets it in this shell.
    CLUSTER_OUTPUT=${guest_output:-}
else
    command=("$UCT_CTS" "$@")
    export UCT_CTS_EMULATION=${UCT_CTS_EMULATION:-namespace-hosts}
fi

user=()
[ "$(id -u)" = 0 ] || user=(--map-root-user)
exec unshare "${user[@]}" --net --uts --pid --fork --kill-child --mount-proc \
    "$root/scripts/cluster/launch.sh" "$hosts" "${command[@]}"
