/*
 * The actions that a rank runs on its iface and endpoints, and their callbacks.
 */
#define MAX_KEPT     64
#define MAX_DECLINES 1000000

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
    record_arrival((int)(intptr_t)ep, data, length);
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
    for (kept.on = false; kept.count > 0; ++shared->result) {
        int i = --kept.count;

        require(memcmp(kept.descriptors[i], kept.copies[i], kept.lengths[i]) ==
                        0,
                "AM-16", "kept-descriptor-changed",
                "a descriptor changed while rank %d kept it", self.rank);
        uct_iface_release_desc(kept.descriptors[i]);
        free(kept.copies[i]);
    }
}

static ucs_status_t on_error(void *arg, uct_ep_h ep, ucs_status_t status)
{
    int number = MAX_EPS - 1;

    while ((number >= 0) && (local.eps[number] != ep)) {
        --number;
    }
    record_error(number);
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

    must(uct_md_iface_config_read(local.md, script->transport, NULL, NULL,
                                  &config),
         "CFG-01", "uct_md_iface_config_read");
    must(uct_iface_open(local.md, self.worker, &params, config, &local.iface),
         "IFACE-01", "uct_iface_open");
    uct_config_release(config);
    must(uct_iface_query(local.iface, &local.attr), "IFACE-04",
         "uct_iface_query");
    oracle->duplicates = local.attr.cap.flags & UCT_IFACE_FLAG_AM_DUP;
    for (intptr_t id = 0; id < MAX_EPS; ++id) {
        if (sends_messages((int)id)) {
            must(uct_iface_set_am_handler(local.iface, id, on_message,
                                          (void *)id, 0),
                 "AM-09", "uct_iface_set_am_handler");
        }
    }
    must(uct_iface_get_device_address(
                 local.iface, (void *)iface_shared->device_address[self.rank]),
         "IFACE-11", "uct_iface_get_device_address");
    if (local.attr.cap.flags & UCT_IFACE_FLAG_CONNECT_TO_IFACE) {
        must(uct_iface_get_address(
                     local.iface,
                     (void *)iface_shared->iface_address[self.rank]),
             "IFACE-11", "uct_iface_get_address");
    }
    uct_iface_progress_enable(local.iface,
                              UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
}

static void do_start(const step_t *step)
{
    uct_md_config_t *config;

    /* A GPU's transport needs a current context from its first call on. */
    if (memory->gpu != NULL) {
        cts_gpu_select(memory->gpu, 0);
    }
    open_worker();
    must(uct_md_config_read(self.component, NULL, NULL, &config), "CFG-01",
         "uct_md_config_read");
    must(uct_md_open(self.component, script->md, config, &local.md), "ENUM-05",
         "uct_md_open");
    uct_config_release(config);
    must(uct_md_query(local.md, &local.md_attr), "MD-01", "uct_md_query");
    do_open(step);
}

static void do_close(const step_t *step)
{
    if (local.iface != NULL) {
        do_release(step);
        uct_iface_close(local.iface);
        local.iface = NULL;
    }
}

static void do_finish(const step_t *step)
{
    do_close(step);
    for (int i = 0; i < 2 * MAX_EPS; ++i) {
        release_buffer(&local.buffers[i / 2][i % 2]);
    }
    close_worker();
    uct_md_close(local.md);
    /* A GPU's runtime keeps what it opens. */
    if (memory->gpu == NULL) {
        check_leaks();
    }
}

static void do_expose(const step_t *step)
{
    buffer_t *buffer = create_buffer(step->ep, 1);

    iface_shared->remote_address[step->ep] = (uintptr_t)buffer->data;
    if ((local.md_attr.cap.flags & UCT_MD_FLAG_NEED_RKEY) &&
        (buffer->memh != UCT_MEM_HANDLE_NULL)) {
        cts_buffer_t whole = {.data   = buffer->data,
                              .length = buffer->size,
                              .memh   = buffer->memh};

        must((pack_key != NULL) ?
                     pack_key(local.md, &whole, iface_shared->key[step->ep]) :
                     uct_md_mkey_pack(local.md, buffer->memh,
                                      iface_shared->key[step->ep]),
             "MD-15", "uct_md_mkey_pack");
        iface_shared->has_key[step->ep] = true;
    }
}

static void do_create(const step_t *step)
{
    uct_ep_params_t params = {
            .field_mask = UCT_EP_PARAM_FIELD_IFACE,
            .iface      = local.iface,
            .dev_addr   = (void *)iface_shared->device_address[step->peer],
            .iface_addr = (void *)iface_shared->iface_address[step->peer]};
    int ep = step->ep;

    if (!iface_shared->is_paired[ep]) {
        params.field_mask |=
                UCT_EP_PARAM_FIELD_DEV_ADDR | UCT_EP_PARAM_FIELD_IFACE_ADDR;
    }
    oracle->eps[ep] = (ep_state_t){self.rank, step->peer, .created = true,
                                   .exists = true};
    must(uct_ep_create(&params, &local.eps[ep]), "EP-01", "uct_ep_create");
    if (iface_shared->is_paired[ep]) {
        must(uct_ep_get_address(local.eps[ep],
                                (void *)iface_shared->ep_address[ep]),
             "EP-03", "uct_ep_get_address");
    }
    create_buffer(ep, 0);
    local.keys[ep].rkey = UCT_INVALID_RKEY;
    if (iface_shared->has_key[ep]) {
        must(uct_rkey_unpack(self.component, iface_shared->key[ep],
                             &local.keys[ep]),
             "MD-16", "uct_rkey_unpack");
    }
}

static void do_connect_to_ep(const step_t *step)
{
    must(uct_ep_connect_to_ep(local.eps[step->ep],
                              (void *)iface_shared->device_address[step->peer],
                              (void *)iface_shared->ep_address[step->ep ^ 1]),
         "EP-02", "uct_ep_connect_to_ep");
}

static void do_destroy(const step_t *step)
{
    uct_ep_destroy(local.eps[step->ep]);
    local.eps[step->ep]          = NULL;
    oracle->eps[step->ep].exists = false;
    if (iface_shared->has_key[step->ep]) {
        must(uct_rkey_release(self.component, &local.keys[step->ep]), "MD-17",
             "uct_rkey_release");
    }
}

static void do_progress(const step_t *step)
{
    for (int i = 0; i < step->count; ++i) {
        shared->result += uct_worker_progress(self.worker);
    }
}

/* Some transports notice a dead peer only in uct_ep_check(). */
static void do_check_peers(const step_t *step)
{
    for (int ep = 0; ep < MAX_EPS; ++ep) {
        const ep_state_t *state = &oracle->eps[ep];

        if ((local.eps[ep] != NULL) && state->peer_gone && !state->cancelled &&
            (state->errors == 0) &&
            (local.attr.cap.flags & UCT_IFACE_FLAG_EP_CHECK) &&
            (shared->pids[state->peer] == 0)) {
            uct_ep_check(local.eps[ep], 0, NULL);
        }
    }
}

/* Posts `count` operations without progress, or until one is refused. */
static void do_post(const step_t *step)
{
    int left = (step->count > 0) ? step->count : 1;

    do {
        shared->result = try_op(step);
    } while ((--left > 0) && !UCS_STATUS_IS_ERR(shared->result));
}

static ucs_status_t on_pending(uct_pending_req_t *pending)
{
    request_t *request = (request_t *)pending;
    ep_state_t *ep     = &oracle->eps[request->step.ep];

    if (!require(ep->queued > 0, "PEND-08", "pending-repeated",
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
        status = uct_ep_pending_add(local.eps[step->ep], &request->pending, 0);
    }
    oracle->eps[step->ep].queued += status == UCS_OK;
    require((status == UCS_OK) || may_fail(step->ep), "PEND-02",
            "pending-refused",
            "endpoint %d takes neither an operation nor a pending request",
            step->ep);
}

static long declines;

static ucs_status_t on_pending_decline(uct_pending_req_t *pending)
{
    return require(++declines < MAX_DECLINES, "PEND-11", "progress-spins",
                   "progress does not return while a request declines to run") ?
                   UCS_ERR_NO_RESOURCE :
                   UCS_OK;
}

/* Queues a request that never runs, if the endpoint is full. */
static void do_queue_declining(const step_t *step)
{
    static uct_pending_req_t request;

    request  = (uct_pending_req_t){.func = on_pending_decline};
    declines = 0;
    oracle->eps[step->ep].queued +=
            !may_fail(step->ep) &&
            (uct_ep_pending_add(local.eps[step->ep], &request, 0) == UCS_OK);
}

static void on_purge(uct_pending_req_t *pending, void *ep)
{
    --((ep_state_t *)ep)->queued;
}

static void do_purge(const step_t *step)
{
    ep_state_t *ep = &oracle->eps[step->ep];

    uct_ep_pending_purge(local.eps[step->ep], on_purge, ep);
    require(ep->queued == 0, "PEND-08",
            (ep->queued > 0) ? "purge-lost-request" : "purge-repeated-request",
            "the purge of endpoint %d %s a pending request", step->ep,
            (ep->queued > 0) ? "lost" : "repeated");
}

static void do_fence(const step_t *step)
{
    if (oracle->eps[step->ep].errors == 0) {
        require_ok(uct_ep_fence(local.eps[step->ep], 0), may_fail(step->ep),
                   "FENCE-01", "uct_ep_fence");
    }
}

static void do_fence_iface(const step_t *step)
{
    must(uct_iface_fence(local.iface, 0), "FENCE-01", "uct_iface_fence");
}

/* Calls uct_ep_flush() once, with the step's count as its flags. */
static void do_flush(const step_t *step)
{
    bool cancels = step->count & UCT_FLUSH_FLAG_CANCEL;
    op_t *op;

    if ((oracle->eps[step->ep].errors > 0) && !cancels) {
        shared->result = UCS_ERR_CANCELED;
        return;
    }
    op = begin_op(step->ep, 0, 0);
    shared->result =
            end_op(op, uct_ep_flush(local.eps[step->ep], step->count,
                                    &local.completions[op - oracle->ops]));
    if (shared->result == UCS_OK) {
        record_flush(step->ep, op, "FLUSH-03");
        --oracle->op_count;
    }
}

static void do_flush_iface(const step_t *step)
{
    ucs_status_t status = (local.iface == NULL) ?
                                  UCS_OK :
                                  uct_iface_flush(local.iface, 0, NULL);

    for (int ep = 0; (ep < MAX_EPS) && (status == UCS_OK); ++ep) {
        if (local.eps[ep] != NULL) {
            record_flush(ep, oracle->ops + oracle->op_count, "FLUSH-04");
        }
    }
    shared->result = status;
}
