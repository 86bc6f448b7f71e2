/* Opening and closing ifaces, with parameters good and bad. */
#include <uct-cts/config.h>
#include <uct-cts/endpoint.h>
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>

static uct_iface_params_t least_params(const char *tl, const char *device)
{
    uct_iface_params_t params;

    memset(&params, CTS_POISON, sizeof(params));
    params.field_mask =
            UCT_IFACE_PARAM_FIELD_OPEN_MODE | UCT_IFACE_PARAM_FIELD_DEVICE;
    params.open_mode            = UCT_IFACE_OPEN_MODE_DEVICE;
    params.mode.device.tl_name  = tl;
    params.mode.device.dev_name = device;
    return params;
}

/* Gives the iface to the rank's entity, which has none. */
static ucs_status_t open_iface(cts_t *t, const uct_iface_params_t *params)
{
    cts_entity_t *entity = cts_entity(t);
    uct_iface_config_t *config;
    ucs_status_t status;
    uct_iface_h iface;

    cts_check_ok("CFG-01",
                 uct_md_iface_config_read(entity->md, cts_resource(t)->tl, NULL,
                                          NULL, &config));
    cts_config_apply(cts_resource(t), config);
    status = uct_iface_open(entity->md, entity->worker, params, config, &iface);
    uct_config_release(config);
    if (status == UCS_OK) {
        entity->iface = iface;
        cts_check_ok("IFACE-04", uct_iface_query(iface, &entity->attr));
        uct_iface_progress_enable(iface, UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    }
    return status;
}

static void check_traffic(cts_t *t, cts_entity_t *entity, uint64_t ops)
{
    cts_pair_t pair = cts_pair_open(t, entity);

    cts_pair_check(&pair, ops);
}

static void least_parameters(cts_t *t)
{
    cts_resource_t names      = *cts_resource(t);
    uct_iface_params_t params = least_params(names.tl, names.device);

    cts_check_ok("IFACE-01", open_iface(t, &params));
    explicit_bzero(&names, sizeof(names));
    explicit_bzero(&params, sizeof(params));
    check_traffic(t, cts_entity(t), CTS_EACH_OP);
}

CTS_CASE(
        least_parameters,
        .about = "An iface needs only its names, and reads no other parameter.",
        .rules = "IFACE-01", .setup = CTS_SETUP_MD,
        .each = CTS_EACH_SETUP_VARIANT);

static void hints(cts_t *t)
{
    uct_iface_params_t params =
            least_params(cts_resource(t)->tl, cts_resource(t)->device);

    params.field_mask |=
            UCT_IFACE_PARAM_FIELD_CPU_MASK | UCT_IFACE_PARAM_FIELD_STATS_ROOT;
    params.stats_root = NULL;
    UCS_CPU_ZERO(&params.cpu_mask);
    if (cts_is(t, CTS_INITIATOR)) {
        UCS_CPU_SET(get_nprocs() - 1, &params.cpu_mask);
    }
    cts_check_ok("IFACE-17", open_iface(t, &params));
    cts_check_equal("IFACE-17", "flags-changed", cts_entity(t)->attr.cap.flags,
                    cts_resource(t)->advertised.cap.flags);
    check_traffic(t, cts_entity(t), CTS_EACH_OP);
}

CTS_CASE(hints, .about = "A CPU mask and a NULL stats_root change no result.",
         .rules = "IFACE-17", .setup = CTS_SETUP_MD);

#if UCT_API >= UCT_VERSION(1, 13)
static uint64_t feature_of(cts_op_t op)
{
    static const uint64_t features[] = {[CTS_AM]  = UCT_IFACE_FEATURE_AM,
                                        [CTS_PUT] = UCT_IFACE_FEATURE_PUT,
                                        [CTS_GET] = UCT_IFACE_FEATURE_GET};
    const cts_op_info_t *info        = cts_op_info(op);

    if (info->op_type == CTS_ATOMIC) {
        return (info->width == 4) ? UCT_IFACE_FEATURE_AMO32 :
                                    UCT_IFACE_FEATURE_AMO64;
    }
    return features[info->op_type];
}

static void check_feature(cts_t *t, uint64_t feature)
{
    cts_entity_params_t params = {
            .md_of = cts_entity(t),
            .iface = {.field_mask = UCT_IFACE_PARAM_FIELD_FEATURES,
                      .features   = feature}};
    uint64_t ops = 0;
    cts_entity_t *entity;

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        ops |= (feature_of(op) == feature) ? cts_usable_ops(t, CTS_BIT(op)) : 0;
    }
    if (ops == 0) {
        return;
    }
    cts_context("features 0x%jx", (uintmax_t)feature);
    entity = cts_entity_open(cts_resource(t), &params);
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        cts_check("IFACE-17", "feature-lost",
                  !(ops & CTS_BIT(op)) || cts_op_supported(&entity->attr, op),
                  "%s is no longer advertised", cts_op_info(op)->name);
    }
    check_traffic(t, entity, ops);
}

static void features(cts_t *t)
{
    for (uint64_t feature = UCT_IFACE_FEATURE_AM;
         feature <= UCT_IFACE_FEATURE_AMO64; feature <<= 1) {
        check_feature(t, feature);
    }
}
#else
static void features(cts_t *t)
{
    cts_skip("no-features",
             "needs the parameter `features`, which came with UCX 1.13");
}
#endif

CTS_CASE(features, .about = "Each feature works when it alone is asked for.",
         .rules = "IFACE-17", .setup = CTS_SETUP_MD, .ranks = 1);

