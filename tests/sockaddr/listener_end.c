/* Listeners that are destroyed while clients are on their way. */
#include <uct-cts/process.h>
#include <uct-cts/sockaddr.h>

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define GRACE_SECONDS 0.002

static CTS_PER_JOB _Atomic bool in_callback, destroying, destroyed;
static CTS_PER_JOB clockid_t main_clock;

static double main_cpu_time(void)
{
    struct timespec time;

    clock_gettime(main_clock, &time);
    return (double)time.tv_sec + ((double)time.tv_nsec * 1e-9);
}

static bool main_sleeps(void)
{
    FILE *file = fopen("/proc/self/stat", "re");
    char line[256];

    if ((file == NULL) || (fgets(line, sizeof(line), file) == NULL)) {
        cts_broken("cannot read /proc/self/stat: %m");
    }
    fclose(file);
    return strstr(line, ") S ") != NULL;
}

/* Stays in the listener's callback until the main thread is waiting inside
 * uct_listener_destroy(). Elapsed time does not show that, because the thread
 * may lack a CPU; it must have spun for a while, or be asleep. */
static void reject_slowly(cts_conn_t *conn, cts_conn_event_t event)
{
    double grace = GRACE_SECONDS * cts_time_scale();
    double end, cpu_end;

    in_callback = true;
    cts_await_idle("CM-14", "await-thread", "the main thread", destroying);
    end     = cts_now() + grace;
    cpu_end = main_cpu_time() + grace;
    cts_await_idle("CM-14", "await-destroy",
                   "uct_listener_destroy to wait or to return",
                   destroyed || (main_cpu_time() > cpu_end) ||
                           ((cts_now() > end) && main_sleeps()));
    cts_check("CM-14", "destroy-during-callback", !destroyed,
              "uct_listener_destroy returned while its callback was running");
    cts_check_ok("CM-07", cts_conn_reject(conn));
}

static void destroy_during_request(cts_t *t)
{
    cts_listener_t *listener =
            cts_serve(t, &(cts_listener_params_t){.hook = reject_slowly});
    cts_conn_t *conn;

    pthread_getcpuclockid(pthread_self(), &main_clock);
    conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-04", cts_conn_connect(conn));
        cts_check_status("CM-14", cts_conn_await(conn, CTS_CONN_CONNECTED),
                         UCS_ERR_REJECTED);
    } else {
        cts_await("CM-04", "await-conn-request", "a connection request",
                  in_callback);
        destroying = true;
        uct_listener_destroy(listener->handle);
        destroyed = true;
        cts_async_drain(cts_entity(t));
        listener->handle = NULL;
    }
}

CTS_CASE(destroy_during_request,
         .about = "Destroying a listener waits for its running callback.",
         .rules = "CM-14", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void destroy_before_request(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_RESOLVED, NULL);
    ucs_status_t status;

    if (cts_is(t, CTS_TARGET)) {
        cts_async_drain(cts_entity(t));
        cts_listener_close(listener);
    }
    cts_context("with the listener destroyed");
    cts_log_allow();
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        status = cts_conn_connect(conn);
        if (status == UCS_OK) {
            status = cts_conn_await(conn, CTS_CONN_CONNECTED);
        }
        cts_check("CM-19", "connected", status < 0, "the client was connected");
    }
    cts_barrier(t);
    cts_log_forbid();
}

CTS_CASE(destroy_before_request,
         .about = "A client that has resolved gets an error, and the server no "
                  "callback, once the listener is destroyed.",
         .rules = "CM-19", .resource_type = CTS_RESOURCE_CM,
         .setup = CTS_SETUP_IFACE);

static void destroy_after_answer(cts_t *t)
{
    cts_listener_t *listener = cts_serve(t, NULL);
    cts_conn_t *conn = cts_handshake(t, listener, CTS_STAGE_REQUESTED, NULL);
    bool accepts     = cts_param_is(t, "accepted");

    if (cts_is(t, CTS_TARGET)) {
        if (accepts) {
            cts_conn_accept(conn, cts_entity(t), NULL);
        } else {
            cts_check_ok("CM-07", cts_conn_reject(conn));
        }
        cts_listener_close(listener);
    }
    cts_barrier(t);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_status("CM-21", cts_conn_await(conn, CTS_CONN_CONNECTED),
                         accepts ? UCS_OK : UCS_ERR_REJECTED);
    }
    if (!accepts) {
        return;
    }

    /* The accepted connection must work to its end without the listener. */
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok("CM-21", uct_cm_client_ep_conn_notify(conn->ep));
    } else {
        cts_check_ok("CM-21", cts_conn_await(conn, CTS_CONN_CONNECTED));
    }
    cts_conn_disconnect(conn, cts_is(t, CTS_TARGET));
}

CTS_CASE(destroy_after_answer,
         .about = "An answer stands although its listener is destroyed right "
                  "after it.",
         .rules = "CM-21", .resource_type = CTS_RESOURCE_CM,
         .params = "accepted rejected", .setup = CTS_SETUP_IFACE);
