#!/usr/bin/env bash
# Each reproducer fails where its defect is listed, and passes where it is mended.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=scripts/releases.sh
. scripts/releases.sh

for release in system "${conda_releases[-1]}"; do
    isolated ./dev witnesses "$release"
done
