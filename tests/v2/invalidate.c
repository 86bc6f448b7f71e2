/* Taking access away: from registered memory, and from an endpoint. */
#include "common.h"

#include <uct-cts/ranks.h>

#define LENGTH (64 * CTS_KIB)

/* As long as a ping. */
#define PUT_LENGTH 32

#if CTS_V2_SINCE(1, 12)

static CTS_PER_JOB _Atomic unsigned invalidations;

static void on_invalidated(uct_completion_t *comp)
{
    ++invalidations;
}

/* In 1.12, each key can be invalidated. */
static cts_key_t pack_for_invalidation(cts_t *t, const cts_buffer_t *buffer)
{
    cts_key_t key;

    cts_key_pack(cts_entity(t), buffer, &key);
#if CTS_V2_SINCE(1, 13)
    uct_md_mkey_pack_params_t params = {
        .field_mask = UCT_MD_MKEY_PACK_FIELD_FLAGS,
#if CTS_V2_SINCE(1, 15)
        .flags = UCT_MD_MKEY_PACK_FLAG_INVALIDATE_RMA
#else
        .flags = UCT_MD_MKEY_PACK_FLAG_INVALIDATE
#endif
    };

    if (key.has_rkey) {
        key = v2_pack_key(t, buffer, 0, &params,
                          cts_entity(t)->md_attr.rkey_packed_size);
    }
#endif
    return key;
}

static void invalidate(cts_t *t, uct_mem_h memh)
{
    uct_completion_t comp            = {.func = on_invalidated, .count = 1};
    uct_md_mem_dereg_params_t params = {
            .field_mask = UCT_MD_MEM_DEREG_FIELD_MEMH |
                          UCT_MD_MEM_DEREG_FIELD_FLAGS |
                          UCT_MD_MEM_DEREG_FIELD_COMPLETION,
            .flags = UCT_MD_MEM_DEREG_FLAG_INVALIDATE,
            .memh  = memh,
            .comp  = &comp};

    cts_check_ok("V2-18", uct_md_mem_dereg_v2(cts_entity(t)->md, &params));
    cts_await("V2-18", "await-invalidation", "the invalidation's completion",
              invalidations > 0);
    cts_check("V2-18", "invalidation-completion",
              (invalidations == 1) && (comp.count == 0) &&
                      (comp.status == UCS_OK),
              "the completion ran %u times, and has the count %d and %s",
              invalidations, comp.count, cts_status_fact(comp.status));
}

/* The put may be refused, or fail later in any way. */
static void put_and_settle(cts_t *t, const cts_call_t *put)
{
    ucs_status_t status;

    cts_await("V2-18", "await-put", "room for a put",
              (status = cts_call(put)) != UCS_ERR_NO_RESOURCE);
    cts_await("V2-18", "await-put-end", "the put to end",
              UCS_STATUS_IS_ERR(status) || (cts_entity(t)->errors.count > 0) ||
                      (uct_ep_flush(put->ep, 0, NULL) == UCS_OK));
}

static void invalidate_memory(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_op_t op          = cts_op_first(&entity->attr, CTS_EACH_PUT_FORM);
    cts_buffer_t *source = cts_local_buffer(t, op, cts_fit(t, op, PUT_LENGTH));

    /* Not a buffer of the entity, whose own registration a cache would share.
     */
    cts_buffer_t memory = {cts_host_memory.alloc(LENGTH), LENGTH};
    cts_call_t put      = {op, cts_ep(t), cts_iov(source, 0, source->length)};
    cts_key_t key;

    memset(memory.data, cts_remote_guard(), LENGTH);
    cts_pattern_fill(source->data, source->length, cts_seed(t), 0);
    cts_check_ok("MD-09", uct_md_mem_reg(entity->md, memory.data, LENGTH,
                                         UCT_MD_MEM_ACCESS_ALL, &memory.memh));
    key = pack_for_invalidation(t, &memory);
    cts_bcast(t, CTS_TARGET, &key, sizeof(key));
    if (cts_is(t, CTS_INITIATOR)) {
        put.region = cts_region_open(entity, NULL, &key);
        cts_call_post(&put);
        cts_ep_flush(put.ep);
    }
    cts_barrier(t);
    cts_await("V2-18", "await-valid-put", "a put before the invalidation",
              !cts_is(t, CTS_TARGET) ||
                      (cts_pattern_scan(memory.data, source->length,
                                        cts_seed(t), 0) == source->length));

    invalidate(t, memory.memh);
    memset(memory.data, cts_remote_guard(), LENGTH);
    entity->errors.expected = true;
    cts_abandon_traffic(t);
    cts_log_allow();
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        put_and_settle(t, &put);
    }
    cts_barrier(t);
    cts_check("V2-18", "invalid-memory-written",
              cts_memory_scan_byte(&cts_host_memory, memory.data, LENGTH,
                                   cts_remote_guard()) == LENGTH,
              "a put changed memory after its invalidation had completed");
    cts_host_memory.free(memory.data, LENGTH);
}

#else
V2_LEFT_OUT(invalidate_memory);
#endif

CTS_CASE(invalidate_memory,
         .about = "Once an invalidation has completed, a put with the old key "
                  "changes nothing.",
         .rules = "V2-18", .flags = CTS_ANY_MODE,
         .needs = {.md     = UCT_MD_FLAG_INVALIDATE,
                   .any_op = CTS_EACH_PUT_FORM,
                   .also   = "v2-header host-registration"});

#if CTS_V2_SINCE(1, 21)

static bool has_failed(cts_entity_t *entity, uct_ep_h ep)
{
    ucs_status_t status;

    if (entity->errors.count > 0) {
        return true;
    }
    status = uct_ep_flush(ep, 0, NULL);
    return UCS_STATUS_IS_ERR(status) && (status != UCS_ERR_NO_RESOURCE);
}

static void invalidate_endpoint(cts_t *t)
{
    cts_entity_t *entity = cts_entity(t);
    cts_pair_t pair      = cts_pair_open(t, entity);
    ucs_status_t status  = UCS_OK;

    cts_ping(&pair, 0);
    entity->errors.expected = true;
    cts_log_allow();
    cts_barrier(t);
    if (pair.sends) {
        status = uct_ep_invalidate(pair.ep, &(uct_ep_invalidate_params_t){0});
    }
    cts_bcast(t, CTS_INITIATOR, &status, sizeof(status));
    if (status == UCS_ERR_UNSUPPORTED) {
        cts_ping(&pair, 1);
        return;
    }

    cts_abandon_traffic(t);
    cts_check("V2-26", "invalidate-refused", status == UCS_OK,
              "uct_ep_invalidate gave %s", cts_status_fact(status));
    if (pair.sends) {
        /* Some transports notice only when they have something to send. */
        cts_call(&(cts_call_t){.op     = pair.op,
                               .ep     = pair.ep,
                               .local  = cts_iov(pair.source, 0, PUT_LENGTH),
                               .id     = pair.id,
                               .region = pair.region});
        cts_await("V2-26", "await-ep-failure", "the endpoint to fail",
                  has_failed(entity, pair.ep));
    }
    if (pair.inbox != NULL) {
        cts_inbox_ignore_rest(pair.inbox);
    }
}

#else
V2_LEFT_OUT(invalidate_endpoint);
#endif

CTS_CASE(invalidate_endpoint,
         .about = "An invalidated endpoint fails, and one that cannot be "
                  "invalidated goes on working.",
         .rules = "V2-26", .setup = CTS_SETUP_IFACE,
         .needs.also = "v2-header v2-ep-invalidate");
