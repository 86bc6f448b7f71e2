# shellcheck shell=bash
# Builds the suite against the releases of UCX that conda-forge has.

# shellcheck disable=SC2034
conda_releases=(1.12.1 1.14.1 1.15.0 1.16.0 1.17.0 1.18.1 1.19.1 1.20.1 1.22.0)

# fetch_release VERSION: prints the prefix that it is installed in.
fetch_release() {
    local prefix=${cache:?}/ucx-$1

    if [ ! -f "$prefix/lib/pkgconfig/ucx.pc" ]; then
        command -v micromamba >/dev/null ||
            die "UCX $1 comes from conda-forge; install micromamba to fetch it"
        say "installing UCX $1 in $prefix"
        micromamba create -qy -p "$prefix" -c conda-forge "ucx=$1" >&2 ||
            die "cannot install UCX $1"
    fi
    echo "$prefix"
}

# build_release VERSION|system: prints the build folder.
build_release() {
    local prefix

    need_build_tools
    if [ "$1" = system ]; then
        build_in "${build:?}"
        echo "$build"
    else
        prefix=$(fetch_release "$1") || exit
        PKG_CONFIG_PATH=$prefix/lib/pkgconfig build_in "$build-$1" -Dwerror=true
        echo "$build-$1"
    fi
}
