#define TRANSPORT "tcp"
#define RANKS     2
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    /* Each rank is a host, with a device that leads to no other. */
    ON_EACH {
        enter(CLONE_NEWNET,
              "mount -t sysfs none /sys && ip link set lo up && ip link add "
              "usb0 type veth peer "
              "name far && ip address add 169.254.7.7/24 dev usb0 && ip link "
              "set far up && ip link set usb0 up && sleep 1");
        open_md();
        /* A mended UCX does not offer the device. */
        shared->moved[0] |= open_iface("usb0") != UCS_OK;
    }
    ON (0) {
        if (!shared->moved[0] && reaches(1)) {
            OK(connect_to(0, 1));
        }
    }
}
