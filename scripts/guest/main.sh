#!/bin/bash
# Runs inside the guest: makes the Soft-RoCE devices, runs the job's command,
# leaves its exit status for the host, and ends the guest.
set -e
trap '/run/busybox reboot -f' EXIT

export PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/run/tmp TMPDIR=/run/tmp
declare name address folder output command
# shellcheck source=/dev/null
. /run/job/settings

# add_rail RDMA_DEVICE INTERFACE ADDRESS
add_rail() {
    /run/busybox ip address add "$3/24" dev "$2"
    /run/busybox ip link set "$2" mtu 9000 up
    rdma link add "$1" type rxe netdev "$2"
}

/run/busybox hostname "$name"
/run/busybox ip link set lo up
# An address that is still being checked for duplicates has no GID yet.
echo 0 | tee /proc/sys/net/ipv6/conf/*/accept_dad >/dev/null
if [ -n "$address" ]; then
    add_rail rxe0 eth0 "$address"
else
    # As two ports with a cable between them.
    ip link add rail0 type veth peer name rail1
    echo 1 >/proc/sys/net/ipv4/conf/all/accept_local
    add_rail rxe0 rail0 192.0.2.1
    add_rail rxe1 rail1 198.51.100.1
fi

# Each rank would load every provider that is listed here.
/run/busybox mount -t tmpfs tmpfs /etc/libibverbs.d
echo 'driver rxe' >/etc/libibverbs.d/rxe.driver

if [ -n "$output" ]; then
    mkdir -p "$output"
    /run/busybox mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000 output "$output"
fi
ulimit -l unlimited -n 65536
cd "$folder"

# A port can be opened only once, and takes short writes; pipes hide both.
set +e -o pipefail
{ "${command[@]}" </dev/null 2>&3 3>&- | cat >/dev/vport*p1 3>&-; } 3>&1 | cat >/dev/vport*p2
echo $? >/run/job/status
