#!/usr/bin/env bash
# Run clang-format, clang-tidy, shellcheck and mypy, on the given files or on all; check the layers
# shellcheck source=scripts/common.sh
. "$(dirname "$0")/../common.sh"

need_packages clang-format clang-tidy shellcheck mypy git libamdhip64-dev libhsa-runtime-dev
need_part libibverbs libibverbs-dev
need_part pmix libpmix-dev
build_suite

if [ $# -gt 0 ]; then
    mapfile -t files < <(realpath --relative-to="$root" "$@")
else
    mapfile -t files < <(git -C "$root" ls-files)
fi
cd "$root"

# check PATTERN COMMAND...: runs the command on the files that match.
check() {
    local matching
    matching=$(printf '%s\n' "${files[@]}" | grep -E "$1") || return 0
    xargs -d '\n' "${@:2}" <<<"$matching" || status=1
}

status=0
check '\.(c|h|cu)$' clang-format --dry-run --Werror
check '(\.sh|^dev|^\.ci/run)$' shellcheck -x
check '^scripts/.*\.py$' mypy --strict --cache-dir "$build/mypy"
check '\.c$' -P "$(nproc)" -n 4 clang-tidy --quiet -p "$build" \
    2> >(grep -Ev 'warnings? generated' >&2)
python3 scripts/layers.py "$build" || status=1
exit $status
