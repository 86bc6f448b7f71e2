#!/usr/bin/env bash
# Run `uct-cts ARGUMENT...` on rc_verbs and ud_verbs, over a stand-in for an InfiniBand card
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"
# shellcheck source=scripts/verbs_sim.sh
. "$root/scripts/verbs_sim.sh"

run_over_verbs_sim ib system "$@"
