#!/usr/bin/env bash
# Write case list N of `uct-cts qualify` from the cases of this tree: N
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"

[[ $# = 1 && $1 =~ ^[0-9]+$ ]] || die "usage: ./dev freeze N"
list=framework/qualify/lists/$1.csv
released=$(git -C "$root" describe --tags --abbrev=0 2>/dev/null) &&
    git -C "$root" cat-file -e "$released:$list" 2>/dev/null &&
    die "list $1 is part of $released, and folders depend on it; take the next number"

newest=$(build_release "${conda_releases[-1]}")
oldest=$(build_release "${conda_releases[0]}")
rows=$("$root/scripts/freeze_list.py" "$newest/uct-cts" "$oldest/uct-cts")
echo "$rows" >"$root/$list"
grep -q "lists/$1.csv" "$root/framework/qualify/meson.build" ||
    say "add lists/$1.csv to framework/qualify/meson.build"
