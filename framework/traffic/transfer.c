#include "traffic/transfer.h"

#include <stdlib.h>
#include <string.h>

/* Sealing costs two system calls, so only some sources are sealed. */
#define SEAL_ONE_IN 16

/* cts_transfer_start() keeps at most this many in flight. */
#define WINDOW 64

typedef cts_transfer_private_t transfer_t;

static bool is_source(const transfer_t *x)
{
    return (x->info->op_type == CTS_AM) || (x->info->op_type == CTS_PUT);
}

static bool has_entries(const cts_op_info_t *info)
{
    return (info->form == CTS_FORM_ZCOPY) || (info->form == CTS_FORM_SHORT_IOV);
}

static size_t choose_header(const cts_transfer_params_t *p,
                            const cts_limits_t *limits, uint64_t *random)
{
    size_t most = CTS_MIN(limits->max_header, p->length);

    if (p->op != CTS_AM_ZCOPY) {
        return (p->op == CTS_AM_SHORT) ? sizeof(uint64_t) : 0;
    }
    if (p->header.plus_one != 0) {
        return p->header.plus_one - 1;
    }
    switch (cts_random(random) % 4) {
    case 0:
        return 0;
    case 1:
        return most;
    default:
        return cts_random_in(random, 0, most / 2);
    }
}

static size_t choose_entry_count(const cts_transfer_params_t *p, size_t payload,
                                 const cts_limits_t *limits, uint64_t *random)
{
    const cts_op_info_t *info = cts_op_info(p->op);

    if (!has_entries(info)) {
        return (info->form == CTS_FORM_POST) ? 0 : 1;
    }
    if (p->iovcnt.plus_one != 0) {
        return CTS_MIN(p->iovcnt.plus_one - 1, CTS_IOV_MAX);
    }
    if (cts_random(random) % 2 == 0) {
        return 1;
    }
    return cts_random_in(random, 1,
                         CTS_MAX(CTS_MIN(limits->max_iov, payload), 1));
}

/* Entries are empty only if there are more of them than bytes. */
static size_t choose_entry_length(size_t bytes, size_t entries,
                                  uint64_t *random)
{
    if ((entries <= 1) || (bytes == 0)) {
        return bytes;
    }
    if (bytes < entries) {
        return cts_random(random) % 2;
    }
    return cts_random_in(random, 1,
                         CTS_MIN(2 * bytes / entries, bytes - entries + 1));
}

const cts_memory_t *cts_local_memory(const cts_t *t, cts_op_t op)
{
    const cts_instance_t *instance = &t->instance;

    return cts_memory_can_be_local(instance->resource, op, instance->local) ?
                   instance->local :
                   &cts_host_memory;
}

cts_buffer_t *cts_local_buffer(cts_t *t, cts_op_t op, size_t length)
{
    cts_buffer_params_t params = {.length    = length,
                                  .memory    = cts_local_memory(t, op),
                                  .alignment = CTS_EXACTLY(0)};

    return cts_buffer_create(t->entity, &params);
}

static cts_buffer_t *create_buffer(const transfer_t *x,
                                   const cts_memory_t *memory, size_t length,
                                   size_t position, uint64_t *random)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    cts_buffer_params_t params     = {.length    = length,
                                      .memory    = memory,
                                      .alignment = p->alignment,
                                      .seed      = cts_random(random)};
    cts_buffer_t *buffer;

    if (x->info->op_type == CTS_ATOMIC) {
        params.alignment = CTS_EXACTLY(length * (params.seed % 4));
    }
    buffer = cts_buffer_create(p->entity, &params);
    if (is_source(x)) {
        cts_memory_fill(memory, buffer->data, length, p->seed, position);
        cts_buffer_seal(buffer, cts_random(random) % SEAL_ONE_IN == 0);
    }
    return buffer;
}

/* Checks the buffer, and overwrites it as the caller now may. */
static void release_buffer(transfer_t *x, cts_buffer_t *buffer, size_t position,
                           bool holds_pattern)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    const char *wrong              = NULL;

    if (holds_pattern) {
        wrong = cts_memory_diagnose(buffer->memory, buffer->data,
                                    buffer->length, p->seed, position);
    }
    if (is_source(x)) {
        cts_transfer_check(x, "RMA-07", "source-changed", wrong == NULL,
                           "the source changed: %s", wrong);
    } else {
        cts_transfer_check(x, cts_params_rule(x->t, p), "wrong-data",
                           wrong == NULL, "when the get completed, %s", wrong);
    }
    if (!cts_range_is_intact(buffer, 0, buffer->length)) {
        cts_params_describe(p);
        cts_buffer_check(buffer, (x->info->op_type == CTS_ATOMIC) ? "AMO-05" :
                                                                    "RMA-07");
    }
    cts_buffer_release(buffer);
}

static void release_header(transfer_t *x)
{
    if (x->header != NULL) {
        release_buffer(x, x->header, 0, true);
        x->header = NULL;
    }
}

