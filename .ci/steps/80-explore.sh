#!/usr/bin/env bash
# A short search with a fixed seed, on each transport of Debian's UCX.
# shellcheck source=.ci/common.sh
. .ci/common.sh

quietly isolated "$build/uct-cts" explore --sequences 150 --seed 1
