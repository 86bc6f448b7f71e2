#!/usr/bin/env bash
# Stands in for ssh under `./dev cluster`: host.sh HOST COMMAND runs the command
# in that host's network, with its own name, processes, shared memory and boot id.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")

if [ -n "${CLUSTER_GUEST_IMAGE:-}" ]; then
    # shellcheck source=scripts/common.sh
    . "$here/../common.sh"
    # shellcheck source=scripts/guest/boot.sh
    . "$root/scripts/guest/boot.sh"
    guest_image=$CLUSTER_GUEST_IMAGE guest_name=$1 guest_tap=to-$1
    guest_address=$CLUSTER_SUBNET.${1#node} guest_output=$CLUSTER_OUTPUT
    in_guest bash -c "$CLUSTER_SETUP"$'\n'"${*:2}"
elif [ $$ != 1 ]; then
    exec nsenter --net="/run/netns/$1" \
        unshare --uts --ipc --pid --fork --kill-child --mount-proc "$0" "$@"
else
    hostname "$1"
    export HOSTNAME=$1
    mount -t sysfs sysfs /sys
    mount -t tmpfs tmpfs /dev/shm
    # UCX tells hosts apart by this.
    cat /proc/sys/kernel/random/uuid >"/run/$1.boot_id"
    mount --bind "/run/$1.boot_id" /proc/sys/kernel/random/boot_id
    set +eu
    eval "$CLUSTER_SETUP"
    bash -c "${*:2}"
fi
