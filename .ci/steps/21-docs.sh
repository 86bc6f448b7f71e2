#!/usr/bin/env bash
# Each rule has a case or a reason, and the generated pages are current.
# shellcheck source=.ci/common.sh
. .ci/common.sh

"$build/uct-cts" rules --check
./dev docs --check
