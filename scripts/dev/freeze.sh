#!/usr/bin/env bash
# Write case list N of `uct-cts qualify` from the cases of this tree: N | --check
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"

[[ $# = 1 && $1 =~ ^([0-9]+|--check)$ ]] || die "usage: ./dev freeze {N | --check}"

# New cases may wait for the next list, but no build could satisfy one that
# names a case that is gone, or that has other needs now.
if [ "$1" = --check ]; then
    list=$(printf '%s\n' "$root"/tool/qualify/lists/*.csv | sort -V | tail -n 1)
    newest=$(build_release "${conda_releases[-1]}")
    rows=$("$root/scripts/freeze_list.py" "$newest/uct-cts" "$newest/uct-cts")
    stale=$(grep -Ev '^(#|skip )' "$list" | grep -vxFf <(echo "$rows")) || exit 0
    say "${list#"$root"/} has rows that fit no case; see ./dev freeze N:"$'\n'"$stale"
    exit 1
fi

list=tool/qualify/lists/$1.csv
[ ! -s "$root/$list" ] || die "list $1 exists, and qualifications may depend on it; take the next number"

newest=$(build_release "${conda_releases[-1]}")
oldest=$(build_release "${conda_releases[0]}")
rows=$("$root/scripts/freeze_list.py" "$newest/uct-cts" "$oldest/uct-cts")
echo "$rows" >"$root/$list"
grep -q "lists/$1.csv" "$root/tool/qualify/meson.build" ||
    say "add lists/$1.csv to tool/qualify/meson.build"
