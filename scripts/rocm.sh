# shellcheck shell=bash
# Builds the suite against Debian 13's UCX, which has the ROCm module, and
# against the stand-in runtimes in subprojects/rocm-sim.

rocm_suite=${UCT_CTS_ROCM_SUITE:-trixie}
rocm_prefix=${cache:?}/ucx-rocm-$rocm_suite
rocm_build=${build:?}-rocm${UCT_CTS_ROCM_SUITE:+-$UCT_CTS_ROCM_SUITE}
rocm_sim=$rocm_build-sim

debian_mirror() {
    local codename

    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016
    grep -qx ID=debian /etc/os-release &&
        apt-get indextargets --no-release-info --format '$(REPO_URI)' \
            "Release: $codename" 'Component: main' | grep -m 1 .
}

rocm_sources() {
    local mirror

    mirror=${UCT_CTS_DEBIAN_MIRROR:-$(debian_mirror)} || return
    echo "$1 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $rocm_suite main"
}

# Unpacks the packages in the cache; nothing is installed. That UCX needs a
# newer C library than Debian 12's, so the library comes along.
fetch_rocm_ucx() (
    local sources work log package

    [ ! -d "$rocm_prefix" ] || return 0
    command -v apt-get >/dev/null || die "fetching Debian's UCX needs apt-get and dpkg-deb"
    sources=$(rocm_sources deb) ||
        die "this machine's apt sources name no Debian mirror; set UCT_CTS_DEBIAN_MIRROR"
    need_packages debian-archive-keyring

    say "unpacking the UCX of Debian $rocm_suite in $rocm_prefix"
    mkdir -p "$cache"
    work=$(mktemp -d "$rocm_prefix.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work" || exit
    echo "$sources" >sources.list
    log=$({ private_apt "$work" update && private_apt "$work" download libucx0 libucx-dev ucx-utils \
        libc6 libhsa-runtime-dev libamdhip64-dev; } 2>&1) || die "$log"

    for package in *.deb; do
        dpkg-deb -x "$package" tree
    done
    sed -i "s|^prefix *=.*|prefix=$rocm_prefix/usr|" tree/usr/lib/*/pkgconfig/ucx*.pc
    mv -T tree "$rocm_prefix"
)

build_rocm() {
    local lib loader flags log version ucx_source

    need_build_tools
    fetch_rocm_ucx
    lib=$(dirname "$rocm_prefix"/usr/lib/*/libuct.so.0)
    loader=$(echo "$lib"/ld-linux-*.so.?)
    # The changelog of a package starts with the version of its source.
    version=$(zcat "$rocm_prefix/usr/share/doc/libucx0/changelog.Debian.gz" |
        sed -n '1s/.*(\(.*\)).*/\1/p')
    # shellcheck disable=SC2034
    ucx_source=$(fetch_ucx_source "$version" "$(rocm_sources deb-src)")

    if [ ! -f "$rocm_sim/build.ninja" ]; then
        log=$(meson setup "$rocm_sim" "${root:?}/subprojects/rocm-sim" \
            -Dprefix_rocm="$rocm_prefix/usr" 2>&1) || die "$log"
    fi
    log=$(ninja -C "$rocm_sim" 2>&1) || die "$log"

    # The old kind of run path also holds for what libraries load. UCX's ROCm
    # module has a path of its own, so the stand-in must be loaded before it.
    flags=-Wl,--dynamic-linker=$loader,--allow-shlib-undefined
    flags+=,--disable-new-dtags,-rpath,$rocm_sim,-rpath,$lib
    flags+=,--push-state,--no-as-needed,$rocm_sim/libhsa-runtime64.so,--pop-state
    LDFLAGS=$flags PKG_CONFIG_PATH=$lib/pkgconfig ROCM_SIM_GPUS=0 \
        build_in "$rocm_build" -Dhip=enabled -Dcuda=disabled -Dprefix_rocm="$rocm_prefix/usr"
}

# over_rocm_sim COMMAND...
over_rocm_sim() {
    local bar=${ROCM_SIM_BAR:-large} settings=()

    # Below these thresholds rocm_copy uses the CPU, whether or not it can.
    [ "${bar,,}" != small ] ||
        settings=("UCX_ROCM_COPY_H2D_THRESH=${UCX_ROCM_COPY_H2D_THRESH:-0}"
            "UCX_ROCM_COPY_D2H_THRESH=${UCX_ROCM_COPY_D2H_THRESH:-0}")
    env "${settings[@]}" UCT_CTS_HIP_LIBRARY="$rocm_sim/libamdhip64.so" \
        UCT_CTS_EMULATION="rocm-sim, $bar BAR${ROCM_SIM_FAULT:+, fault $ROCM_SIM_FAULT}" "$@"
}
