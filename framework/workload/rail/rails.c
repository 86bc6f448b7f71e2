#include "workload/rail/rails.h"

#include <stdlib.h>
#include <uct-cts/ranks.h>

#define SKEW_MAX 64

void cts_rails_connect(cts_t *t, const cts_rails_params_t *params, size_t room,
                       cts_channel_t **channels)
{
    unsigned count               = params->scheduler.rails;
    cts_channel_params_t channel = {.protocol  = params->protocol,
                                    .slots     = params->window,
                                    .own_iface = !params->paths};

    channel.room = room + (count * cts_channel_overhead(t, &channel));
    for (unsigned rail = 0; rail < count; ++rail) {
        channel.rail   = rail;
        channel.first  = (rail > 0) ? channels[0] : NULL;
        channel.device = cts_device(t, params->paths ? 0 : rail);
        channels[rail] = cts_channel_open(t, &channel);
        snprintf(channels[rail]->label, sizeof(channels[rail]->label),
                 " on rail %u (%s)", rail, channel.device->device);
        cts_channel_connect(channels[rail]);
    }
}

static bool has_end(const cts_rails_t *rails, cts_direction_t direction)
{
    return cts_is(rails->t,
                  (direction == CTS_OUT) ? CTS_INITIATOR : CTS_TARGET);
}

cts_rails_t *cts_rails_open(cts_t *t, const cts_rails_params_t *params)
{
    cts_rails_t *rails = cts_alloc(sizeof(*rails));
    size_t length      = params->max_length + SKEW_MAX;

    rails->t         = t;
    rails->params    = *params;
    rails->scheduler = params->scheduler;
    rails->slots     = cts_alloc(params->window * sizeof(*rails->slots));
    cts_rails_connect(t, params, params->window * (length + CTS_SPAN_SLACK),
                      rails->channels);
    for (unsigned rail = 0; rail < params->scheduler.rails; ++rail) {
        rails->left[rail] = rail;
    }

    cts_phase(t, "allocate");
    for (unsigned i = 0; i < params->window; ++i) {
        for (cts_direction_t d = CTS_OUT; d <= CTS_IN; ++d) {
            rails->slots[i].room[d] = cts_heap_take(
                    rails->channels[0]->contexts->heap,
                    cts_channel_side(rails->channels[0], d), length, 0);
        }
    }
    return rails;
}

void cts_rails_close(cts_rails_t *rails)
{
    cts_context_clear();
    cts_channels_close(rails->channels, rails->params.scheduler.rails);
    free(rails->slots);
    free(rails);
}

static void start_end(cts_rails_t *rails, unsigned index,
                      cts_direction_t direction, size_t length, uint64_t seed)
{
    cts_slot_t *slot = &rails->slots[index];
    cts_span_t *span = &slot->spans[direction];

    if (span->length > 0) {
        cts_span_wipe(*span);
    }
    *span = cts_span_part(slot->room[direction],
                          cts_mix(seed, direction) % SKEW_MAX, length);
    if (direction == CTS_OUT) {
        cts_memory_fill(span->memory, span->data, length, seed, 0);
    }
    for (unsigned i = 0; i < slot->message.stripe_count; ++i) {
        const cts_stripe_t *stripe = &slot->message.stripes[i];

        slot->msgs[i][direction] = cts_msg_start(
                rails->channels[stripe->rail]->contexts, index,
                cts_peer(rails->t), direction,
                cts_span_part(*span, stripe->offset, stripe->size));
    }
}

void cts_rails_start(cts_rails_t *rails, size_t length, uint64_t seed)
{
    unsigned index         = rails->started % rails->params.window;
    cts_message_t *message = &rails->slots[index].message;

    if ((rails->started++ == rails->delivered + rails->params.window) ||
        (length > rails->params.max_length)) {
        cts_broken("the rails have no room for a message of %zu bytes", length);
    }
    cts_phase(rails->t, "prepare");
    *message = (cts_message_t){0};
    message->stripe_count =
            cts_schedule(&rails->scheduler, length, message->stripes);
    for (unsigned i = 0; i < message->stripe_count; ++i) {
        message->stripes[i].rail = rails->left[message->stripes[i].rail];
    }
    for (cts_direction_t d = CTS_OUT; d <= CTS_IN; ++d) {
        if (has_end(rails, d)) {
            start_end(rails, index, d, length, seed);
        }
    }
    cts_phase(rails->t, "execute");
}

/* Gives a message of the message that can still go on, or NULL. */
static const cts_msg_t *step_message(cts_slot_t *slot, bool *moved)
{
    const cts_msg_t *open = NULL;

    for (unsigned i = 0; i < slot->message.stripe_count; ++i) {
        for (cts_direction_t d = CTS_OUT; d <= CTS_IN; ++d) {
            cts_msg_t *msg = slot->msgs[i][d];

            if (msg == NULL) {
                continue;
            }
            *moved |= cts_msg_step(msg);
            if (msg->ctx->channel->lost) {
                slot->message.lost |= CTS_BIT(slot->message.stripes[i].rail);
            } else if (!cts_msg_is_over(msg)) {
                open = msg;
            }
        }
    }
    return open;
}

static void await_oldest(cts_rails_t *rails)
{
    cts_wait_t wait = cts_channel_wait(rails->channels[0]);

    for (;;) {
        const cts_msg_t *open = NULL;
        bool moved            = false;

        /* The latest goes first, so that it gets its chance to overtake. */
        for (size_t n = rails->started; n-- > rails->delivered;) {
            open = step_message(&rails->slots[n % rails->params.window],
                                &moved);
        }
        if (open == NULL) {
            return;
        }
        if (!cts_channel_wait_continue(&wait, moved)) {
            cts_msg_give_up(open);
        }
    }
}

const cts_message_t *cts_rails_await(cts_rails_t *rails)
{
    cts_slot_t *slot = &rails->slots[rails->delivered % rails->params.window];

    cts_phase(rails->t, "execute");
    await_oldest(rails);
    ++rails->delivered;

    cts_phase(rails->t, "validate");
    for (cts_direction_t d = CTS_OUT; d <= CTS_IN; ++d) {
        if (has_end(rails, d)) {
            cts_heap_check(rails->channels[0]->contexts->heap, slot->spans[d]);
        }
    }
    slot->message.buffer = cts_span_buffer(slot->spans[CTS_IN]);
    return &slot->message;
}

size_t cts_rails_moved(const cts_rails_t *rails, unsigned rail, cts_role_t role)
{
    return rails->channels[rail]
            ->contexts->bytes[role.is_target ? CTS_IN : CTS_OUT];
}
