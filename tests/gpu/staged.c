/* Active messages between GPU buffers, over a transport for host memory. */
#include "common.h"

#include <string.h>

#define AM_ID 1

/* A GPU buffer, and the way that its bytes get to and from the host. */
typedef struct message {
    cts_buffer_t *buffer;
    uct_ep_h copier_ep; /* NULL where UCP, too, would use memcpy() */
    size_t length;
    _Atomic bool arrived;
} message_t;

static size_t pack(void *destination, void *arg)
{
    message_t *message = arg;

    if (message->copier_ep == NULL) {
        memcpy(destination, message->buffer->data, message->length);
    } else {
        cts_check_ok("GPU-15",
                     uct_ep_get_short(message->copier_ep, destination,
                                      message->length,
                                      (uintptr_t)message->buffer->data,
                                      UCT_INVALID_RKEY));
    }
    return message->length;
}

static ucs_status_t unpack(void *arg, void *data, size_t length, unsigned flags)
{
    message_t *message = arg;

    cts_check_equal("AM-04", "message-length", length, message->length);
    if (message->copier_ep == NULL) {
        memcpy(message->buffer->data, data, length);
    } else {
        cts_check_ok("GPU-15",
                     uct_ep_put_short(message->copier_ep, data, length,
                                      (uintptr_t)message->buffer->data,
                                      UCT_INVALID_RKEY));
    }
    message->arrived = true;
    return UCS_OK;
}

static void open_buffers(cts_t *t, message_t *in, message_t *out)
{
    const cts_memory_t *memory = cts_instance(t)->local;
    cts_buffer_params_t params = {.length = cts_limits(t).max,
                                  .memory = memory};

    if (memory->type != UCS_MEMORY_TYPE_HOST) {
        cts_entity_t *copier;

        in->copier_ep = out->copier_ep = cts_copier_open(memory, &copier);
        if (in->copier_ep == NULL) {
            cts_skip("no-copier", "no transport copies %s memory",
                     memory->name);
        }
    }
    in->buffer  = cts_buffer_create(cts_entity(t), &params);
    out->buffer = cts_buffer_create(cts_entity(t), &params);
    cts_check_ok("AM-09", uct_iface_set_am_handler(cts_entity(t)->iface, AM_ID,
                                                   unpack, in, 0));
}

static void staged(cts_t *t)
{
    static CTS_PER_JOB message_t in, out;
    ssize_t sent;

    open_buffers(t, &in, &out);
    CTS_FOR_SIZES (t, length) {
        cts_buffer_t received = *in.buffer;
        uint64_t seed         = cts_seed(t) + length;

        in.length = out.length = received.length = length;
        in.arrived                               = false;
        cts_barrier(t);
        if (cts_is(t, CTS_INITIATOR)) {
            cts_memory_fill(received.memory, out.buffer->data, length, seed, 0);
            cts_await("AM-15", "await-accepted", "the message to be accepted",
                      (sent = uct_ep_am_bcopy(cts_ep(t), AM_ID, pack, &out,
                                              0)) != UCS_ERR_NO_RESOURCE);
            cts_check_equal("AM-04", "packed-length", sent, length);
        }
        if (cts_is(t, CTS_TARGET)) {
            cts_await("GPU-15", "await-message", "the message", in.arrived);
            gpu_check("GPU-15", &received, seed);
            cts_buffer_check(in.buffer, "RMA-07");
        }
    }
}

CTS_CASE(staged, .area = GPU_AREA,
         .about = "Messages of each size are packed from GPU memory and "
                  "unpacked into it, as UCP does.",
         .rules = "GPU-15 AM-04",
         .each  = CTS_BIT(CTS_AM_BCOPY) | CTS_EACH_GPU_MEMORY,
         .flags = CTS_ANY_MODE, .needs.iface = UCT_IFACE_FLAG_CB_SYNC,
         .needs.also = "single-delivery");
