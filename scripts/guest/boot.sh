# shellcheck shell=bash
# Runs a command in a QEMU guest that has Soft-RoCE devices. It needs neither
# KVM nor root, and the guest has no network unless it is given a tap device.

# What the guest's commands start with, unless the caller has set it.
guest_defaults=(
    UCT_CTS_EMULATION=soft-roce
    # Up to 1.18, ud_verbs drops each IPv4 packet of Soft-RoCE in this check.
    UCX_UD_VERBS_ETH_DGID_CHECK=n
    # Soft-RoCE takes the default of 7 to mean for ever.
    UCX_RC_VERBS_RETRY_COUNT=6
    # Filling queues of the default length is most of the cost of a case.
    UCX_IB_RX_QUEUE_LEN=256
    UCX_IB_RX_BUFS_GROW=128
    UCX_IB_TX_BUFS_GROW=64
    UCX_WARN_UNUSED_ENV_VARS=n
)
guest_time_scale=4

# Without address randomisation, QEMU translates each library only once.
guest_kernel_arguments='console=ttyS0 quiet panic=-1 mitigations=off norandmaps
    cryptomgr.notests tsc=reliable no_timer_check init_on_alloc=0'

# guest_arguments UCT_CTS ARGUMENT...: sets guest_command, with the time scale
# if the subcommand takes one, and guest_output to the folder of --output.
guest_arguments() {
    guest_command=("${@:1:2}")
    if [[ $("${@:1:2}" --help 2>&1) == *--time-scale* ]]; then
        guest_command+=(--time-scale "$guest_time_scale")
    fi
    guest_command+=("${@:3}")
    find_guest_output "$@"
}

find_guest_output() {
    while [ $# -gt 0 ]; do
        case $1 in
        -o | --output) guest_output=${2:-} ;;
        --output=*) guest_output=${1#*=} ;;
        -o?*) guest_output=${1#-o} ;;
        esac
        shift
    done
}

write_guest_settings() {
    local name=${guest_name:-guest} address=${guest_address:-} folder=$PWD
    local output=${guest_output:-} command=("$@") variable

    printf 'export %q\n' "${guest_defaults[@]}"
    for variable in $(compgen -e | grep -E '^(UCX_|UCT_|LD_LIBRARY_PATH$|PYTHON)'); do
        printf 'export %q\n' "$variable=${!variable}"
    done
    declare -p name address folder output command
}

# in_guest COMMAND...: the guest sees this machine's files, and may write only to
# guest_output. With guest_tap, guest_address and guest_name it joins a network.
in_guest() (
    local job options=() mac
    local share=local,security_model=none,multidevs=remap

    job=$(mktemp -d)
    trap 'rm -rf "$job"' EXIT
    if [ -n "${guest_output:-}" ]; then
        mkdir -p -- "$guest_output" || die "cannot create the folder $guest_output"
        guest_output=$(realpath -- "$guest_output")
        options+=(-virtfs "$share,mount_tag=output,path=${guest_output//,/,,}")
    fi
    if [ -n "${guest_tap:-}" ]; then
        printf -v mac '52:54:00:00:00:%02x' "${guest_address##*.}"
        options+=(-netdev "tap,id=net,ifname=$guest_tap,script=no,downscript=no"
            -device "virtio-net-pci,netdev=net,romfile=,mac=$mac")
    fi
    write_guest_settings "$@" >"$job/settings"
    cp "${root:?}/scripts/guest/main.sh" "$job"

    # Emulation is slow at AVX, and at ranks that spin on two processors.
    # QEMU opens its outputs anew, which would truncate a file; hence the pipes.
    {
        qemu-system-x86_64 -nodefaults -no-user-config -display none -nic none -no-reboot \
            -machine q35,sata=off,smbus=off -accel tcg,thread=multi -cpu Nehalem \
            -smp "${UCT_CTS_GUEST_CPUS:-1}" -m 2048 \
            -kernel "${guest_image:?}/vmlinux" -initrd "$guest_image/initrd" \
            -append "${guest_kernel_arguments//$'\n'/}" -serial "file:$job/console" \
            -device virtio-serial-pci \
            -chardev file,id=out,path=/dev/fd/1 -device virtserialport,chardev=out,nr=1 \
            -chardev file,id=err,path=/dev/fd/2 -device virtserialport,chardev=err,nr=2 \
            -virtfs "$share,mount_tag=host,path=/,readonly=on" \
            -virtfs "$share,mount_tag=job,path=${job//,/,,}" "${options[@]}" \
            </dev/null 2>&1 >&3 | cat >&2
    } 3>&1 | cat || true

    [ -s "$job/status" ] ||
        die "the guest ended before its command did: $(tail -n 30 "$job/console")"
    exit "$(cat "$job/status")"
)
