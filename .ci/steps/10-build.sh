#!/usr/bin/env bash
# Builds with each optional part and warnings as errors; the later steps use this build.
# shellcheck source=.ci/common.sh
. .ci/common.sh

need_build_tools
need_packages libibverbs-dev libpmix-dev libamdhip64-dev libhsa-runtime-dev libdw-dev
rm -f "$cache"/ucx-source-*.log
build_in "$build" -Dwerror=true -Dverbs=enabled -Dpmix=enabled -Dhip=enabled -Dlibdw=enabled
has_v2_header "$build" || die "the v2 API would go untested: $(cat "$cache"/ucx-source-*.log)"
