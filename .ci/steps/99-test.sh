#!/usr/bin/env bash
# The README's test command. It comes last, so that its count closes the log.
# shellcheck source=.ci/common.sh
. .ci/common.sh

isolated ./dev test
