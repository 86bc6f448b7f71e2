/* Setting, replacing and removing handlers and the tracer. */
#include <uct-cts/steps.h>

#include <string.h>

/* A handler's argument: its id, and a bit for each message number that it has
 * seen. These are static, because duplicates may arrive after the body. */
typedef struct handler_state {
    uint8_t id;
    _Atomic uint64_t seen;
} handler_state_t;

typedef struct message {
    uint32_t id;
    uint32_t number;
} message_t;

static ucs_status_t receive(void *arg, void *data, size_t length,
                            unsigned flags)
{
    handler_state_t *state = arg;
    message_t message;

    cts_check(NULL, "message-length", length >= sizeof(message),
              "a message has only %zu bytes", length);
    memcpy(&message, data, sizeof(message));
    cts_check("AM-09", "handler-argument", message.id == state->id,
              "a message for id %u came with the argument of id %u", message.id,
              state->id);
    state->seen |= CTS_BIT(message.number % 64);
    return UCS_OK;
}

static ucs_status_t receive_odd(void *arg, void *data, size_t length,
                                unsigned flags)
{
    cts_check("AM-09", "other-id", ((handler_state_t *)arg)->id % 2 == 1,
              "id %u reached the handler of another id",
              ((handler_state_t *)arg)->id);
    return receive(arg, data, length, flags);
}

static void set_handler(cts_t *t, uint8_t id, handler_state_t *state)
{
    uct_am_callback_t handler = (id % 2 == 1) ? receive_odd : receive;

    /* Any iface takes a handler that can cope with being called at any time. */
    uint32_t flags = (id % 3 == 0) ? UCT_CB_FLAG_ASYNC :
                                     cts_handler_flags(cts_entity(t));

    if (state != NULL) {
        state->id = id;
    }
    cts_check_ok(NULL, uct_iface_set_am_handler(
                               cts_entity(t)->iface, id,
                               (state != NULL) ? handler : NULL, state, flags));
}

static void send_message(cts_t *t, cts_op_t op, uint8_t id, unsigned number)
{
    size_t length = cts_fit(t, op, sizeof(message_t));
    cts_buffer_t *source;

    if (length < sizeof(message_t)) {
        cts_skip("message-too-short", "takes no message of %zu bytes",
                 sizeof(message_t));
    }
    if (cts_is(t, CTS_INITIATOR)) {
        source = cts_guarded_alloc(cts_entity(t), length);
        memcpy(source->data, &(message_t){id, number}, sizeof(message_t));
        cts_call_post(&(cts_call_t){.op    = op,
                                    .ep    = cts_ep(t),
                                    .id    = id,
                                    .local = cts_iov(source, 0, length)});
        cts_ep_flush(cts_ep(t));
        cts_buffer_free(source);
    }
}

static void await_number(cts_t *t, handler_state_t *state, unsigned number)
{
    if (cts_is(t, CTS_TARGET)) {
        cts_await(NULL, "await-message", "a message to reach its handler",
                  state->seen & CTS_BIT(number));
    }
}

static ucs_status_t receive_on_other_iface(void *arg, void *data, size_t length,
                                           unsigned flags)
{
    cts_fail("AM-09", "other-iface",
             "a message reached the handler of another iface");
}

static void ids(cts_t *t)
{
    static CTS_PER_JOB handler_state_t states[UCT_AM_ID_MAX];
    cts_entity_t *other =
            cts_entity_open(cts_resource(t),
                            &(cts_entity_params_t){.md_of     = cts_entity(t),
                                                   .worker_of = cts_entity(t)});

    for (uint8_t id = 0; id < UCT_AM_ID_MAX; ++id) {
        set_handler(t, id, &states[id]);
        cts_check_ok("AM-09", uct_iface_set_am_handler(
                                      other->iface, id, receive_on_other_iface,
                                      NULL, cts_handler_flags(other)));
    }
    cts_barrier(t);
    CTS_FOR_OPS (t, op, CTS_EACH_AM_FORM) {
        for (uint8_t id = 0; id < UCT_AM_ID_MAX; ++id) {
            cts_context("%s, id %u", cts_op_info(op)->name, id);
            send_message(t, op, id, op);
            await_number(t, &states[id], op);
        }
    }
}

