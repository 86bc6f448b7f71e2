#!/bin/busybox sh
# shellcheck shell=sh
# The guest's first process: makes the host's files its root, read-only.
set -e

while read -r module; do
    busybox insmod "/modules/$module"
done </modules/order

share=trans=virtio,version=9p2000.L,msize=512000
busybox mount -t 9p -o $share,ro,cache=loose host /host
cd /host
busybox mount -t proc proc proc
busybox mount -t sysfs sysfs sys
busybox mount -t devtmpfs devtmpfs dev
busybox mkdir dev/shm dev/pts
busybox ln -s /proc/self/fd dev/fd
busybox mount -t devpts devpts dev/pts
busybox mount -t tmpfs tmpfs dev/shm
busybox mount -t tmpfs tmpfs run
busybox mkdir run/job run/tmp
busybox mount -t 9p -o $share job run/job
busybox cp /bin/busybox run/
exec busybox switch_root /host /bin/bash /run/job/main.sh
