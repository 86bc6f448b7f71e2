#!/usr/bin/env bash
# Programs written against a release still work, and its files still open.
# shellcheck source=.ci/common.sh
. .ci/common.sh

ninja -C "$build" subprojects/faults/libuct-faults.so >/dev/null
UCT_CTS_BUILD=$build isolated python3 -B selftest/released/test_released.py --verbose
