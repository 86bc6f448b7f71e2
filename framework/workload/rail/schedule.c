#include "util/util.h"

#include <uct-cts/rail.h>

unsigned cts_schedule(cts_scheduler_t *scheduler, size_t size,
                      cts_stripe_t stripes[CTS_RAILS_MAX])
{
    size_t alignment = CTS_MAX(scheduler->alignment, 1), share, padding;
    unsigned count   = 0;

    if ((scheduler->rails == 0) || (size == 0)) {
        return 0;
    }
    if (size <= scheduler->threshold) {
        stripes[0] =
                (cts_stripe_t){scheduler->turn % scheduler->rails, 0, size};
        scheduler->turn = (stripes[0].rail + 1) % scheduler->rails;
        return 1;
    }

    /* Rounded up twice, in steps that cannot overflow. */
    share   = ((size - 1) / scheduler->rails) + 1;
    padding = (alignment - (share % alignment)) % alignment;
    share += CTS_MIN(padding, size - share);
    for (size_t offset = 0; offset < size; offset += stripes[count++].size) {
        stripes[count] =
                (cts_stripe_t){count, offset, CTS_MIN(share, size - offset)};
    }
    return count;
}
