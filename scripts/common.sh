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

# private_apt FOLDER ARGUMENT...: apt-get on FOLDER/sources.list alone, with its
# state in that folder. It needs no root, and leaves the system's apt as it is.
private_apt() {
    mkdir -p "$1/lists/partial"
    touch "$1/status"
    apt-get -q -o Dir::Etc::SourceList="$1/sources.list" -o Dir::Etc::SourceParts=- \
        -o Dir::State::Lists="$1/lists" -o Dir::State::Status="$1/status" \
        -o Dir::Cache="$1" -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

# fetch_ucx_source VERSION SOURCES: prints the folder of that version of the
# source package, fetched from these lines of a sources.list. If it cannot be
# had, this prints nothing, and does not try again for a day.
fetch_ucx_source() (
    local tree=$cache/ucx-source-$1 work

    if [ ! -d "$tree" ] && [ -z "$(find "$tree.log" -mtime -1 2>/dev/null)" ]; then
        mkdir -p "$cache" && work=$(mktemp -d "$tree.XXXXXX") && cd "$work" || return 0
        trap 'rm -rf "$work"' EXIT
        say "fetching the source of UCX $1, for uct_v2.h"
        echo "$2" >sources.list
        # The update fails if any one repository has no sources.
        if {
            install_packages dpkg-dev &&
                { private_apt "$work" -o Acquire::Retries=0 update || true; } &&
                private_apt "$work" source "ucx=$1" && mv -T ucx-*/ "$tree"
        } >"$tree.log" 2>&1; then
            rm "$tree.log"
        else
            say "that failed, so the v2 API will not be tested; see $tree.log, and delete it to try again"
        fi
    fi
    [ ! -d "$tree" ] || echo "$tree"
)

# Prints the source tree of the UCX that pkg-config finds, if apt installed that.
system_ucx_source() {
    local owner

    owner=$(dpkg-query -S "$(pkg-config --variable=pcfiledir ucx)/ucx.pc" 2>/dev/null) || return 0
    # shellcheck disable=SC2016
    fetch_ucx_source "$(dpkg-query -W -f '${source:Version}' "${owner%%: *}")" \
        "$(apt-get indextargets --no-release-info \
            --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' | grep -vF '$(' | sort -u)"
}

# build_in FOLDER [MESON_OPTION...]: quiet unless it fails. `ucx_source` names
# the source tree of a UCX that is not the system's.
build_in() {
    local folder=$1 log ucx source=${ucx_source:-$(system_ucx_source)}
    shift
    set -- -Ducx_source="$source" "$@"

    # meson would go on using the UCX that it found first.
    ucx=$(pkg-config --variable=libdir ucx):$(pkg-config --modversion ucx)
    if [ ! -f "$folder/build.ninja" ]; then
        say "configuring $folder"
        log=$(meson setup "$folder" "$root" "$@" 2>&1) || die "$log"
    elif [ "$ucx" != "$(cat "$folder/ucx.stamp" 2>/dev/null || echo "$ucx")" ]; then
        say "configuring $folder for another UCX"
        log=$(meson setup --wipe "$folder" "$root" "$@" \
            -Dpkg_config_path="$(tr : , <<<"${PKG_CONFIG_PATH:-}")" 2>&1) || die "$log"
    elif [ -n "$source" ] && ! grep -q UCT_V2_HEADER "$folder/build.ninja"; then
        say "configuring $folder with uct_v2.h"
        log=$({ ninja -C "$folder" build.ninja && meson configure "$folder" "$1"; } 2>&1) ||
            die "$log"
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
