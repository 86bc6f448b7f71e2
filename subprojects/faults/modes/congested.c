/* All that a busy network card may do at once. */
#include "fault.h"

FAULT_MODE(
        congested, .needs = "reorder refuse", .depth = FAULT_DEPTH_QUEUE,
        .about = "Operations are refused at random, deferred and reordered.");
