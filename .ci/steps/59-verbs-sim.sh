#!/usr/bin/env bash
# The quick tier of the verbs transports, over the stand-in.
# shellcheck source=.ci/common.sh
. .ci/common.sh

isolated ./dev efa run --quiet --tl srd --jobs 4 --timeout 30
isolated ./dev ib run --quiet --tl rc_verbs,ud_verbs --jobs 4 --timeout 30
