/*
 * What a rank does with its iface and endpoints when the director cues it.
 */
#define MAX_KEPT 64

typedef struct request {
    uct_pending_req_t pending;
    step_t step;
} request_t;

static struct {
    bool on;
    int count;
    void *descriptors[MAX_KEPT];
    void *copies[MAX_KEPT];
    size_t lengths[MAX_KEPT];
} kept;

static ucs_status_t on_message(void *ep, void *data, size_t length,
                               unsigned flags)
{
    note_arrival((int)(intptr_t)ep, data, length);
    if (!kept.on || (kept.count == MAX_KEPT) ||
        !(flags & UCT_CB_PARAM_FLAG_DESC)) {
        return UCS_OK;
    }
    kept.descriptors[kept.count] = data;
    kept.lengths[kept.count]     = length;
    kept.copies[kept.count++]    = memcpy(host_bytes(length), data, length);
    return UCS_INPROGRESS;
}

static void do_keep(const step_t *step)
{
    kept.on = true;
}

static void do_release(const step_t *step)
{
    for (kept.on = false; kept.count > 0; ++stage->result) {
        int i = --kept.count;

        require(memcmp(kept.descriptors[i], kept.copies[i], kept.lengths[i]) ==
                        0,
                "AM-16", "a descriptor changed while rank %d kept it", me.rank);
        uct_iface_release_desc(kept.descriptors[i]);
        free(kept.copies[i]);
    }
}

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    int number = MAX_EPS - 1;

    while ((number >= 0) && (my.eps[number] != ep)) {
        --number;
    }
    note_error(number);
    return UCS_OK;
}

static bool sends_messages(int ep)
{
    for (const step_t *step = script->steps; step->play != NULL; ++step) {
        if ((step->ep == ep) && (step->op >= AM_SHORT) &&
            (step->op <= AM_ZCOPY)) {
            return true;
        }
    }
    return false;
}

