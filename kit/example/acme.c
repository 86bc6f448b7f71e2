/*
 * A plugin for an imaginary vendor, whose data sheet promises more than the UCT
 * API does. It has a rule, a case and a known defect.
 */
#include <uct-cts/catalog.h>
#include <uct-cts/core.h>

#define ACME_SHORT_SIZE 128

CTS_RULES(acme,
          {.id      = "ACME-01",
           .level   = CTS_MUST,
           .text    = "A short message can carry 128 bytes, header included.",
           .applies = "`AM_SHORT`",
           .basis   = "the data sheet"});

static void short_capacity(cts_t *t)
{
    size_t limit                  = cts_entity(t)->attr.cap.am.max_short;
    cts_transfer_params_t message = {.length = ACME_SHORT_SIZE,
                                     .seed   = cts_seed(t)};

    cts_check("ACME-01", "small-max-short", limit >= ACME_SHORT_SIZE,
              "am.max_short is only %zu", limit);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_start(t, &message);
    }
    if (cts_is(t, CTS_TARGET)) {
        cts_target_await(t, &message);
    }
}

CTS_CASE(short_capacity, .area = "acme",
         .about = "A short message of 128 bytes is offered, and arrives.",
         .rules = "ACME-01 AM-01", .each = CTS_BIT(CTS_AM_SHORT));

CTS_DEFECTS(acme,
            {.id       = "acme-small-fifo",
             .cases    = "posix/*/acme/short_capacity/* "
                         "sysv/*/acme/short_capacity/*",
             .rule     = "ACME-01",
             .status   = CTS_FAIL,
             .finding  = "small-max-short",
             .scope    = CTS_SCOPE_TRANSPORT,
             .summary  = "The default FIFO element is too small for the data "
                         "sheet.",
             .evidence = "uct_mm_iface_query subtracts the element's header "
                         "from FIFO_ELEM_SIZE, which is 128"});
