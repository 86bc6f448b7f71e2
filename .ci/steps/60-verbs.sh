#!/usr/bin/env bash
# A few cases on the real libibverbs and rdmacm, with Soft-RoCE.
# shellcheck source=.ci/common.sh
. .ci/common.sh

filters=()
for cases in am/sizes/bcopy atomic/values/fetch_add64 enum/resources error/dead_peer/am_bcopy \
    iface/attributes 'multirail/devices/*' 'rma/*_bounds/zcopy' sockaddr/step_by_step \
    sockaddr/reject/later ucp/by_address 'verbs/*'; do
    filters+=(--filter "*/$cases")
done
./dev verbs run --quiet --tl rc_verbs,ud_verbs --device rxe0:1,rail0 "${filters[@]}"

# Without its workaround, Debian's ud_verbs passes no traffic on a working device.
UCX_UD_VERBS_ETH_DGID_CHECK=y is_red ETH_DGID_CHECK \
    ./dev verbs run --strict --tl ud_verbs --device rxe0:1 --filter '*/am/sizes/short'
