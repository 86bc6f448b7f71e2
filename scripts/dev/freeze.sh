#!/usr/bin/env bash
# Write case list N of `uct-cts qualify` from the cases of this tree: N | --check
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"
# shellcheck source=scripts/releases.sh
. "$root/scripts/releases.sh"

[[ $# = 1 && $1 =~ ^([0-9]+|--check)$ ]] || die "usage: ./dev freeze {N | --check}"

rows_for() {
    local folder

    folder=$(build_release "$1")
    "$folder/uct-cts" draft_list
}
# without ROWS: the lines of the input that are not among the rows.
without() { grep -vxFf <(echo "$1") || true; }

newest=$(rows_for "${conda_releases[-1]}")
oldest=$(rows_for "${conda_releases[0]}")
rows=$(
    {
        echo "$newest"
        grep '^skip ' <<<"$oldest"
        grep -v '^skip ' <<<"$newest" | cut -d, -f1 | without "$(cut -d, -f1 <<<"$oldest")" |
            sed -E 's|^([^/]*/[^/]*).*|skip \1,(not built for this UCX)|'
    } | LC_ALL=C sort -u
)

# New cases may wait for the next list. But no build could satisfy one that
# names a case that is gone, or that has other needs now.
if [ "$1" = --check ]; then
    list=$(printf '%s\n' "$root"/tool/qualify/lists/*.csv | sort -V | tail -n 1)
    stale=$(grep -Ev '^(#|skip )' "$list" | without "$rows")
    [ -z "$stale" ] || die "${list#"$root"/} has rows that fit no case; see ./dev freeze N:"$'\n'"$stale"
    stale=$(sed -n '/^#/! s/,.*//p' "$root/tool/qualify/list_1_skips.csv" |
        without "$(sed -n 's/^skip .*,//p' <<<"$rows")")
    [ -z "$stale" ] || die "list 1 needs these skip ids, which no case has now:"$'\n'"$stale"
    exit
fi

list=tool/qualify/lists/$1.csv
[ ! -s "$root/$list" ] || die "list $1 exists, and qualifications may depend on it; take the next number"
# shellcheck disable=SC2016
printf '%s\n' '# A case list of `uct-cts qualify`, from ./dev freeze. Once released, it never changes.' \
    "$rows" >"$root/$list"
grep -q "lists/$1.csv" "$root/tool/qualify/meson.build" ||
    say "add lists/$1.csv to tool/qualify/meson.build"
