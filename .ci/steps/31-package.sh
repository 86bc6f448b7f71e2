#!/usr/bin/env bash
# What `meson install` gives from a release tarball works without any source,
# against the UCX that it was built for, and refuses another. Its RPM builds.
# shellcheck source=.ci/common.sh
. .ci/common.sh
# shellcheck source=scripts/releases.sh
. scripts/releases.sh

need_packages git xz-utils rpm
ucx=$(fetch_release 1.22.0)
private=$cache/cmocka-2
[ -d "$private" ] || micromamba create -qy -p "$private" -c conda-forge 'cmocka>=2' jansson
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git clone --quiet "file://$root" "$scratch/clone"
meson setup "$scratch/dist" "$scratch/clone" >/dev/null
meson dist -C "$scratch/dist" --no-tests >/dev/null
mkdir "$scratch/source"
tar -xf "$scratch"/dist/meson-dist/*.tar.xz -C "$scratch/source" --strip-components=1

PKG_CONFIG_PATH=$ucx/lib/pkgconfig:$private/lib/pkgconfig meson setup "$scratch/build" "$scratch/source" \
    --prefix "$scratch/prefix" -Doptimization=0 -Dwerror=true -Dtransports=absent >/dev/null
meson install -C "$scratch/build" >/dev/null
if isolated meson test -C "$scratch/build" --no-rebuild --suite absent >/dev/null; then
    die "the suite of an absent transport passed"
fi
isolated meson test -C "$scratch/build" --no-rebuild --suite self | tail -n 9

# Debian's rpm knows nothing of Debian's packages, hence --nodeps.
rpmbuild --quiet -tb --nodeps --define "_topdir $scratch/rpm" --define 'optflags -O0' \
    --define "_dbpath $scratch/rpm/db" "$scratch"/dist/meson-dist/*.tar.xz >"$scratch/log" 2>&1 ||
    die "$(cat "$scratch/log")"
rpm --dbpath "$scratch/rpm/db" -qpl "$scratch"/rpm/RPMS/*/*.rpm | grep -x /usr/bin/uct-cts
rm -rf "$scratch"/{clone,dist,source,build}

installed=$scratch/prefix/bin/uct-cts
"$installed" --version | grep -F "+$(git rev-parse --short=7 HEAD)"
ldd "$installed" >"$scratch/loaded"
grep -E 'libuct-cts\.so\.[0-9]' "$scratch/loaded"
for name in cmocka jansson; do
    grep -F "$private/lib/lib$name" "$scratch/loaded"
done
isolated "$installed" devices --tl posix | grep -F "UCX 1.22.0: $ucx/"
quietly isolated "$installed" run --tl posix --filter '*/rma/put_bounds/*'

system=$(pkg-config --variable=libdir ucx)
refusal=$(LD_LIBRARY_PATH=$system isolated "$installed" run 2>&1) && die "another UCX was accepted"
grep -F "was built for UCX 1.22, but $system" <<<"$refusal"