static void refused_round(cts_t *t, void *name)
{
    uct_iface_params_t params = least_params(name, cts_resource(t)->device);
    uct_iface_config_t *config;

    cts_context("transport '%s'", (char *)name);
    cts_check("CFG-02", "config-read",
              uct_md_iface_config_read(cts_entity(t)->md, name, NULL, NULL,
                                       &config) < 0,
              "a configuration was read");
    cts_check("IFACE-02", "iface-opened", open_iface(t, &params) < 0,
              "an iface was opened");
}

static void unknown_transport(cts_t *t)
{
    const char *tl = cts_resource(t)->tl;
    char *names[]  = {cts_format("%s", ""), cts_format("%s2", tl),
                      cts_format("%.*s", (int)strlen(tl) - 1, tl),
                      cts_format("%0*d", 4 * UCT_TL_NAME_MAX, 0)};

    cts_log_allow();
    cts_check_steady(t, "IFACE-02", 2, refused_round, "unknown");
    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        refused_round(t, names[i]);
        free(names[i]);
    }
    cts_log_forbid();
}

CTS_CASE(unknown_transport,
         .about = "A name that is not the transport's gives no configuration "
                  "and no iface, however close it is.",
         .rules = "IFACE-02 CFG-02", .setup = CTS_SETUP_MD, .ranks = 1);

static ucs_status_t record_flags(void *arg, void *data, size_t length,
                                 unsigned flags)
{
    *(_Atomic int *)arg = (flags & UCT_CB_PARAM_FLAG_DESC) ? 1 : -1;
    return UCS_OK;
}

static bool delivers_descriptors(cts_t *t)
{
    static CTS_PER_JOB _Atomic int answer;
    cts_entity_t *entity = cts_entity_open(cts_resource(t), NULL);
    cts_pair_t pair      = cts_pair_open(t, entity);

    cts_check_ok("AM-09", uct_iface_set_am_handler(
                                  entity->iface, pair.id, record_flags,
                                  (void *)&answer, cts_handler_flags(entity)));
    cts_ping_send(&pair, 0);
    cts_ep_flush(pair.ep);
    cts_await("AM-13", "await-message", "an active message", answer != 0);
    return answer > 0;
}

static void bad_alignment(cts_t *t)
{
    uct_iface_params_t params =
            least_params(cts_resource(t)->tl, cts_resource(t)->device);
    uint64_t least    = params.field_mask;
    uint64_t fields[] = {UCT_IFACE_PARAM_FIELD_AM_ALIGNMENT,
                         UCT_IFACE_PARAM_FIELD_AM_ALIGN_OFFSET};

    if (!delivers_descriptors(t)) {
        cts_skip("no-descriptors", "delivers no descriptors");
    }
    params.am_alignment    = 24;
    params.am_align_offset = 8;
    for (size_t i = 0; i < CTS_COUNT(fields); ++i) {
        ucs_status_t status;

        params.field_mask = least | fields[i];
        cts_log_allow();
        status = open_iface(t, &params);
        cts_log_forbid();
        cts_expect("IFACE-16", "wrong-status", status == UCS_ERR_INVALID_PARAM,
                   "%s gave %s",
                   (i == 0) ? "an alignment of 24" :
                              "an offset without an alignment",
                   cts_status_fact(status));
        cts_entity_close_iface(cts_entity(t));
    }
}

CTS_CASE(bad_alignment,
         .about = "An alignment that cannot be kept is refused, and leaks "
                  "nothing.",
         .rules = "IFACE-16", .setup = CTS_SETUP_MD, .ranks = 1,
         .needs.any_op = CTS_BIT(CTS_AM_BCOPY));

static void reopen_round(cts_t *t, void *arg)
{
    cts_entity_t *entity =
            cts_entity_open(cts_resource(t),
                            &(cts_entity_params_t){.md_of     = cts_entity(t),
                                                   .worker_of = cts_entity(t)});
    cts_pair_t pair = cts_pair_open(t, entity);

    cts_ping(&pair, 0);
    cts_entity_close(entity);

    /* Nothing of the iface may stay on the worker. */
    cts_progress();
}

static void reopen(cts_t *t)
{
    cts_check_steady(t, "IFACE-03", 2, reopen_round, NULL);
}

CTS_CASE(reopen,
         .about = "An iface that was used and closed leaves nothing behind.",
         .rules = "IFACE-03", .setup = CTS_SETUP_MD, .ranks = 1,
         .each = CTS_EACH_SETUP_VARIANT);

static void siblings(cts_t *t)
{
    cts_entity_params_t sharing[] = {
            {.md_of = cts_entity(t), .worker_of = cts_entity(t)},
            {.md_of = cts_entity(t)},
            {.worker_of = cts_entity(t)}};
    cts_pair_t pairs[1 + CTS_COUNT(sharing)];
    size_t count = CTS_COUNT(pairs), first = cts_seed(t) % count;

    pairs[0] = cts_pair_open(t, cts_entity(t));
    for (size_t i = 1; i < count; ++i) {
        pairs[i] = cts_pair_open(
                t, cts_entity_open(cts_resource(t), &sharing[i - 1]));
    }
    for (size_t closed = 0; closed < count; ++closed) {
        cts_pair_t *next = &pairs[(first + closed) % count];

        for (size_t i = closed; i < count; ++i) {
            cts_context("iface %zu, with %zu closed", (first + i) % count,
                        closed);
            cts_ping(&pairs[(first + i) % count], (closed * count) + i);
        }
        cts_pair_check(next, CTS_EACH_OP);
        cts_pair_disconnect(next);
        cts_entity_close_iface(next->entity);
    }
}

CTS_CASE(siblings,
         .about = "Ifaces that share a worker or a domain keep their traffic "
                  "apart, and work on as the others close.",
         .rules = "IFACE-03", .setup = CTS_SETUP_IFACE);