CTS_CASE(ids,
         .about = "In each form, each id reaches its own handler and argument.",
         .rules = "AM-09", .needs.any_op = CTS_EACH_AM_FORM);

static void id_payloads(cts_t *t)
{
    cts_inbox_t *inboxes[UCT_AM_ID_MAX] = {cts_inbox(t)};
    uint64_t random                     = cts_seed(t);

    for (uint8_t id = 1; id < UCT_AM_ID_MAX; ++id) {
        inboxes[id] = cts_inbox_open(cts_entity(t), id);
    }
    cts_barrier(t);
    CTS_FOR_OPS (t, op, CTS_EACH_AM_FORM) {
        for (unsigned i = 0; i < 3 * UCT_AM_ID_MAX; ++i) {
            cts_transfer_params_t message = {
                    .op     = op,
                    .id     = i / 3,
                    .length = cts_fit(t, op, (size_t)20 << (5 * (i % 3))),
                    .seed   = cts_random(&random)};

            cts_context("%s, id %u", cts_op_info(op)->name, message.id);
            if (cts_is(t, CTS_INITIATOR)) {
                cts_transfer_start(t, &message);
            }
            if (cts_is(t, CTS_TARGET)) {
                cts_inbox_await(inboxes[message.id], message.length,
                                message.seed);
            }
        }
    }
}

CTS_CASE(id_payloads,
         .about = "Small and large messages arrive intact for each id.",
         .rules = "AM-09", .needs.any_op = CTS_EACH_AM_FORM,
         .flags = CTS_ANY_MODE);

static void replace(cts_t *t)
{
    static CTS_PER_JOB handler_state_t states[4];
    cts_op_t op = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM);
    uint8_t id  = cts_seed(t) % UCT_AM_ID_MAX;

    for (unsigned turn = 0; turn < CTS_COUNT(states); ++turn) {
        cts_context("handler %u of id %u", turn + 1, id);
        set_handler(t, id, &states[turn]);
        cts_barrier(t);
        send_message(t, op, id, turn);
        if (cts_is(t, CTS_TARGET)) {
            cts_await("AM-10", "await-message",
                      "a message to reach its handler",
                      (states[0].seen | states[1].seen | states[2].seen |
                       states[3].seen) &
                              CTS_BIT(turn));
            cts_check("AM-10", "replaced-handler",
                      states[turn].seen & CTS_BIT(turn),
                      "a message reached a handler that had been replaced");
        }
    }
}

CTS_CASE(replace, .about = "A new handler takes the place of the former one.",
         .rules = "AM-10", .needs.any_op = CTS_EACH_AM_FORM,
         .flags = CTS_ANY_MODE);

enum {
    REMOVED_ID   = 5,
    UNSET_ID     = 6,
    MARKER_ID    = 7,
    LATER_NUMBER = 63
};

static void no_handler(cts_t *t)
{
    static CTS_PER_JOB handler_state_t removed, marker, restored;
    cts_op_t first = cts_op_first(&cts_entity(t)->attr, CTS_EACH_AM_FORM);

    /* UCX warns of each message that it drops. */
    cts_log_allow();
    set_handler(t, REMOVED_ID, &removed);
    set_handler(t, MARKER_ID, &marker);
    set_handler(t, REMOVED_ID, NULL);
    cts_barrier(t);
    CTS_FOR_OPS (t, op, CTS_EACH_AM_FORM) {
        send_message(t, op, REMOVED_ID, op);
        send_message(t, op, UNSET_ID, op);
        send_message(t, op, MARKER_ID, op);
        await_number(t, &marker, op);
    }

    set_handler(t, REMOVED_ID, &restored);
    cts_barrier(t);
    send_message(t, first, REMOVED_ID, LATER_NUMBER);
    await_number(t, &restored, LATER_NUMBER);
    cts_check("AM-10", "removed-handler", removed.seen == 0,
              "a removed handler was called");
    cts_check("AM-12", "message-kept",
              cts_has(cts_entity(t), UCT_IFACE_FLAG_AM_DUP) ||
                      ((restored.seen & ~CTS_BIT(LATER_NUMBER)) == 0),
              "a message that had found no handler was kept for the next one");
}

