/*
 * The steps of the scenario that ifaces and connection managers share.
 */
#include "traffic/scenario.h"

#include "entity/memory/memory.h"

#include <stdlib.h>
#include <sys/shm.h>
#include <time.h>
#include <uct-cts/process.h>
#include <unistd.h>

const char *cts_scenario_step_name(cts_scenario_step_t step)
{
    static const char *const names[] = {"open",    "allocate", "connect",
                                        "traffic", "recover",  "close"};

    return names[step];
}

static unsigned relieve_when_due(void *arg)
{
    cts_play_t *play = arg;

    if ((play->relief_time != 0) && (cts_now() > play->relief_time)) {
        play->relief_time = 0;
        cts_relieve();
    }
    return 0;
}

void cts_play_step(cts_play_t *play, cts_scenario_step_t step)
{
    const cts_scenario_t *scenario = play->scenario;

    /* Nobody progresses while its peer closes, or it would see that fail. */
    cts_barrier(play->t);
    if (step == CTS_SCENARIO_CLOSE) {
        cts_regions_close(play->entity);
        cts_barrier_idle(play->t);
    } else if (play->recovers) {
        return;
    }
    cts_context_clear();
    cts_lasting_fact("step", cts_scenario_step_name(step));
    if (scenario->on_step != NULL) {
        scenario->on_step(play->t, step, play->entity);
    }
    if ((step >= CTS_SCENARIO_CONNECT) && (scenario->patience != 0)) {
        play->relief_time = cts_now() + (scenario->patience * cts_time_scale());
    }
}

bool cts_play_agree(cts_play_t *play, bool condition)
{
    bool other;

    cts_oob_send(play->t, cts_peer(play->t), &condition, sizeof(condition));
    cts_oob_recv(play->t, cts_peer(play->t), &other, sizeof(other));
    return condition && other;
}

bool cts_play_check(const cts_play_t *play, const char *call,
                    ucs_status_t status)
{
    if (UCS_STATUS_IS_ERR(status) && !play->may_fail) {
        cts_compare_status(NULL, call, status, UCS_OK);
    }
    return !UCS_STATUS_IS_ERR(status);
}

static bool open_entity(cts_play_t *play)
{
    const cts_scenario_t *scenario = play->scenario;
    const cts_resource_t *resource = (scenario->resource != NULL) ?
                                             scenario->resource :
                                             cts_resource(play->t);
    ucs_status_t status            = UCS_OK;
    cts_entity_params_t params     = {
                .config      = scenario->config,
                .open_status = scenario->may_refuse ? &status : NULL};

    if (scenario->lists_resources) {
        free(cts_resources_like(resource, &(size_t){0}));
    }
    play->entity = cts_entity_open(resource, &params);
    if (!cts_play_agree(play, status == UCS_OK)) {
        return false;
    }
    /* A domain may have reported less while the trouble lasted. */
    if ((scenario->relieve != NULL) && (play->entity->md != NULL)) {
        cts_check_retried("MD-01", uct_md_query(play->entity->md,
                                                &play->entity->md_attr));
    }
    return true;
}

/* An endpoint that connects to an iface needs only its own side's word. */
static bool is_reachable(cts_play_t *play)
{
    cts_t *t = play->t;
    cts_address_t address;
    bool reaches = true;

    cts_address_get(play->entity, NULL, &address);
    cts_oob_send(t, cts_peer(t), &address, sizeof(address));
    cts_oob_recv(t, cts_peer(t), &address, sizeof(address));
    if (play->scenario->may_be_unreachable) {
        reaches = (!play->sends && (t->instance.mode == CTS_TO_IFACE)) ||
                  cts_is_reachable(play->entity, &address);
    } else {
        cts_check(NULL, "unreachable", cts_may_reach(play->entity, &address),
                  "uct_iface_is_reachable calls the peer unreachable");
    }
    return cts_play_agree(play, reaches);
}

static void play_rounds(cts_play_t *play)
{
    const cts_scenario_t *scenario = play->scenario;
    void (*round)(cts_play_t *) =
            (play->entity->cm != NULL) ? cts_sockaddr_round : cts_iface_round;

    play->may_fail                = scenario->relieve != NULL;
    play->entity->errors.expected = play->may_fail;
    round(play);
    if (scenario->relieve != NULL) {
        cts_relieve();
        cts_play_step(play, CTS_SCENARIO_RECOVER);
        play->recovers = true;
        play->may_fail = false;
        round(play);
    }
}

/* A segment that is not marked for removal would outlive the process. */
static void check_no_segment_left(void)
{
    struct shm_info info;
    struct shmid_ds segment;
    int last     = shmctl(0, SHM_INFO, (struct shmid_ds *)&info);
    time_t since = time(NULL) - 600;

    for (int index = 0; index <= last; ++index) {
        if ((shmctl(index, SHM_STAT, &segment) >= 0) &&
            (segment.shm_cpid == getpid()) && (segment.shm_ctime >= since) &&
            !(segment.shm_perm.mode & SHM_DEST)) {
            cts_fail(NULL, "leak", "leaked %s: one of %zu bytes is left",
                     cts_fact("leaked", "System V segments"),
                     segment.shm_segsz);
        }
    }
}

cts_outcome_t cts_scenario_run(cts_t *t, const cts_scenario_t *scenario)
{
    cts_play_t play       = {.t        = t,
                             .scenario = scenario,
                             .sends    = cts_is(t, CTS_INITIATOR),
                             .receives = cts_is(t, CTS_TARGET)};
    cts_outcome_t outcome = CTS_WORKED;

    cts_relieve_with(scenario->relieve);
    cts_progress_hook(relieve_when_due, &play);
    cts_log_allow();
    cts_play_step(&play, CTS_SCENARIO_OPEN);
    if (!open_entity(&play)) {
        outcome = CTS_REFUSED;
    } else if ((play.entity->iface != NULL) && !is_reachable(&play)) {
        outcome = CTS_UNREACHABLE;
    } else {
        play_rounds(&play);
    }
    cts_progress_hook(NULL, NULL);
    cts_relieve_with(NULL);

    /* UCX may complain of the host. But a warning at the end tells of a leak.
     */
    cts_play_step(&play, CTS_SCENARIO_CLOSE);
    cts_log_forbid();
    cts_entity_close(play.entity);
    check_no_segment_left();
    return outcome;
}
