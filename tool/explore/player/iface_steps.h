/*
 * The steps for ifaces and endpoints. They run in the controller.
 */
typedef bool (*condition_t)(const step_t *step);

/* Progresses all ranks until the condition holds. It gives up only when both
 * the wait timeout and 100 rounds have passed with no event. */
static void await(condition_t condition, const step_t *step, const char *rule,
                  const char *id, const char *what)
{
    const step_t round = {.count = 4};
    double start = now(), quiet_since = start;
    int quiet_rounds = 0;

    while (!oracle->violated && !condition(step)) {
        if ((in_all_ranks(do_progress, &round) > 0) &&
            (now() < start + (30 * script->wait_timeout))) {
            quiet_since  = now();
            quiet_rounds = 0;
        } else if (++quiet_rounds > 20) {
            /* Kept descriptors may stall a sender. */
            in_all_ranks(do_release, step);
            in_all_ranks(do_check_peers, step);
            usleep(500);
            check((quiet_rounds < 100) ||
                          (now() < quiet_since + script->wait_timeout),
                  (violation_t){TIMED_OUT, rule, id}, "gave up waiting for %s",
                  what);
        }
    }
}

#define OWNER oracle->eps[step->ep].rank

/* These steps run one action in one rank, and wait for nothing. */
/* clang-format off */
#define SIMPLE_STEP(_name, _rank, _action) \
    static void _name(const step_t *step) { in_rank(_rank, _action, step); }

SIMPLE_STEP(step_open,        step->rank, do_open)
SIMPLE_STEP(step_burst,       OWNER,      do_post)
SIMPLE_STEP(step_pending,     OWNER,      do_post_or_queue)
SIMPLE_STEP(step_purge,       OWNER,      do_purge)
SIMPLE_STEP(step_progress,    step->rank, do_progress)
SIMPLE_STEP(step_keep,        step->rank, do_keep)
SIMPLE_STEP(step_release,     step->rank, do_release)
SIMPLE_STEP(step_fence,       OWNER,      do_fence)
SIMPLE_STEP(step_fence_iface, step->rank, do_fence_iface)
SIMPLE_STEP(step_flush_start, OWNER,      do_flush)
/* clang-format on */

static void start_ifaces(const step_t *step)
{
    in_all_ranks(do_start, step);
}

static void step_decline(const step_t *step)
{
    in_owner(do_queue_declining, step);
    for (int round = 0; round < 8; ++round) {
        in_all_ranks(do_progress, &(step_t){.count = 16});
    }
    step_purge(step);
}

static void step_close(const step_t *step)
{
    record_departure(step->rank);
    in_rank(step->rank, do_close, step);
    shared->logs_allowed = true;
}

static void step_exit(const step_t *step)
{
    record_departure(step->rank);
    shared->logs_allowed = true;
    end_rank(step->rank);
}

static void step_connect(const step_t *step)
{
    in_rank(step->peer, do_expose, step);
    in_rank(step->rank, do_create, step);
}

/* Connects the endpoint with the next one, which the peer owns. */
static void step_pair(const step_t *step)
{
    step_t back = {.ep = step->ep + 1, .rank = step->peer, .peer = step->rank};

    iface_shared->is_paired[step->ep] = iface_shared->is_paired[back.ep] = true;
    step_connect(step);
    step_connect(&back);
    in_rank(step->rank, do_connect_to_ep, step);
    in_rank(back.rank, do_connect_to_ep, &back);
}

static void step_destroy(const step_t *step)
{
    if (iface_shared->is_paired[step->ep]) {
        oracle->eps[step->ep].lossy = true;
        mark_peer_gone(step->ep ^ 1);
    }
    in_owner(do_destroy, step);
}

static bool is_posted(const step_t *step)
{
    return (in_owner(do_post, step) != UCS_ERR_NO_RESOURCE) ||
           may_fail(step->ep);
}

/* Posts one operation, and progresses all ranks while it gets NO_RESOURCE. */
static void step_post(const step_t *step)
{
    await(is_posted, step, "AM-15", "post-never-accepted",
          "a refused operation to be accepted");
}

