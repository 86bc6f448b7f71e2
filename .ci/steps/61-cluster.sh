#!/usr/bin/env bash
# Runs across hosts that are network namespaces, under mpirun.
# shellcheck source=.ci/common.sh
. .ci/common.sh

need_packages nftables
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

quietly ./dev cluster 2 run --tl tcp,posix --filter '*/am/*' --filter '*/rma/*' \
    --filter '*/sockaddr/*' --filter '*/cluster/*' --filter '*/ucp/*'
quietly ./dev cluster 4 run --tl tcp --filter '*/collective/all*'

fault="LD_PRELOAD=$build/subprojects/faults/libuct-faults.so UCT_FAULT=longest_bcopy_flips_a_bit"
is_red 'the host node3 fails with each peer' \
    ./dev cluster 4 --setup "[ \$HOSTNAME != node3 ] || export $fault" \
    run --tl tcp --pairs all --filter '*/am/sizes/bcopy'

# Debian 12's shared memory has wrong atomics, which this setting avoids.
healthy='export UCX_ATOMIC_MODE=device'
is_red 'the host node3 fails' \
    ./dev cluster 8 --setup "$healthy; [ \$HOSTNAME != node3 ] || export $fault" doctor

# Two containers on each host, which share no memory; one host has a setting of its own.
./dev cluster 2 --per-host 2 --setup "$healthy; [ \$HOSTNAME = node1 ] || export UCX_RNDV_THRESH=4k" \
    --exec unshare --ipc "$build/uct-cts" doctor | tee "$scratch/screen"
grep -q '^4 hosts' "$scratch/screen"
grep -q 'UCP falls back to tcp .*between node1 and node1-2' "$scratch/screen"
grep -q 'UCX_RNDV_THRESH differs between the hosts' "$scratch/screen"

# The second host drops all packets once the first has recorded a pass.
cat >"$scratch/cut" <<EOT
for _ in \$(seq 600); do
    grep -qs '"pass"' "$scratch/run/journal.jsonl" && break
    sleep 0.1
done
nft 'add table inet cut; add chain inet cut in { type filter hook input priority 0; policy drop; }'
EOT
is_red 'lost the host node2' \
    ./dev cluster 2 --setup "[ \$HOSTNAME != node2 ] || (bash $scratch/cut &)" \
    run --tl tcp --timeout 6 --output "$scratch/run"
grep -qF '"pass"' "$scratch/run/results.json"
