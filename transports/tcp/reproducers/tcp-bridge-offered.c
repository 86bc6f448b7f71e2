#define TRANSPORT "tcp"
#define RANKS     1
#define ATTEMPTS  1
#include "reproducer.h"

static void steps(void)
{
    enter(CLONE_NEWNET,
          "mount -t sysfs none /sys && ip link add docker0 type bridge && ip "
          "link add port type veth peer name far && ip link set port master "
          "docker0 && ip address add 172.17.0.1/16 dev docker0 && ip link set "
          "far up && ip link set port up && ip link set docker0 up && sleep 2");
    open_md();
    EXPECT(!is_offered("docker0"));
}
