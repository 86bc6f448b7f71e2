/* Counters of messages that pass 2^31. */
#include <uct-cts/process.h>

#include <string.h>

#define WRAP_ID  1
#define MESSAGES (CTS_BIT(31) + 4096)
#define SAMPLE   CTS_BIT(18)

#define MAX_CPU_SECONDS 300

/* More than a queue holds. */
#define FILL_MAX 100000

/* The idle endpoint's message; the others count up from 0. */
#define IDLE_SERIAL UINT64_MAX

static CTS_PER_JOB struct {
    uint64_t next;
    bool has_idle_message;
} arrivals;

static ucs_status_t receive(void *arg, void *data, size_t length,
                            unsigned flags)
{
    uint64_t serial;

    memcpy(&serial, data, sizeof(serial));
    if (serial == arrivals.next) {
        ++arrivals.next;
    } else if (serial == IDLE_SERIAL) {
        arrivals.has_idle_message = true;
    } else {
        cts_fail("AM-13", "message-order",
                 "message %ju arrived in place of %ju", (uintmax_t)serial,
                 (uintmax_t)arrivals.next);
    }
    return UCS_OK;
}

static bool is_sent(uct_ep_h ep, uint64_t serial)
{
    ucs_status_t status = uct_ep_am_short(ep, WRAP_ID, serial, NULL, 0);

    if ((status != UCS_OK) && (status != UCS_ERR_NO_RESOURCE)) {
        cts_fail("AM-01", "wrong-status", "message %ju gave %s",
                 (uintmax_t)serial, cts_status_fact(status));
    }
    return status == UCS_OK;
}

static void send_range(uct_ep_h ep, uint64_t first, uint64_t end)
{
    for (uint64_t serial = first; serial < end; ++serial) {
        if (!is_sent(ep, serial)) {
            while (cts_progress() != 0) {
            }
            cts_await("AM-15", "await-accepted",
                      "a refused message to be accepted", is_sent(ep, serial));
        }
    }
    cts_await("AM-13", "await-messages", "all messages", arrivals.next == end);
}

/* One process is both sides, which is several times as fast as two. */
static void wrap(cts_t *t)
{
    uct_ep_h busy = cts_ep(t), idle = cts_connect(t, cts_entity(t), 0);
    uint64_t sent = MESSAGES;
    double start;

    cts_check_ok("AM-09", uct_iface_set_am_handler(cts_entity(t)->iface,
                                                   WRAP_ID, receive, NULL, 0));
    cts_ep_flush(idle);
    start = cts_cpu_time();
    send_range(busy, 0, SAMPLE);
    if ((cts_cpu_time() - start) / SAMPLE * MESSAGES > MAX_CPU_SECONDS) {
        cts_skip("too-slow", "2^31 messages would take more than %d s",
                 MAX_CPU_SECONDS);
    }
    send_range(busy, SAMPLE, MESSAGES);

    while ((sent < MESSAGES + FILL_MAX) && is_sent(busy, sent)) {
        ++sent;
    }
    cts_context("an idle endpoint sent into a full queue after 2^31 messages");
    cts_context_fact("step", "idle-endpoint");
    cts_await("AM-15", "await-accepted", "a refused message to be accepted",
              is_sent(idle, IDLE_SERIAL));
    cts_await("AM-13", "await-messages", "all messages",
              (arrivals.next == sent) && arrivals.has_idle_message);
}

CTS_CASE(wrap,
         .about = "After 2^31 messages, nothing is lost when an endpoint that "
                  "has been idle sends into a full queue.",
         .rules = "AM-13 AM-15 AM-14", .ranks = 1,
         .flags       = CTS_FULL_TIER | CTS_ANY_MODE,
         .needs.iface = UCT_IFACE_FLAG_AM_SHORT | UCT_IFACE_FLAG_CB_SYNC |
                        UCT_IFACE_FLAG_CONNECT_TO_IFACE,
         .needs.also = "single-delivery", .slow = 30);
