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

# build_release VERSION|system: prints the build folder. conda-forge has no
# sources, so the v2 API is tested only if the cache has ucx-source-VERSION.
build_release() {
    local prefix ucx_source

    need_build_tools
    if [ "$1" = system ]; then
        build_in "${build:?}"
        echo "$build"
    else
        prefix=$(fetch_release "$1") || exit
        # shellcheck disable=SC2034
        [ ! -d "$cache/ucx-source-$1" ] || ucx_source=$cache/ucx-source-$1
        PKG_CONFIG_PATH=$prefix/lib/pkgconfig build_in "$build-$1" -Dwerror=true
        echo "$build-$1"
    fi
}
