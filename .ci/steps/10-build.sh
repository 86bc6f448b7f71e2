#!/usr/bin/env bash
# Builds with warnings as errors; the later steps use this build.
# shellcheck source=.ci/common.sh
. .ci/common.sh

need_build_tools
build_in "$build" -Dwerror=true
