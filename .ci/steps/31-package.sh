#!/usr/bin/env bash
# What `meson install` gives from a release tarball works without any source,
# against the UCX that it was built for, and refuses another.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=scripts/releases.sh
. scripts/releases.sh

need_packages git xz-utils
ucx=$(fetch_release 1.22.0)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "file://$root" "$scratch/clone"
meson setup "$scratch/dist" "$scratch/clone" >/dev/null
meson dist -C "$scratch/dist" --no-tests >/dev/null
mkdir "$scratch/source"
tar -xf "$scratch"/dist/meson-dist/*.tar.xz -C "$scratch/source" --strip-components=1

PKG_CONFIG_PATH=$ucx/lib/pkgconfig meson setup "$scratch/build" "$scratch/source" \
    --prefix "$scratch/prefix" -Doptimization=0 -Dtransports=absent >/dev/null
meson install -C "$scratch/build" >/dev/null
if isolated meson test -C "$scratch/build" --no-rebuild --suite absent >/dev/null; then
    die "the suite of an absent transport passed"
fi
isolated meson test -C "$scratch/build" --no-rebuild --suite self | tail -n 9
rm -rf "$scratch"/{clone,dist,source,build}

installed=$scratch/prefix/bin/uct-cts
isolated "$installed" devices --tl posix | grep -F "UCX 1.22.0: $ucx/"
quietly isolated "$installed" run --tl posix --filter '*/rma/put_bounds/*'

system=$(pkg-config --variable=libdir ucx)
refusal=$(LD_LIBRARY_PATH=$system isolated "$installed" run 2>&1) && die "another UCX was accepted"
grep -F "was built for UCX 1.22, but $system" <<<"$refusal"
