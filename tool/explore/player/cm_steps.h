/* The steps for a connection manager. They run in the controller. Each waits
 * for the callback that it depends on, and is left out if a failure of the peer
 * has kept that callback from coming.
 */

/* Returns true if the callback ran with UCS_OK. */
static bool await_event(int ep, event_t event, bool must_come, const char *rule,
                        const char *what)
{
    const side_t *side = &cm_shared->sides[ep];
    double deadline    = now() + (script->wait_timeout *
                               (must_come ? 1 : OPTIONAL_WAIT_SHARE));

    for (int rounds = 0; !side->seen[event] && !oracle->violated &&
                         ((now() < deadline) || (must_come && (rounds < 500)));
         ++rounds) {
        usleep(100);
        check_ranks_live();
    }
    check(side->seen[event] || !must_come,
          (violation_t){TIMED_OUT, rule, "callback-never-runs",
                        .callback = callback_names[event]},
          "gave up waiting for %s", what);
    return side->seen[event] && (side->status[event] == UCS_OK);
}

static violation_t callback_failed(int ep, event_t event, const char *rule)
{
    return (violation_t){FAILED,
                         rule,
                         "callback-wrong-status",
                         .has_status = true,
                         .status     = cm_shared->sides[ep].status[event],
                         .callback   = callback_names[event]};
}

static bool await_success(int ep, event_t event, const char *rule,
                          const char *what)
{
    bool healthy = !may_fail(ep);
    bool success = await_event(ep, event, healthy, rule, what);

    check(success || !healthy, callback_failed(ep, event, rule),
          "%s reported an error", what);
    return success;
}

static bool await_connection(int ep)
{
    return oracle->eps[ep].exists &&
           await_success(ep, CONNECTED, "CM-06",
                         (ep % 2) ? "the notify callback" :
                                    "the connect callback");
}

static void start_managers(const step_t *step)
{
    in_all_ranks(do_open_manager, step);
}

static void step_listen(const step_t *step)
{
    in_rank(step->rank, do_listen, step);
}

/* Waits for a request that is on its way. If it came during
 * uct_listener_destroy(), nobody could answer it, and that call might block. */
static void let_request_arrive(int server)
{
    if (cm_shared->sides[server - 1].called &&
        !cm_shared->sides[server].listener_gone) {
        await_event(server, REQUESTED,
                    !may_fail(server) && !may_fail(server - 1), "CM-04",
                    "the request callback");
    }
}

static void step_unlisten(const step_t *step)
{
    for (int ep = 1; ep < MAX_EPS; ep += 2) {
        if (oracle->eps[ep].created && (oracle->eps[ep].rank == step->rank) &&
            !cm_shared->sides[ep].answered) {
            let_request_arrive(ep);
            mark_peer_gone(ep - 1);
            mark_peer_gone(ep);
        }
    }
    in_rank(step->rank, do_unlisten, step);
}

static void step_dial(const step_t *step)
{
    oracle->eps[step->ep] =
            (ep_state_t){step->rank, step->peer, .created = true};
    oracle->eps[step->ep + 1] =
            (ep_state_t){step->peer, step->rank, .created = true};
    in_rank(step->rank, do_dial, step);
}

static void step_request(const step_t *step)
{
    if (oracle->eps[step->ep].exists &&
        await_success(step->ep, RESOLVED, "CM-04", "the resolve callback") &&
        !cm_shared->sides[step->ep].seen[CONNECTED]) {
        in_owner(do_request, step);
    }
}

static void step_accept(const step_t *step)
{
    if (await_success(step->ep, REQUESTED, "CM-04", "the request callback")) {
        in_owner(do_accept, step);
    }
}

static void step_reject(const step_t *step)
{
    if (await_success(step->ep, REQUESTED, "CM-04", "the request callback")) {
        shared->logs_allowed = true;
        in_owner(do_reject, step);
    }
}

static void step_notify(const step_t *step)
{
    if (await_connection(step->ep)) {
        in_owner(do_notify, step);
    }
}

static void step_disconnect(const step_t *step)
{
    if (await_connection(step->ep)) {
        in_owner(do_disconnect, step);
    }
}

static void step_drop(const step_t *step)
{
    mark_peer_gone(step->ep ^ 1);
    if (oracle->eps[step->ep].exists) {
        in_owner(do_drop, step);
    }
}

/* Waits for the callbacks that an existing endpoint must still get. */
static void settle_side(int ep)
{
    const side_t *own   = &cm_shared->sides[ep],
                 *other = &cm_shared->sides[ep ^ 1];
    bool is_client = ep % 2 == 0, peer_gone = oracle->eps[ep].peer_gone;

    if (is_client && own->called && !other->unanswerable &&
        (other->answered || peer_gone)) {
        await_event(ep, CONNECTED, true, peer_gone ? "CM-09" : "CM-06",
                    "the connect callback");
        check(peer_gone || (own->status[CONNECTED] ==
                            (other->rejected ? UCS_ERR_REJECTED : UCS_OK)),
              callback_failed(ep, CONNECTED,
                              other->rejected ? "CM-07" : "CM-06"),
              "the connect callback got \"%s\"",
              ucs_status_string(own->status[CONNECTED]));
    } else if (!is_client && own->called) {
        await_connection(ep);
    }
    /* A client counts as connected only once it has notified the server. */
    if (own->seen[CONNECTED] && (own->status[CONNECTED] == UCS_OK) &&
        cm_shared->sides[ep | 1].called && (other->disconnected || peer_gone)) {
        await_event(ep, DISCONNECTED, true, peer_gone ? "CM-12" : "CM-10",
                    "the disconnect callback");
    }
    require(!own->seen[DISCONNECTED] || other->disconnected ||
                    own->disconnected || peer_gone,
            "CM-10", "healthy-peer-disconnect",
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
        if (oracle->eps[each.ep].exists) {
            settle_side(each.ep);
        }
    }
    for (each.ep = 0; each.ep < MAX_EPS; ++each.ep) {
        step_drop(&each);
    }
    in_all_ranks(do_close_manager, step);
}
