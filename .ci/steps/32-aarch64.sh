#!/usr/bin/env bash
# Cross-builds for aarch64, and runs a few cases under qemu-user.
# shellcheck source=.ci/common.sh
. .ci/common.sh

need_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# shellcheck disable=SC2016
apt-get indextargets --no-release-info --format 'deb $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Component: main' | sort -u >sources.list
arm_apt() { private_apt "$scratch" -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 "$@"; }
arm_apt update || true
arm_apt download libucx0 libucx-dev libcmocka0 libcmocka-dev libjansson4 libjansson-dev libnuma1 zlib1g
for package in *.deb; do
    dpkg-deb -x "$package" root
done
lib=$scratch/root/usr/lib/aarch64-linux-gnu
sed -i "1i libdir=$lib" "$lib/pkgconfig/cmocka.pc"
sed -i "s|= */usr|=$scratch/root/usr|" "$lib"/pkgconfig/*.pc

cat >cross.ini <<EOT
[binaries]
c = 'aarch64-linux-gnu-gcc'
strip = 'aarch64-linux-gnu-strip'
pkgconfig = 'pkg-config'
[properties]
pkg_config_libdir = '$lib/pkgconfig'
[built-in options]
c_link_args = ['-L$lib', '-Wl,-rpath-link,$lib:$scratch/root/lib/aarch64-linux-gnu']
[host_machine]
system = 'linux'
cpu_family = 'aarch64'
cpu = 'aarch64'
endian = 'little'
EOT
log=$({ meson setup build "$root" --cross-file cross.ini -Dwerror=true -Doptimization=0 &&
    ninja -C build uct-cts; } 2>&1) || die "$log"

# With these three set, the command need not execute itself, which qemu cannot follow.
UCX_HANDLE_ERRORS=none UCX_DEBUG_SIGNO=0 UCX_MEM_BISTRO_GRACE_DURATION=0 UCT_CTS_EMULATION=qemu-user \
    isolated qemu-aarch64 -L /usr/aarch64-linux-gnu \
    -E LD_LIBRARY_PATH="$lib:$scratch/root/lib/aarch64-linux-gnu" build/uct-cts run --quiet \
    --tl self,posix,tcp --time-scale 5 --filter '*/am/sizes/*' --filter '*/rma/put_bounds/*' \
    --filter '*/atomic/values/fetch_add64'