CTS_CASE(no_handler,
         .about =
                 "A message whose handler was removed or never set is dropped, "
                 "and those after it arrive.",
         .rules = "AM-12 AM-10", .needs.any_op = CTS_EACH_AM_FORM,
         .flags = CTS_ANY_MODE);

static void handler_refused(cts_t *t)
{
    static CTS_PER_JOB handler_state_t state;
    cts_entity_t *entity = cts_entity(t);

    cts_log_allow();
    for (unsigned id = UCT_AM_ID_MAX; id <= UINT8_MAX; ++id) {
        cts_check("AM-11", "bad-id-accepted",
                  UCS_STATUS_IS_ERR(uct_iface_set_am_handler(
                          entity->iface, id, receive, &state,
                          cts_handler_flags(entity))),
                  "a handler was accepted for id %u", id);
    }
    cts_check("AM-11", "sync-accepted",
              cts_has(entity, UCT_IFACE_FLAG_CB_SYNC) ||
                      UCS_STATUS_IS_ERR(uct_iface_set_am_handler(
                              entity->iface, 1, receive, &state, 0)),
              "a synchronous handler was accepted without CB_SYNC");
}

CTS_CASE(handler_refused,
         .about = "A handler is refused for an id out of range, and a "
                  "synchronous one by an iface that has only other kinds.",
         .rules = "AM-11", .setup = CTS_SETUP_IFACE, .ranks = 1);

enum {
    TRACED_ID     = 9,
    TRACED_NUMBER = 1
};

static CTS_PER_JOB _Atomic bool tracing;

static void trace(void *arg, uct_am_trace_type_t type, uint8_t id,
                  const void *data, size_t length, char *text, size_t room)
{
    const message_t message = {TRACED_ID, TRACED_NUMBER};

    cts_check("AM-22", "removed-tracer", tracing,
              "a removed tracer was called");
    cts_check("AM-22", "tracer-argument", arg == &tracing,
              "the tracer got another argument");
    cts_check("AM-22", "tracer-id", id == TRACED_ID,
              "the tracer saw id %u, not %u", id, TRACED_ID);
    /* A zero-copy send shows only its header. */
    cts_check("AM-22", "tracer-data",
              (length == 0) || (memcmp(data, &message,
                                       CTS_MIN(length, sizeof(message))) == 0),
              "the tracer saw other bytes than were sent");
    if (room > 0) {
        text[0] = '\0';
    }
}

static void tracer(cts_t *t)
{
    static CTS_PER_JOB handler_state_t state;
    uct_iface_h iface = cts_entity(t)->iface;

    set_handler(t, TRACED_ID, &state);
    for (unsigned number = TRACED_NUMBER; number <= TRACED_NUMBER + 1;
         ++number) {
        bool traced = number == TRACED_NUMBER;

        tracing = true;
        cts_check_ok("AM-22",
                     uct_iface_set_am_tracer(iface, traced ? trace : NULL,
                                             (void *)&tracing));
        tracing = traced;
        cts_barrier(t);
        CTS_FOR_OPS (t, op, CTS_EACH_AM_FORM) {
            send_message(t, op, TRACED_ID, number);
        }
        await_number(t, &state, number);
    }
}

CTS_CASE(tracer,
         .about = "A tracer can be set and removed with no harm to messages, "
                  "and sees them as they are.",
         .rules = "AM-22", .needs.any_op = CTS_EACH_AM_FORM,
         .flags = CTS_ANY_MODE);
