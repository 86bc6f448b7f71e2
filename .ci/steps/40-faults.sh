#!/usr/bin/env bash
# Each seeded fault must be caught, and each legal mode must stay green.
# shellcheck source=.ci/common.sh
. .ci/common.sh

isolated ./dev faults
