#!/usr/bin/env bash
# The inside of `./dev cluster`: launch.sh HOSTS COMMAND... joins that many hosts
# with a bridge and runs a launcher. It is the first process of fresh namespaces,
# so all that it makes goes when it ends.
set -euo pipefail
here=$(dirname "$(readlink -f "$0")")
export PATH=$PATH:/usr/sbin:/sbin
export CLUSTER_SUBNET=203.0.113

add_host() {
    if [ -n "${CLUSTER_GUEST_IMAGE:-}" ]; then
        ip tuntap add "to-node$1" mode tap
    else
        ip netns add "node$1"
        ip link add "to-node$1" type veth peer name eth0 netns "node$1"
        ip -netns "node$1" -batch - <<EOT
link set lo up
address add $CLUSTER_SUBNET.$1/24 dev eth0
address add 2001:db8::$1/64 dev eth0 nodad
link set eth0 mtu 9000 up
EOT
    fi
    ip link set "to-node$1" mtu 9000 master fabric up
}

mount -t tmpfs tmpfs /run
mount -t sysfs sysfs /sys
hostname head
ip link set lo up
ip link add fabric type bridge
ip address add "$CLUSTER_SUBNET.254/24" dev fabric
ip link set fabric up
# A launcher waits for a host that is cut off until TCP gives up: 15 minutes.
echo 4 >/proc/sys/net/ipv4/tcp_retries2

hosts=()
echo '127.0.0.1 localhost' >/run/hosts
for number in $(seq "$1"); do
    add_host "$number"
    hosts+=("node$number")
    echo "$CLUSTER_SUBNET.$number node$number" >>/run/hosts
done
echo "$CLUSTER_SUBNET.254 head" >>/run/hosts
mount --bind /run/hosts /etc/hosts

if [ -n "$CLUSTER_SLURM" ]; then
    # shellcheck source=scripts/cluster/slurm.sh
    . "$here/slurm.sh"
    under_slurm "$@"
    exit
fi

# The hosts are reached directly, since they cannot enter each other; and they
# share their cores, which mpirun's binding does not know.
mpirun.openmpi --allow-run-as-root --host "$(IFS=, && echo "${hosts[*]/%/:$CLUSTER_PER_HOST}")" \
    -n $(($1 * CLUSTER_PER_HOST)) \
    --bind-to none --stdin none --mca orte_execute_quiet 1 --mca orte_tmpdir_base /run \
    --mca plm_rsh_agent "$here/host.sh" --mca plm_rsh_no_tree_spawn 1 --mca routed direct \
    --mca orte_leave_session_attached 1 --mca rtc ^hwloc "${@:2}"
