/* Data, a fence, and a signal: whoever sees the signal finds the data. */
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

#define SIGNAL_ID 1
#define ROUNDS    24

/* Long, so that a signal that overtakes it has time to be seen. */
#define DATA_MAX (256 * CTS_KIB)

#define FLAG_OFFSET (DATA_MAX + (2 * CTS_GUARD_SIZE))

typedef struct round {
    cts_t *t;
    cts_transfer_params_t data;
    cts_transfer_params_t signal;
    _Atomic bool has_message;
} round_t;

static void check_data_from(const cts_transfer_params_t *data, size_t start)
{
    size_t length = data->length - start;

    cts_check(NULL, "signal-early",
              cts_memory_scan(data->region->buffer->memory,
                              cts_region_at(data->region, start), length,
                              data->seed, start) == length,
              "the signal arrived before the %zu bytes of the put",
              data->length);
}

/* Looks at the last byte first, since it is the last to land. */
static void check_data(const round_t *state)
{
    check_data_from(&state->data, state->data.length - 1);
    check_data_from(&state->data, 0);
}

static ucs_status_t on_signal(void *arg, void *data, size_t length,
                              unsigned flags)
{
    round_t *state = arg;

    /* Any other is a duplicate from an earlier round. */
    if (!state->has_message &&
        (cts_pattern_scan(data, length, state->signal.seed, 0) == length)) {
        check_data(state);
        state->has_message = true;
    }
    return UCS_OK;
}

static bool has_signal(round_t *state)
{
    if (state->signal.region == NULL) {
        return state->has_message;
    }
    if (!cts_target_has(state->t, &state->signal)) {
        return false;
    }
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    check_data(state);
    return true;
}

static void run_round(round_t *state, bool lockstep)
{
    cts_t *t = state->t;

    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_transfer_start(t, &state->data);
        if (cts_param_is(t, "ep")) {
            cts_check_ok("FENCE-01", uct_ep_fence(cts_ep(t), 0));
        } else if (cts_param_is(t, "iface")) {
            cts_check_ok("FENCE-01", uct_iface_fence(cts_entity(t)->iface, 0));
        }
        cts_transfer_start(t, &state->signal);
    }
    /* The initiator may need the target's progress to get this far. */
    if (lockstep && !cts_is(t, CTS_TARGET)) {
        cts_oob_send(t, cts_peer(t), NULL, 0);
    } else if (lockstep && !cts_is(t, CTS_INITIATOR)) {
        cts_oob_recv(t, cts_peer(t), NULL, 0);
    }
    /* The target looks before each progress of the initiator, however the two
     * are scheduled. */
    for (unsigned look = 0; lockstep && (look < 4); ++look) {
        cts_barrier_idle(t);
        if (cts_is(t, CTS_TARGET)) {
            cts_progress();
            has_signal(state);
        }
        cts_barrier_idle(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_progress();
        }
    }
    if (cts_is(t, CTS_TARGET)) {
        cts_await(NULL, "await-signal", "the signal", has_signal(state));
        cts_target_await(t, &state->data);
        if (state->signal.region != NULL) {
            cts_target_await(t, &state->signal);
        }
    }
    cts_transfer_flush(t);
}

static void signal_by(cts_t *t, uint64_t signals)
{
    static CTS_PER_JOB round_t state;
    cts_region_t *region =
            cts_region_sized(t, CTS_TARGET, FLAG_OFFSET + CTS_KIB);
    uint64_t random = cts_seed(t);

    state = (round_t){t, .has_message = true};
    if (signals & CTS_EACH_AM_FORM) {
        cts_check_ok("AM-09",
                     uct_iface_set_am_handler(
                             cts_entity(t)->iface, SIGNAL_ID, on_signal, &state,
                             cts_handler_flags(cts_entity(t))));
    }
    if (cts_param_is(t, "iface")) {
        cts_set_rule("FENCE-04");
    }
    for (unsigned round = 0; round < ROUNDS; ++round) {
        cts_op_t put    = cts_op_draw(t, CTS_EACH_PUT_FORM, &random);
        cts_op_t signal = cts_op_draw(t, signals, &random);

        cts_context("%s, then %s", cts_op_info(put)->name,
                    cts_op_info(signal)->name);
        cts_context_fact("first", "%s", cts_op_info(put)->name);
        state.data = (cts_transfer_params_t){
                .op     = put,
                .region = region,
                .seed   = cts_random(&random),
                .length = cts_fit(t, put, DATA_MAX >> (6 * (round % 3)))};
        state.signal = (cts_transfer_params_t){
                .op     = signal,
                .id     = SIGNAL_ID,
                .offset = FLAG_OFFSET,
                .region = (signals & CTS_EACH_AM_FORM) ? NULL : region,
                .length = cts_fit(t, signal, 8),
                .seed   = cts_random(&random)};
        state.has_message = false;
        run_round(&state, round % 4 != 0);
    }
}

static void flag(cts_t *t)
{
    signal_by(t, CTS_EACH_PUT_FORM);
}

CTS_CASE(flag,
         .about = "A target that sees the put after a fence also sees the put "
                  "before it.",
         .rules = "FENCE-02 FENCE-01 FENCE-04", .params = "ep iface",
         .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM);

static void message(cts_t *t)
{
    signal_by(t, CTS_EACH_AM_FORM);
}

CTS_CASE(message,
         .about = "The handler of a message after a fence sees the put before "
                  "it.",
         .rules = "FENCE-06 FENCE-01 FENCE-04", .params = "ep iface",
         .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM, .needs.also = "active-messages");

static void put_am_order(cts_t *t)
{
    signal_by(t, CTS_EACH_AM_FORM);
}

#ifndef UCT_IFACE_FLAG_PUT_AM_ORDER
#define UCT_IFACE_FLAG_PUT_AM_ORDER 0
#endif

CTS_NEED("put-am-order", "lacks PUT_AM_ORDER",
         resource->attr.cap.flags &UCT_IFACE_FLAG_PUT_AM_ORDER);

CTS_CASE(put_am_order, .area = "rma",
         .about = "With PUT_AM_ORDER, a handler sees an earlier put even "
                  "without a fence.",
         .rules = "RMA-13", .each = CTS_EACH_MEMORY, .flags = CTS_ANY_MODE,
         .needs.any_op = CTS_EACH_PUT_FORM,
         .needs.also   = "put-am-order active-messages");

static void idle(cts_t *t)
{
    for (unsigned i = 0; i < CTS_BIT(16) + 4096; ++i) {
        cts_check_ok("FENCE-01", uct_ep_fence(cts_ep(t), 0));
        cts_check_ok("FENCE-01", uct_iface_fence(cts_entity(t)->iface, 0));
    }
    /* They have left nothing outstanding. */
    cts_transfer_flush(t);
}

CTS_CASE(idle,
         .about = "More than 2^16 fences with nothing before them succeed.",
         .rules = "FENCE-01",
         .needs.any_op = CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM |
                         CTS_EACH_ATOMIC);