static void release_entries(transfer_t *x, bool hold_pattern)
{
    size_t position = x->header_length;

    for (size_t i = 0; i < x->entry_count; ++i) {
        size_t length = x->entries[i]->length;

        release_buffer(x, x->entries[i], position, hold_pattern);
        position += length;
    }
}

static void take_fetched(transfer_t *x)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    cts_region_t result            = {.buffer = x->entries[0]};
    uint64_t expected = (p->length == 4) ? (uint32_t)p->initial : p->initial;

    x->transfer.fetched = cts_region_load(&result, 0, p->length);
    cts_transfer_check(x, cts_params_rule(x->t, p), "wrong-fetch",
                       p->unchecked || (x->transfer.fetched == expected),
                       "fetched 0x%jx, expected 0x%jx",
                       (uintmax_t)x->transfer.fetched, (uintmax_t)expected);
}

static void complete(transfer_t *x, ucs_status_t status)
{
    const cts_transfer_params_t *p = &x->transfer.params;
    bool got = (status == UCS_OK) && (x->info->op_type == CTS_GET);

    cts_transfer_check(x, "RMA-05", "unpack-missing",
                       !got || (p->op != CTS_GET_BCOPY) || (p->length == 0) ||
                               (x->unpacks == 1),
                       "the get completed before its unpack callback ran");
    if ((status == UCS_OK) && (x->info->form == CTS_FORM_FETCH)) {
        take_fetched(x);
    }
    release_entries(x, is_source(x) || (got && !p->unchecked));
    x->transfer.status = status;
    x->transfer.done   = true;
}

static void on_completion(uct_completion_t *completion)
{
    transfer_t *x = ucs_container_of(completion, transfer_t, completion);

    cts_transfer_check(x, "COMP-01", "completion-in-call", !x->in_call,
                       "the completion ran before the call had returned");
    cts_transfer_check(
            x, "COMP-02", "completion-unasked", x->transfer.in_progress,
            "the completion ran, though the call did not give INPROGRESS");
    cts_transfer_check(x, "COMP-03", "completion-repeated", !x->transfer.done,
                       "the completion ran twice");
    cts_transfer_check(x, "COMP-03", "completion-early", completion->count == 0,
                       "the completion ran with a count of %d",
                       completion->count);
    complete(x, completion->status);
    if (x->transfer.params.on_complete != NULL) {
        x->transfer.params.on_complete(&x->transfer);
    }
}

cts_transfer_t *cts_transfer_create(cts_t *t,
                                    const cts_transfer_params_t *params)
{
    cts_transfer_params_t p = cts_params_complete(t, params);
    cts_limits_t limits     = cts_op_limits(&p.entity->attr, p.op);
    uint64_t random         = p.seed;
    size_t position         = choose_header(&p, &limits, &random);
    size_t count =
            choose_entry_count(&p, p.length - position, &limits, &random);
    size_t filled = count - __builtin_popcountll(p.empty);
    transfer_t *x = cts_alloc(sizeof(*x) + (count * sizeof(cts_buffer_t *)));

    if ((p.ep == NULL) || !cts_op_supported(&p.entity->attr, p.op) ||
        (position > p.length) ||
        (has_entries(cts_op_info(p.op)) && (filled == 0) &&
         (position < p.length))) {
        cts_params_describe(&p);
        cts_broken("the case asks for a transfer that cannot be made");
    }

    x->transfer.params = p;
    x->t               = t;
    x->info            = cts_op_info(p.op);
    x->completion      = (uct_completion_t){on_completion, 1, UCS_OK};
    x->header_length   = position;
    x->entry_count     = count;
    if (p.op == CTS_AM_ZCOPY) {
        x->header = create_buffer(x, &cts_host_memory, position, 0, &random);
    }
    for (size_t i = 0; i < count; ++i) {
        size_t length = (p.empty & CTS_BIT(i)) ?
                                0 :
                                choose_entry_length(p.length - position,
                                                    filled--, &random);

        x->entries[i] = create_buffer(x, cts_local_memory(t, p.op), length,
                                      position, &random);
        position += length;
    }
    return &x->transfer;
}

static void check_completion(const transfer_t *x)
{
    bool used = x->transfer.in_progress && !x->transfer.params.no_completion;

    if (used) {
        cts_transfer_check(x, "COMP-01", "completion-count",
                           x->completion.count == !x->transfer.done,
                           "the completion's count went from 1 to %s",
                           cts_fact("count", "%d", x->completion.count));
    } else {
        cts_transfer_check(x, "COMP-02", "completion-changed",
                           (x->completion.count == 1) &&
                                   (x->completion.status == UCS_OK),
                           "the completion changed, though the call did not "
                           "give INPROGRESS");
    }
}

static void list_as_posted(transfer_t *x)
{
    transfer_t **head = &x->t->traffic.posted;

    x->transfer.posted = true;
    x->next            = *head;
    x->previous        = head;
    if (*head != NULL) {
        (*head)->previous = &x->next;
    }
    *head = x;
}

