/*
 * The director's steps for ifaces and endpoints.
 */
typedef bool (*condition_t)(const step_t *step);

/* Progresses all ranks until the condition holds. It has failed only when much
 * time and many rounds have passed with no event. */
static void await(condition_t condition, const step_t *step, const char *rule,
                  const char *what)
{
    const step_t round = {.count = 4};
    double start = now(), quiet_since = start;
    int quiet_rounds = 0;

    while (!is_violated() && !condition(step)) {
        if ((on_all(do_progress, &round) > 0) &&
            (now() < start + (30 * script->patience))) {
            quiet_since  = now();
            quiet_rounds = 0;
        } else if (++quiet_rounds > 20) {
            /* Kept descriptors may stall a sender. */
            on_all(do_release, step);
            on_all(do_check_peers, step);
            usleep(500);
            require((quiet_rounds < 100) ||
                            (now() < quiet_since + script->patience),
                    rule, "gave up waiting for %s", what);
        }
    }
}

static long on_owner(action_t action, const step_t *step)
{
    return on(ledger->eps[step->ep].rank, action, step);
}

static void doom(int ep)
{
    ledger->eps[ep].doomed = ledger->eps[ep].lossy = stage->logs_allowed = true;
}

static void start_ifaces(const step_t *step)
{
    on_all(do_start, step);
}

static void step_open(const step_t *step)
{
    on(step->rank, do_open, step);
}

static void step_close(const step_t *step)
{
    note_departure(step->rank);
    on(step->rank, do_close, step);
    stage->logs_allowed = true;
}

static void step_exit(const step_t *step)
{
    note_departure(step->rank);
    stage->logs_allowed = true;
    end_rank(step->rank);
}

static void step_connect(const step_t *step)
{
    on(step->peer, do_expose, step);
    on(step->rank, do_create, step);
}

/* Connects the endpoint with the next one, which the peer owns. */
static void step_pair(const step_t *step)
{
    step_t back = {.ep = step->ep + 1, .rank = step->peer, .peer = step->rank};

    bulletin->is_paired[step->ep] = bulletin->is_paired[back.ep] = true;
    step_connect(step);
    step_connect(&back);
    on(step->rank, do_join, step);
    on(back.rank, do_join, &back);
}

static void step_destroy(const step_t *step)
{
    if (bulletin->is_paired[step->ep]) {
        ledger->eps[step->ep].lossy = true;
        doom(step->ep ^ 1);
    }
    on_owner(do_destroy, step);
}

static bool is_posted(const step_t *step)
{
    return (on_owner(do_post, step) != UCS_ERR_NO_RESOURCE) ||
           is_troubled(step->ep);
}

/* One operation; all ranks progress for as long as it is refused. */
static void step_post(const step_t *step)
{
    await(is_posted, step, "AM-15", "a refused operation to be accepted");
}

/* Operations without progress, until one is refused. */
static void step_burst(const step_t *step)
{
    on_owner(do_post, step);
}

static void step_pending(const step_t *step)
{
    on_owner(do_post_or_queue, step);
}

static void step_purge(const step_t *step)
{
    on_owner(do_purge, step);
}

static void step_progress(const step_t *step)
{
    on(step->rank, do_progress, step);
}

static void step_keep(const step_t *step)
{
    on(step->rank, do_keep, step);
}

static void step_release(const step_t *step)
{
    on(step->rank, do_release, step);
}

static void step_fence(const step_t *step)
{
    on_owner(do_fence, step);
}

static void step_fence_iface(const step_t *step)
{
    on(step->rank, do_fence_iface, step);
}

/* One call, whose completion may come in any later step. */
static void step_flush_start(const step_t *step)
{
    on_owner(do_flush, step);
}

static bool is_flush_accepted(const step_t *step)
{
    return on_owner(do_flush, step) != UCS_ERR_NO_RESOURCE;
}

static bool is_queue_empty(const step_t *step)
{
    return (ledger->eps[step->ep].queued == 0) || is_troubled(step->ep);
}

static bool is_ep_idle(const step_t *step)
{
    return is_idle(step->ep);
}

static void flush_with(int ep, int flags, const char *rule)
{
    step_t flush = {.ep = ep, .count = flags};

    rule = ledger->eps[ep].doomed ? "ERR-04" : rule;
    await(is_queue_empty, &flush, "PEND-03", "a pending request to run");
    await(is_flush_accepted, &flush, rule, "uct_ep_flush to be accepted");
    await(is_ep_idle, &flush, rule, "the completions of a flushed endpoint");
}

static void step_flush(const step_t *step)
{
    flush_with(step->ep, UCT_FLUSH_FLAG_LOCAL, "FLUSH-03");
}

static bool has_right_memory(const step_t *step)
{
    const ep_state_t *ep = &ledger->eps[step->ep];

    return ep->lossy || on(ep->peer, do_compare_memory, step);
}

static void step_flush_remote(const step_t *step)
{
#if UCT_API >= UCT_VERSION(1, 14)
    flush_with(step->ep, UCT_FLUSH_FLAG_REMOTE, "FLUSH-09");
    require(has_right_memory(step), "FLUSH-09",
            "after a remote flush, the peer's memory is not what the "
            "operations imply");
#else
    step_flush(step);
#endif
}

static void step_cancel(const step_t *step)
{
    ledger->eps[step->ep].cancelled = ledger->eps[step->ep].lossy =
            stage->logs_allowed     = true;
    if (bulletin->is_paired[step->ep]) {
        doom(step->ep ^ 1);
    }
    flush_with(step->ep, UCT_FLUSH_FLAG_CANCEL, "FLUSH-10");
}

static bool is_iface_flushed(const step_t *step)
{
    long status = on(step->rank, do_flush_iface, step);

    return (status != UCS_INPROGRESS) && (status != UCS_ERR_NO_RESOURCE);
}

static void step_flush_iface(const step_t *step)
{
    await(is_iface_flushed, step, "FLUSH-01", "uct_iface_flush to give OK");
}

static bool has_all_arrived(const step_t *step)
{
    return has_delivered(step->ep);
}

/* Brings all traffic to its end, and judges it. */
static void settle(void)
{
    step_t each = {0};

    /* The other end learns of a cancel only once the endpoint has gone. */
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (ledger->eps[each.ep].exists && ledger->eps[each.ep].cancelled &&
            bulletin->is_paired[each.ep]) {
            step_purge(&each);
            step_destroy(&each);
        }
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (ledger->eps[each.ep].exists &&
            (!is_idle(each.ep) || (ledger->eps[each.ep].queued > 0)) &&
            !ledger->eps[each.ep].cancelled) {
            step_flush(&each);
        }
    }
    for (each.rank = 0; each.rank < script->ranks; ++each.rank) {
        step_flush_iface(&each);
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (ledger->eps[each.ep].created) {
            await(has_all_arrived, &each, "AM-13",
                  "an accepted message to arrive");
            await(has_right_memory, &each, "RMA-14",
                  "the peer's memory to be what the operations imply");
        }
    }
}

/* The last step: settles, closes everything, and looks for leaks. */
static void finish_ifaces(const step_t *step)
{
    step_t each = {0};

    settle();
    stage->logs_allowed = true;
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (ledger->eps[each.ep].exists) {
            step_purge(&each);
            on_owner(do_destroy, &each);
        }
    }
    stage->logs_allowed = false;
    on_all(do_finish, step);
}
