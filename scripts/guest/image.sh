# shellcheck shell=bash
# Makes the kernel and the initramfs of the Soft-RoCE guest from Debian's
# packages, which are unpacked into the cache and not installed.

# rdma_rxe asks for crc32_generic at run time, when nothing could load it.
guest_modules=(virtio_pci 9pnet_virtio 9p virtio_console virtio_net veth
    crc32_generic ib_uverbs rdma_ucm rdma_rxe)

unpack_guest_packages() {
    local kernel package

    kernel=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ { print $2 }')
    [ -n "$kernel" ] || return
    apt-get -q download busybox-static "$kernel" || return
    for package in ./*.deb; do
        dpkg -x "$package" packages
    done
}

# QEMU can enter the bare ELF, which saves decompressing it under emulation. The
# offsets are those of setup_sects and payload_offset in the x86 boot protocol.
extract_kernel() {
    local sectors offset

    sectors=$(od -An -tu1 -j497 -N1 "$1")
    offset=$(od -An -tu4 -j584 -N4 "$1")
    xz -dc --single-stream < <(tail -c +$(((sectors + 1) * 512 + offset + 1)) "$1")
}

pack_initramfs() {
    local release=$1 module

    mkdir -p initramfs/{bin,modules,host}
    cp packages/bin/busybox initramfs/bin/
    install -m 755 "${root:?}/scripts/guest/init.sh" initramfs/init
    depmod -b packages "$release"
    modprobe -C /dev/null -d packages -S "$release" -a --show-depends "${guest_modules[@]}" |
        awk '$1 == "insmod" && !seen[$2]++ { print $2 }' |
        while read -r module; do
            cp "$module" initramfs/modules/
            basename "$module"
        done >initramfs/modules/order
    (cd initramfs && find . | cpio -o -H newc --quiet)
}

# Sets guest_image to a folder that holds vmlinux and initrd.
need_guest_image() {
    local work release PATH=$PATH:/usr/sbin:/sbin

    [ "$(uname -m)" = x86_64 ] ||
        die "the guest runs this machine's programs, and is an x86-64 one"
    need_packages qemu-system-x86 iproute2 ibverbs-providers
    guest_image=${cache:?}/guest-$(cat "$root"/scripts/guest/{image,init}.sh | cksum | cut -d' ' -f1)
    [ ! -d "$guest_image" ] || return 0

    need_packages kmod cpio xz-utils
    say "making the guest's image in $guest_image"
    mkdir -p "$cache"
    work=$(mktemp -d "$guest_image.XXXXXX")
    (
        trap 'rm -rf "$work"' EXIT
        cd "$work" || exit
        unpack_guest_packages >log 2>&1 ||
            { as_root apt-get -q update && unpack_guest_packages; } >log 2>&1 ||
            die "cannot fetch Debian's kernel and busybox: $(cat log)"
        release=$(ls packages/lib/modules)
        mkdir image
        extract_kernel "packages/boot/vmlinuz-$release" >image/vmlinux
        pack_initramfs "$release" >image/initrd
        mv -T image "$guest_image"
    )
}
