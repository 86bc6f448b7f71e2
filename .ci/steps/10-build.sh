#!/usr/bin/env bash
# Builds with each optional part and warnings as errors; the later steps use this build.
# shellcheck source=.ci/common.sh
. .ci/common.sh

need_build_tools
need_packages libibverbs-dev libpmix-dev libamdhip64-dev libhsa-runtime-dev
build_in "$build" -Dwerror=true -Dverbs=enabled -Dpmix=enabled -Dhip=enabled
