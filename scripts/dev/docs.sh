#!/usr/bin/env bash
# Write the generated pages of docs/ again; with --check, fail if they are stale
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

mode=${1:-}
[[ $mode =~ ^(--check)?$ ]] || die "the only option is --check"

generate() {
    local page=$root/docs/$1 text

    text=$("$build/uct-cts" "${@:2}")
    if [ -z "$mode" ]; then
        printf '%s\n' "$text" >"$page"
    elif ! diff -u "$page" - <<<"$text"; then
        say "docs/$1 is stale; run ./dev docs"
        exit 1
    fi
}

build_suite
generate rules.md rules --markdown
generate known-defects.md defects
