/*
 * The director's steps for a connection manager. Each waits for the callback
 * that it depends on, and does nothing if that need not come and does not.
 */

/* True if the event came with OK. */
static bool await_event(int ep, event_t event, bool must_come, const char *rule,
                        const char *what)
{
    const side_t *side = &switchboard->sides[ep];
    double deadline    = now() + (script->patience * (must_come ? 1 : GLANCE));

    for (int rounds = 0; !side->seen[event] && !is_violated() &&
                         ((now() < deadline) || (must_come && (rounds < 500)));
         ++rounds) {
        usleep(100);
        check_ranks_live();
    }
    require(side->seen[event] || !must_come, rule, "gave up waiting for %s",
            what);
    return side->seen[event] && (side->status[event] == UCS_OK);
}

static bool await_success(int ep, event_t event, const char *rule,
                          const char *what)
{
    bool healthy = !is_troubled(ep);
    bool success = await_event(ep, event, healthy, rule, what);

    require(success || !healthy, rule, "%s reported an error", what);
    return success;
}

static bool await_connection(int ep)
{
    return ledger->eps[ep].exists &&
           await_success(ep, CONNECTED, "CM-06",
                         (ep % 2) ? "the notify callback" :
                                    "the connect callback");
}

static void start_managers(const step_t *step)
{
    on_all(do_open_manager, step);
}

static void step_listen(const step_t *step)
{
    on(step->rank, do_listen, step);
}

/* A request that came during uct_listener_destroy could not be answered, and
 * the call may wait for that answer. */
static void let_request_arrive(int server)
{
    if (switchboard->sides[server - 1].called &&
        !switchboard->sides[server].orphaned) {
        await_event(server, REQUESTED,
                    !is_troubled(server) && !is_troubled(server - 1), "CM-04",
                    "the request callback");
    }
}

static void step_unlisten(const step_t *step)
{
    for (int ep = 1; ep < MAX_EPS; ep += 2) {
        if (ledger->eps[ep].created && (ledger->eps[ep].rank == step->rank) &&
            !switchboard->sides[ep].answered) {
            let_request_arrive(ep);
            doom(ep - 1);
            doom(ep);
        }
    }
    on(step->rank, do_unlisten, step);
}

static void step_dial(const step_t *step)
{
    ledger->eps[step->ep] =
            (ep_state_t){step->rank, step->peer, .created = true};
    ledger->eps[step->ep + 1] =
            (ep_state_t){step->peer, step->rank, .created = true};
    on(step->rank, do_dial, step);
}

static void step_request(const step_t *step)
{
    if (ledger->eps[step->ep].exists &&
        await_success(step->ep, RESOLVED, "CM-04", "the resolve callback") &&
        !switchboard->sides[step->ep].seen[CONNECTED]) {
        on_owner(do_request, step);
    }
}

static void step_accept(const step_t *step)
{
    if (await_success(step->ep, REQUESTED, "CM-04", "the request callback")) {
        on_owner(do_accept, step);
    }
}

static void step_reject(const step_t *step)
{
    if (await_success(step->ep, REQUESTED, "CM-04", "the request callback")) {
        stage->logs_allowed = true;
        on_owner(do_reject, step);
    }
}

static void step_notify(const step_t *step)
{
    if (await_connection(step->ep)) {
        on_owner(do_notify, step);
    }
}

static void step_disconnect(const step_t *step)
{
    if (await_connection(step->ep)) {
        on_owner(do_disconnect, step);
    }
}

static void step_drop(const step_t *step)
{
    doom(step->ep ^ 1);
    if (ledger->eps[step->ep].exists) {
        on_owner(do_drop, step);
    }
}

/* Waits for what an endpoint that still exists is owed. */
static void settle_side(int ep)
{
    const side_t *own   = &switchboard->sides[ep],
                 *other = &switchboard->sides[ep ^ 1];
    bool is_client = ep % 2 == 0, alone = ledger->eps[ep].doomed;

    if (is_client && own->called && !other->stranded &&
        (other->answered || alone)) {
        await_event(ep, CONNECTED, true, alone ? "CM-09" : "CM-06",
                    "the connect callback");
        require(alone || (own->status[CONNECTED] ==
                          (other->rejected ? UCS_ERR_REJECTED : UCS_OK)),
                other->rejected ? "CM-07" : "CM-06",
                "the connect callback got \"%s\"",
                ucs_status_string(own->status[CONNECTED]));
    } else if (!is_client && own->called) {
        await_connection(ep);
    }
    /* A client counts as connected only once it has notified the server. */
    if (own->seen[CONNECTED] && (own->status[CONNECTED] == UCS_OK) &&
        switchboard->sides[ep | 1].called && (other->hung_up || alone)) {
        await_event(ep, DISCONNECTED, true, alone ? "CM-12" : "CM-10",
                    "the disconnect callback");
    }
    require(!own->seen[DISCONNECTED] || other->hung_up || own->hung_up || alone,
            "CM-10",
            "the disconnect callback ran for endpoint %d, whose peer is "
            "connected",
            ep);
}

/* The last step: settles, closes everything, and looks for leaks. */
static void finish_managers(const step_t *step)
{
    step_t each = {0};

    for (int ep = 1; ep < MAX_EPS; ep += 2) {
        let_request_arrive(ep);
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        if (ledger->eps[each.ep].exists) {
            settle_side(each.ep);
        }
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        step_drop(&each);
    }
    on_all(do_close_manager, step);
}