static void do_open(const step_t *step)
{
    uct_iface_params_t params = {
            .field_mask = UCT_IFACE_PARAM_FIELD_OPEN_MODE |
                          UCT_IFACE_PARAM_FIELD_DEVICE |
                          UCT_IFACE_PARAM_FIELD_ERR_HANDLER,
            .open_mode   = UCT_IFACE_OPEN_MODE_DEVICE,
            .mode.device = {script->transport, script->device},
            .err_handler = on_error};
    uct_iface_config_t *config;

    must(uct_md_iface_config_read(my.md, script->transport, NULL, NULL,
                                  &config),
         "CFG-01", "uct_md_iface_config_read");
    must(uct_iface_open(my.md, me.worker, &params, config, &my.iface),
         "IFACE-01", "uct_iface_open");
    uct_config_release(config);
    must(uct_iface_query(my.iface, &my.attr), "IFACE-04", "uct_iface_query");
    ledger->duplicates = my.attr.cap.flags & UCT_IFACE_FLAG_AM_DUP;
    for (intptr_t id = 0; id < MAX_EPS; ++id) {
        if (sends_messages((int)id)) {
            must(uct_iface_set_am_handler(my.iface, id, on_message, (void *)id,
                                          0),
                 "AM-09", "uct_iface_set_am_handler");
        }
    }
    must(uct_iface_get_device_address(
                 my.iface, (void *)bulletin->device_address[me.rank]),
         "IFACE-11", "uct_iface_get_device_address");
    if (my.attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_IFACE) {
        must(uct_iface_get_address(my.iface,
                                   (void *)bulletin->iface_address[me.rank]),
             "IFACE-11", "uct_iface_get_address");
    }
    uct_iface_progress_enable(my.iface, UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
}

static void do_start(const step_t *step)
{
    uct_md_config_t *config;

    open_worker();
    must(uct_md_config_read(me.component, NULL, NULL, &config), "CFG-01",
         "uct_md_config_read");
    must(uct_md_open(me.component, script->md, config, &my.md), "ENUM-05",
         "uct_md_open");
    uct_config_release(config);
    must(uct_md_query(my.md, &my.md_attr), "MD-01", "uct_md_query");
    do_open(step);
}

static void do_close(const step_t *step)
{
    if (my.iface != NULL) {
        do_release(step);
        uct_iface_close(my.iface);
        my.iface = NULL;
    }
}

static void do_finish(const step_t *step)
{
    do_close(step);
    for (int i = 0; i < 2 * MAX_EPS; ++i) {
        release_buffer(&my.buffers[i / 2][i % 2]);
    }
    close_worker();
    uct_md_close(my.md);
    /* A GPU's runtime keeps what it opens. */
    if (gpu.alloc == NULL) {
        check_leaks();
    }
}

static void do_expose(const step_t *step)
{
    buffer_t *buffer = create_buffer(step->ep, 1);

    bulletin->remote_address[step->ep] = (uintptr_t)buffer->data;
    if ((my.md_attr.cap.flags & UCT_MD_FLAG_NEED_RKEY) &&
        (buffer->memh != UCT_MEM_HANDLE_NULL)) {
        must(uct_md_mkey_pack(my.md, buffer->memh, bulletin->key[step->ep]),
             "MD-15", "uct_md_mkey_pack");
        bulletin->has_key[step->ep] = true;
    }
}

static void do_create(const step_t *step)
{
    uct_ep_params_t params = {
            .field_mask = UCT_EP_PARAM_FIELD_IFACE,
            .iface      = my.iface,
            .dev_addr   = (void *)bulletin->device_address[step->peer],
            .iface_addr = (void *)bulletin->iface_address[step->peer]};
    int ep = step->ep;

    if (!bulletin->is_paired[ep]) {
        params.field_mask |=
                UCT_EP_PARAM_FIELD_DEV_ADDR | UCT_EP_PARAM_FIELD_IFACE_ADDR;
    }
    ledger->eps[ep] =
            (ep_state_t){me.rank, step->peer, .created = true, .exists = true};
    must(uct_ep_create(&params, &my.eps[ep]), "EP-01", "uct_ep_create");
    if (bulletin->is_paired[ep]) {
        must(uct_ep_get_address(my.eps[ep], (void *)bulletin->ep_address[ep]),
             "EP-03", "uct_ep_get_address");
    }
    create_buffer(ep, 0);
    my.keys[ep].rkey = UCT_INVALID_RKEY;
    if (bulletin->has_key[ep]) {
        must(uct_rkey_unpack(me.component, bulletin->key[ep], &my.keys[ep]),
             "MD-16", "uct_rkey_unpack");
    }
}

static void do_join(const step_t *step)
{
    must(uct_ep_connect_to_ep(my.eps[step->ep],
                              (void *)bulletin->device_address[step->peer],
                              (void *)bulletin->ep_address[step->ep ^ 1]),
         "EP-02", "uct_ep_connect_to_ep");
}

static void do_destroy(const step_t *step)
{
    uct_ep_destroy(my.eps[step->ep]);
    my.eps[step->ep]             = NULL;
    ledger->eps[step->ep].exists = false;
    if (bulletin->has_key[step->ep]) {
        must(uct_rkey_release(me.component, &my.keys[step->ep]), "MD-17",
             "uct_rkey_release");
    }
}

static void do_progress(const step_t *step)
{
    for (int i = 0; i < step->count; ++i) {
        stage->result += uct_worker_progress(me.worker);
    }
}

/* Some transports notice a dead peer only when they are asked. */
static void do_check_peers(const step_t *step)
{
    for (int ep = 0; ep < MAX_EPS; ++ep) {
        const ep_state_t *state = &ledger->eps[ep];

        if ((my.eps[ep] != NULL) && state->doomed && !state->cancelled &&
            (state->errors == 0) &&
            (my.attr.cap.flags & UCT_IFACE_FLAG_EP_CHECK) &&
            (stage->pids[state->peer] == 0)) {
            uct_ep_check(my.eps[ep], 0, NULL);
        }
    }
}

static void do_post(const step_t *step)
{
    int left = (step->count > 0) ? step->count : 1;

    do {
        stage->result = try_op(step);
    } while ((--left > 0) && !UCS_STATUS_IS_ERR(stage->result));
}

static ucs_status_t on_pending(uct_pending_req_t *pending)
{
    request_t *request = (request_t *)pending;
    ep_state_t *ep     = &ledger->eps[request->step.ep];

    if (!require(ep->queued > 0, "PEND-08",
                 "a pending request of endpoint %d ran once too often",
                 request->step.ep)) {
        return UCS_OK;
    }
    if (try_op(&request->step) == UCS_ERR_NO_RESOURCE) {
        return UCS_ERR_NO_RESOURCE;
    }
    --ep->queued;
    return UCS_OK;
}

static void do_post_or_queue(const step_t *step)
{
    request_t *request  = (request_t *)host_bytes(sizeof(*request));
    ucs_status_t status = UCS_ERR_BUSY;

    *request = (request_t){.pending.func = on_pending, .step = *step};
    for (int tries = 0; (status == UCS_ERR_BUSY) && (tries < 1000); ++tries) {
        if (try_op(step) != UCS_ERR_NO_RESOURCE) {
            free(request);
            return;
        }
        status = uct_ep_pending_add(my.eps[step->ep], &request->pending, 0);
    }
    ledger->eps[step->ep].queued += status == UCS_OK;
    require((status == UCS_OK) || is_troubled(step->ep), "PEND-02",
            "endpoint %d takes neither an operation nor a pending request",
            step->ep);
}

static void on_purge(uct_pending_req_t *pending, void *ep)
{
    --((ep_state_t *)ep)->queued;
}

static void do_purge(const step_t *step)
{
    ep_state_t *ep = &ledger->eps[step->ep];

    uct_ep_pending_purge(my.eps[step->ep], on_purge, ep);
    require(ep->queued == 0, "PEND-08",
            "the purge of endpoint %d %s a pending request", step->ep,
            (ep->queued > 0) ? "lost" : "repeated");
}

static void do_fence(const step_t *step)
{
    ucs_status_t status = (ledger->eps[step->ep].errors > 0) ?
                                  UCS_OK :
                                  uct_ep_fence(my.eps[step->ep], 0);

    require((status == UCS_OK) || is_troubled(step->ep), "FENCE-01",
            "uct_ep_fence gave \"%s\"", ucs_status_string(status));
}

static void do_fence_iface(const step_t *step)
{
    must(uct_iface_fence(my.iface, 0), "FENCE-01", "uct_iface_fence");
}

/* The step's count holds the flags. */
static void do_flush(const step_t *step)
{
    bool cancels = step->count & UCT_FLUSH_FLAG_CANCEL;
    op_t *op;

    if ((ledger->eps[step->ep].errors > 0) && !cancels) {
        stage->result = UCS_ERR_CANCELED;
        return;
    }
    op            = begin_op(step->ep, 0, 0);
    stage->result = end_op(op, uct_ep_flush(my.eps[step->ep], step->count,
                                            &my.completions[op - ledger->ops]));
    if (stage->result == UCS_OK) {
        note_flushed(step->ep, op, "FLUSH-03");
        --ledger->op_count;
    }
}

static void do_flush_iface(const step_t *step)
{
    ucs_status_t status =
            (my.iface == NULL) ? UCS_OK : uct_iface_flush(my.iface, 0, NULL);

    for (int ep = 0; (ep < MAX_EPS) && (status == UCS_OK); ++ep) {
        if (my.eps[ep] != NULL) {
            note_flushed(ep, ledger->ops + ledger->op_count, "FLUSH-04");
        }
    }
    stage->result = status;
}
