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
