/*
 * The receiver's half of a matched rendezvous: it connects back, gets the data,
 * and tells the sender.
 */
#include "features/tag.h"

typedef enum step {
    STEP_GET,
    STEP_WAIT,
    STEP_REPLY,
    STEP_FLUSH,
    STEP_END
} step_t;

typedef struct tag_pull {
    TAILQ_ENTRY(tag_pull) link;
    step_t step;
    tag_header_t header;
    tag_offer_t offer;
    tag_receive_t receive;
    uct_component_h component;
    uct_rkey_bundle_t key;
    uct_ep_h ep;
} tag_pull_t;

/* A memory domain tells only the name of its component. */
static uct_component_h component_of(uct_md_h md)
{
    uct_component_attr_t attr = {.field_mask = UCT_COMPONENT_ATTR_FIELD_NAME};
    uct_component_h *list, found = NULL;
    uct_md_attr_t md_attr;
    unsigned count;

    if ((uct_md_query(md, &md_attr) != UCS_OK) ||
        (uct_query_components(&list, &count) != UCS_OK)) {
        return NULL;
    }
    for (unsigned i = 0; i < count; ++i) {
        if ((uct_component_query(list[i], &attr) == UCS_OK) &&
            (strcmp(attr.name, md_attr.component_name) == 0)) {
            found = list[i];
        }
    }
    uct_release_component_list(list);
    return found;
}

static void complete(const tag_pull_t *pull, ucs_status_t status)
{
    uct_tag_context_t *context = pull->receive.context;

    context->completed_cb(context, pull->header.tag, 0, pull->offer.length,
                          NULL, status);
}

static ucs_status_t connect_back(const tag_engine_t *engine, tag_pull_t *pull)
{
    uct_ep_params_t params = {.field_mask = UCT_EP_PARAM_FIELD_IFACE |
                                            UCT_EP_PARAM_FIELD_DEV_ADDR |
                                            UCT_EP_PARAM_FIELD_IFACE_ADDR,
                              .iface      = engine->record->iface,
                              .dev_addr   = (void *)pull->offer.device,
                              .iface_addr = (void *)pull->offer.iface};
    ucs_status_t status;

    pull->component = component_of(engine->record->md);
    if (pull->component == NULL) {
        return UCS_ERR_NO_DEVICE;
    }
    status = uct_rkey_unpack(pull->component, pull->offer.key, &pull->key);
    if (status == UCS_OK) {
        status = engine->below->ep_create(&params, &pull->ep);
        if (status != UCS_OK) {
            uct_rkey_release(pull->component, &pull->key);
        }
    }
    return status;
}

void tag_pull_start(tag_engine_t *engine, const tag_header_t *header,
                    const tag_offer_t *offer, const tag_receive_t *receive)
{
    tag_pull_t start = {
            .header = *header, .offer = *offer, .receive = *receive};
    ucs_status_t status = connect_back(engine, &start);
    tag_pull_t *pull;

    if (status != UCS_OK) {
        complete(&start, status);
        return;
    }
    pull = fault_copy(&start, sizeof(start));
    TAILQ_INSERT_TAIL(&engine->pulls, pull, link);
}

static void unpack(void *receive, const void *data, size_t length)
{
    tag_scatter(receive, data, length);
}

static ssize_t take_step(const tag_engine_t *engine, tag_pull_t *pull)
{
    tag_header_t done = {.type = TAG_DONE, .imm = pull->header.imm};
    ssize_t result;

    switch (pull->step) {
    case STEP_GET:
        result = engine->below->post(
                &(fault_op_t){.kind        = FAULT_GET_BCOPY,
                              .ep          = pull->ep,
                              .unpack      = unpack,
                              .arg         = &pull->receive,
                              .length      = pull->offer.length,
                              .remote_addr = pull->offer.address,
                              .rkey        = pull->key.rkey});
        return (result == UCS_INPROGRESS) ? UCS_OK : result;
    case STEP_REPLY:
        result = tag_send(engine, pull->ep, done, &(fault_op_t){0});
        return (result > 0) ? UCS_OK : result;
    default:
        return engine->below->ep_flush(pull->ep, 0, NULL);
    }
}

static void end(tag_engine_t *engine, tag_pull_t *pull)
{
    TAILQ_REMOVE(&engine->pulls, pull, link);
    engine->below->ep_destroy(pull->ep);
    uct_rkey_release(pull->component, &pull->key);
    free(pull);
}

unsigned tag_pull_progress(tag_engine_t *engine)
{
    tag_pull_t *pull = TAILQ_FIRST(&engine->pulls), ended;
    ucs_status_t status;

    if (pull == NULL) {
        return 0;
    }
    status = take_step(engine, pull);
    if ((status == UCS_INPROGRESS) || (status == UCS_ERR_NO_RESOURCE)) {
        return 0;
    }
    if ((status != UCS_OK) || (++pull->step == STEP_END)) {
        ended = *pull;
        end(engine, pull);
        complete(&ended, status);
    }
    return 1;
}

void tag_pull_abandon(tag_engine_t *engine)
{
    for (tag_pull_t *pull = TAILQ_FIRST(&engine->pulls), *later; pull != NULL;
         pull             = later) {
        later = TAILQ_NEXT(pull, link);
        end(engine, pull);
    }
}
