# shellcheck shell=bash
# What the jobs of ./dev share: finding the tree, installing and building.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
build=${UCT_CTS_BUILD:-$root/build}
# For what is fetched: other releases of UCX, the guest's kernel.
# shellcheck disable=SC2034
cache=${UCT_CTS_CACHE:-${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/uct-cts}

say() {
    printf 'dev: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 2
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# install_packages DEBIAN_PACKAGE...: fails if some are missing and stay so.
install_packages() {
    local package missing=()

    for package in "$@"; do
        dpkg-query -W -f '${db:Status-Abbrev}\n' "$package" 2>/dev/null | grep -q '^ii' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if command -v apt-get >/dev/null; then
        say "installing ${missing[*]}"
        { as_root apt-get -q update || true; } >&2
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get -qy install --no-install-recommends "${missing[@]}" >&2 && return 0
    fi
    say "cannot install these Debian packages: ${missing[*]}"
    return 1
}

need_packages() {
    install_packages "$@" || exit 2
}

# Goes by what works rather than by package, so that a UCX or a meson from
# elsewhere is left alone.
need_build_tools() {
    local debian=() rhel=()

    want() {
        "${@:3}" >/dev/null 2>&1 || { debian+=("$1") && rhel+=("$2"); }
    }
    want gcc gcc command -v "${CC:-cc}"
    want libc6-dev glibc-devel test -e /usr/include/stdio.h
    want meson meson command -v meson
    want ninja-build ninja-build command -v ninja
    want python3 python3 command -v python3
    want pkg-config pkgconf-pkg-config command -v pkg-config
    want libucx-dev ucx-devel pkg-config --exists ucx
    want libcmocka-dev libcmocka-devel pkg-config --exists cmocka
    want libjansson-dev jansson-devel pkg-config --exists jansson

    [ ${#debian[@]} = 0 ] || install_packages "${debian[@]}" ||
        die "install them (on RHEL: ${rhel[*]}), then run this again or use plain meson"
}

# build_in FOLDER [MESON_OPTION...]: quiet unless it fails.
build_in() {
    local folder=$1 log ucx
    shift

    # meson would go on using the UCX that it found first.
    ucx=$(pkg-config --variable=libdir ucx):$(pkg-config --modversion ucx)
    if [ ! -f "$folder/build.ninja" ]; then
        say "configuring $folder"
        log=$(meson setup "$folder" "$root" "$@" 2>&1) || die "$log"
    elif [ "$ucx" != "$(cat "$folder/ucx.stamp" 2>/dev/null || echo "$ucx")" ]; then
        say "configuring $folder for another UCX"
        log=$(meson setup --wipe "$folder" "$root" "$@" \
            -Dpkg_config_path="$(tr : , <<<"${PKG_CONFIG_PATH:-}")" 2>&1) || die "$log"
    fi
    echo "$ucx" >"$folder/ucx.stamp"
    [ -x "$folder/uct-cts" ] || say "building"
    log=$(ninja -C "$folder" 2>&1) || die "$log"
}

build_suite() {
    need_build_tools
    build_in "$build"
}

# need_part PKG_CONFIG_NAME DEBIAN_PACKAGE: installs an optional dependency, and
# has each build that lacks it look again when it is next used.
need_part() {
    local folder

    need_build_tools
    pkg-config --exists "$1" || need_packages "$2"
    for folder in "$build" "$build"-[0-9]*; do
        if [ -f "$folder/build.ninja" ] && ! grep -qF "\"$1\",\$ true" "$folder/build.ninja"; then
            touch "$folder/meson-private/coredata.dat"
        fi
    done
}
