/* The descriptor, and an armed iface to which nothing happens. */
#include "../flow_helpers.h"
#include "sleeper.h"

#include <sys/stat.h>

#define EVENT_TYPES \
    (UCT_IFACE_FLAG_EVENT_SEND_COMP | UCT_IFACE_FLAG_EVENT_RECV | \
     UCT_IFACE_FLAG_EVENT_RECV_SIG)

#define ARMINGS      64
#define MAX_SPURIOUS (ARMINGS / 8)

CTS_NEED("events", "reports no event type",
         resource->attr.cap.event_flags &EVENT_TYPES);

static void check_descriptor(cts_entity_t *entity, int *first, ino_t *inode)
{
    cts_buffer_t *output = cts_guarded_alloc(entity, sizeof(int));
    struct stat file;
    int fd;

    cts_check_ok(NULL, uct_iface_event_fd_get(entity->iface, output->data));
    cts_buffer_check(output, NULL);
    fd = *(int *)output->data;
    cts_check(NULL, "fd-closed", fstat(fd, &file) == 0,
              "descriptor %d is not open", fd);
    if (*first < 0) {
        *first = fd;
        *inode = file.st_ino;
    }
    cts_check(NULL, "fd-changed", (fd == *first) && (file.st_ino == *inode),
              "the descriptor was %d, and is now another, %d", *first, fd);
}

static void descriptor(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    sleeper_t sleeper    = sleeper_open(entity, sleeper_events(entity));
    cts_stream_t *stream;
    ino_t inode = 0;
    int fd      = -1;

    if (sleeper.epoll < 0) {
        return;
    }
    check_descriptor(entity, &fd, &inode);
    cts_context("after connecting");
    stream = cts_stream_open(t, &(cts_stream_params_t){.connect = true});
    check_descriptor(entity, &fd, &inode);

    cts_context("after arming and traffic");
    sleeper_settle(&sleeper);
    cts_barrier(t);
    cts_stream_send(stream, 1);
    cts_stream_finish(stream);
    check_descriptor(entity, &fd, &inode);
    sleeper_close(&sleeper);
}

CTS_CASE(descriptor,
         .about = "An iface with events has a way to report them, and its "
                  "descriptor can be polled and stays the same.",
         .rules = "EVENT-01", .setup = CTS_SETUP_IFACE, .needs.also = "events",
         .prepare = sleeper_prepare);

static void check_quiet(sleeper_t *sleeper)
{
    unsigned busy = 0, woken = 0;

    for (unsigned i = 0; i < ARMINGS; ++i) {
        progress_until_idle();
        if (sleeper_arm(sleeper)) {
            woken += sleeper_is_woken(sleeper, 0);
        } else {
            ++busy;
        }
    }
    cts_check(NULL, "idle-wakes", busy + woken <= MAX_SPURIOUS,
              "of %d armings of an idle iface, %u gave BUSY and %u woke it",
              ARMINGS, busy, woken);
}

static void quiet(cts_t *t)
{
    unsigned all         = sleeper_events(cts_entity(t));
    sleeper_t sleeper    = sleeper_open(cts_entity(t), all);
    cts_stream_t *stream = cts_stream_open(
            t, &(cts_stream_params_t){
                       .ops = cts_usable_ops(t, CTS_EACH_TYPICAL_OP)});

    for (unsigned events = all; events != 0; events = (events - 1) & all) {
        /* A real wake-up comes first, and must not be reported again. */
        sleeper.events = all;
        sleeper_settle(&sleeper);
        cts_barrier_idle(t);
        cts_stream_send(stream, CTS_STREAM_SPARE);
        cts_stream_finish(stream);
        cts_transfer_flush(t);
        cts_barrier(t);

        cts_context("events %#x", events);
        sleeper_settle(&sleeper);
        sleeper.events = events;
        check_quiet(&sleeper);
        cts_barrier(t);
    }
    cts_await(NULL, "await-idle-iface", "an idle iface to stay quiet for 2 ms",
              sleeper_arm(&sleeper) && !sleeper_is_woken(&sleeper, 2));
    sleeper_close(&sleeper);
}

CTS_CASE(quiet,
         .about = "Once traffic has drained, arming for any set of events "
                  "succeeds and nothing wakes the iface.",
         .rules = "EVENT-02", .needs.also = "events",
         .prepare = sleeper_prepare);