static bool is_flush_accepted(const step_t *step)
{
    return in_owner(do_flush, step) != UCS_ERR_NO_RESOURCE;
}

static bool is_queue_empty(const step_t *step)
{
    return (oracle->eps[step->ep].queued == 0) || may_fail(step->ep);
}

static bool is_ep_idle(const step_t *step)
{
    return are_complete(step->ep, oracle->ops + oracle->op_count, true);
}

static void flush_with(int ep, int flags, const char *rule)
{
    step_t flush = {.ep = ep, .count = flags};

    rule = oracle->eps[ep].peer_gone ? "ERR-04" : rule;
    await(is_queue_empty, &flush, "PEND-03", "pending-never-runs",
          "a pending request to run");
    await(is_flush_accepted, &flush, rule, "flush-never-accepted",
          "uct_ep_flush to be accepted");
    await(is_ep_idle, &flush, rule, "flush-never-settles",
          "the completions of a flushed endpoint");
}

static void step_flush(const step_t *step)
{
    flush_with(step->ep, UCT_FLUSH_FLAG_LOCAL, "FLUSH-03");
}

static bool has_right_memory(const step_t *step)
{
    const ep_state_t *ep = &oracle->eps[step->ep];

    return ep->lossy || in_rank(ep->peer, do_compare_memory, step);
}

static void step_flush_remote(const step_t *step)
{
#if UCT_API >= UCT_VERSION(1, 14)
    flush_with(step->ep, UCT_FLUSH_FLAG_REMOTE, "FLUSH-09");
    require(has_right_memory(step), "FLUSH-09", "wrong-data",
            "after a remote flush, the peer's memory is not what the "
            "operations imply");
#else
    step_flush(step);
#endif
}

static void step_cancel(const step_t *step)
{
    oracle->eps[step->ep].cancelled = oracle->eps[step->ep].lossy =
            shared->logs_allowed    = true;
    if (iface_shared->is_paired[step->ep]) {
        mark_peer_gone(step->ep ^ 1);
    }
    flush_with(step->ep, UCT_FLUSH_FLAG_CANCEL, "FLUSH-10");
}

static bool is_iface_flushed(const step_t *step)
{
    long status = in_rank(step->rank, do_flush_iface, step);

    return (status != UCS_INPROGRESS) && (status != UCS_ERR_NO_RESOURCE);
}

static void step_flush_iface(const step_t *step)
{
    await(is_iface_flushed, step, "FLUSH-01", "iface-flush-never-settles",
          "uct_iface_flush to give OK");
}

static bool has_all_arrived(const step_t *step)
{
    return has_delivered(step->ep);
}

/* Flushes all traffic, and checks that its messages and data have arrived. */
static void settle(void)
{
    step_t each = {0};

    /* The peer learns of a cancel only when the endpoint is destroyed. */
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (oracle->eps[each.ep].exists && oracle->eps[each.ep].cancelled &&
            iface_shared->is_paired[each.ep]) {
            step_purge(&each);
            step_destroy(&each);
        }
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (oracle->eps[each.ep].exists &&
            (!is_ep_idle(&each) || (oracle->eps[each.ep].queued > 0)) &&
            !oracle->eps[each.ep].cancelled) {
            step_flush(&each);
        }
    }
    for (each.rank = 0; each.rank < script->ranks; ++each.rank) {
        step_flush_iface(&each);
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (oracle->eps[each.ep].created) {
            await(has_all_arrived, &each, "AM-13", "am-never-arrives",
                  "an accepted message to arrive");
            await(has_right_memory, &each, "RMA-14", "data-never-arrives",
                  "the peer's memory to be what the operations imply");
        }
    }
}

/* The last step: settles, closes everything, and looks for leaks. */
static void finish_ifaces(const step_t *step)
{
    step_t each = {0};

    settle();
    shared->logs_allowed = true;
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (oracle->eps[each.ep].exists) {
            step_purge(&each);
            in_owner(do_destroy, &each);
        }
    }
    shared->logs_allowed = false;
    in_all_ranks(do_finish, step);
}
