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
              "guest0 type veth peer "
              "name far && ip address add 192.168.122.1/24 dev guest0 && ip "
              "link set far up && ip link set guest0 up && sleep 1");
        open_md();
        MUST(open_iface("guest0"));
    }
    ON (0) {
        if (reaches(1)) {
            OK(connect_to(0, 1));
        }
    }
}
