#!/usr/bin/env bash
# A part of each area on Soft-RoCE. The whole quick tier takes ten minutes there.
# shellcheck source=.ci/common.sh
. .ci/common.sh

filters=()
for cases in 'am/sizes/*copy' am/descriptors/offset 'atomic/values/*64' \
    'collective/all_reduce/*' completion/once config/modify enum/resources ep/pair_up \
    'error/dead_peer/am_bcopy' event/wake_up/bcopy fence/flag/ep 'flush/endpoint/*zcopy' \
    iface/attributes 'lifecycle/connect_back/*zcopy' md/key_copies 'multirail/devices/*' \
    pending/order/bcopy progress/event_count 'rma/*_bounds/*copy' sockaddr/step_by_step \
    sockaddr/reject/later thread/own_workers/own_md ucp/by_address ucp/tagged/default 'v2/estimate*' 'verbs/*'; do
    filters+=(--filter "*/$cases")
done
quietly ./dev verbs run --tl rc_verbs,ud_verbs --device rxe0:1,rail0 "${filters[@]}"

# Without its workaround, Debian's ud_verbs passes no traffic on a working device.
UCX_UD_VERBS_ETH_DGID_CHECK=y is_red ETH_DGID_CHECK \
    ./dev verbs run --strict --tl ud_verbs --device rxe0:1 --filter '*/am/sizes/short'