ucs_status_t cts_transfer_try(cts_transfer_t *transfer)
{
    transfer_t *x       = (transfer_t *)transfer;
    ucs_status_t status = cts_transfer_call(x);

    transfer->in_progress = status == UCS_INPROGRESS;
    cts_transfer_check(x,
                       (x->info->op_type == CTS_AM) ? "AM-03" : x->info->rule,
                       "inprogress-unasked",
                       !transfer->in_progress ||
                               cts_op_takes_completion(transfer->params.op),
                       "a call without a completion gave INPROGRESS");
    check_completion(x);
    if (UCS_STATUS_IS_ERR(status)) {
        return status;
    }

    list_as_posted(x);
    release_header(x);
    if (status == UCS_OK) {
        complete(x, UCS_OK);
    }
    return UCS_OK;
}

static bool is_accepted(transfer_t *x)
{
    ucs_status_t status = cts_transfer_try(&x->transfer);

    cts_transfer_check(x, cts_params_rule(x->t, &x->transfer.params),
                       "wrong-status",
                       (status == UCS_OK) || (status == UCS_ERR_NO_RESOURCE),
                       "the call gave %s", cts_status_fact(status));
    return status == UCS_OK;
}

void cts_transfer_post(cts_transfer_t *transfer)
{
    cts_await("AM-15", "await-accepted", "a refused operation to be accepted",
              is_accepted((transfer_t *)transfer));
}

static void free_retired(transfer_t *x)
{
    if (x != NULL) {
        check_completion(x);
        free(x);
    }
}

void cts_transfer_free(cts_transfer_t *transfer)
{
    transfer_t *x          = (transfer_t *)transfer;
    cts_traffic_t *traffic = &x->t->traffic;
    transfer_t **slot =
            &traffic->retired[traffic->retired_count++ % CTS_RETIRED_MAX];

    if (!transfer->posted) {
        release_header(x);
        release_entries(x, is_source(x));
    } else if (!transfer->done) {
        cts_broken("the case frees a transfer that is in flight");
    } else {
        *x->previous = x->next;
        if (x->next != NULL) {
            x->next->previous = x->previous;
        }
    }
    free_retired(*slot);
    *slot = x;
}

uint64_t cts_transfer_finish(cts_transfer_t *transfer)
{
    uint64_t fetched;

    if (transfer->params.no_completion && !transfer->done) {
        cts_ep_flush(transfer->params.ep);
        complete((transfer_t *)transfer, UCS_OK);
    }
    cts_await("COMP-01", "await-completion", "the completion of an operation",
              transfer->done);
    cts_transfer_check((transfer_t *)transfer, "COMP-05", "completion-status",
                       transfer->status == UCS_OK,
                       "the operation completed with %s",
                       cts_status_fact(transfer->status));
    fetched = transfer->fetched;
    cts_transfer_free(transfer);
    return fetched;
}

uint64_t cts_transfer_run(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_t *transfer = cts_transfer_create(t, params);

    cts_transfer_post(transfer);
    return cts_transfer_finish(transfer);
}

static void finish_oldest(cts_traffic_t *traffic)
{
    transfer_t *oldest = traffic->started[0];

    memmove(traffic->started, traffic->started + 1,
            --traffic->started_count * sizeof(transfer_t *));
    cts_transfer_finish(&oldest->transfer);
}

static void keep_started(cts_t *t, cts_transfer_t *transfer)
{
    cts_traffic_t *traffic = &t->traffic;

    *CTS_APPEND(traffic->started, traffic->started_count) =
            (transfer_t *)transfer;
    while ((traffic->started_count > 0) && traffic->started[0]->transfer.done) {
        finish_oldest(traffic);
    }
}

void cts_transfer_start(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_t *transfer;

    while (t->traffic.started_count >= WINDOW) {
        finish_oldest(&t->traffic);
    }
    transfer = cts_transfer_create(t, params);
    cts_transfer_post(transfer);
    keep_started(t, transfer);
}

bool cts_transfer_try_start(cts_t *t, const cts_transfer_params_t *params)
{
    cts_transfer_t *transfer = cts_transfer_create(t, params);

    if (!is_accepted((transfer_t *)transfer)) {
        cts_transfer_free(transfer);
        return false;
    }
    keep_started(t, transfer);
    return true;
}

void cts_transfer_flush(cts_t *t)
{
    cts_iface_flush(t->entity);
    for (transfer_t *x = t->traffic.posted; x != NULL; x = x->next) {
        const cts_transfer_params_t *p = &x->transfer.params;

        if (!x->transfer.done && (p->entity == t->entity)) {
            cts_transfer_check(x, "FLUSH-04", "flush-early", p->no_completion,
                               "uct_iface_flush gave OK before the operation "
                               "had completed");
            complete(x, UCS_OK);
        }
    }
    while (t->traffic.started_count > 0) {
        finish_oldest(&t->traffic);
    }
}

void cts_transfers_close(cts_t *t)
{
    for (size_t i = 0; i < CTS_RETIRED_MAX; ++i) {
        free_retired(t->traffic.retired[i]);
    }
    for (transfer_t *x = t->traffic.posted, *next; x != NULL; x = next) {
        next = x->next;
        free_retired(x);
    }
    free(t->traffic.started);
    t->traffic = (cts_traffic_t){0};
}
