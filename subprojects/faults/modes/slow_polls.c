/* Each poll takes long, as on a busy host or where it asks a driver. */
#include "fault.h"

#include <unistd.h>

#define DELAY_MICROSECONDS 10

static unsigned progress(uct_iface_h iface)
{
    usleep(DELAY_MICROSECONDS);
    return next.iface_progress(iface);
}

FAULT_MODE(slow_polls, .on = "tcp",
           .cases = "am/both_ways* completion/* event/* flush/* pending/* "
                    "progress/*",
           .depth = FAULT_DEPTH_DEVICE,
           .about = "Each progress of an iface sleeps first.",
           .hooks.iface_progress = progress);
