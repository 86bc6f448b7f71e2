#include "cli.h"

#include "explore/explore.h"
#include "runner/session.h"

#include <stdlib.h>
#include <string.h>

#define REPLAY_MAX (64 * CTS_KIB)

static cts_exploration_t exploration = {.duration = 60};
static const char *replay_path;

static void read_replay(cts_sequence_t *sequence)
{
    static char text[REPLAY_MAX + 2];
    FILE *file  = fopen(replay_path, "re");
    size_t size = (file == NULL) ? 0 : fread(text, 1, REPLAY_MAX + 1, file);
    const char *error;

    if ((file == NULL) || ferror(file)) {
        cts_die("cannot read %s: %m", replay_path);
    }
    fclose(file);
    if (size > REPLAY_MAX) {
        cts_die("%s is larger than the limit of %zu KiB", replay_path,
                REPLAY_MAX / CTS_KIB);
    }
    if (strlen(text) != size) {
        cts_die("%s holds a NUL byte; a sequence is UTF-8 text", replay_path);
    }
    error = cts_sequence_parse(text, sequence);
    if (error != NULL) {
        cts_die("%s:%s", replay_path, cts_printable(error, strlen(error)));
    }
}

/* The options move a sequence to another transport or device. A file alone
 * never selects a device that leaves this host. */
static void select_replay_resource(cts_sequence_t *sequence)
{
    if (cts_options.transports.count == 0) {
        *CTS_APPEND(cts_options.transports.items,
                    cts_options.transports.count) = sequence->transport;
    } else {
        CTS_COPY(sequence->transport, cts_options.transports.items[0]);
    }
    if (cts_options.devices.count > 0) {
        CTS_COPY(sequence->device, cts_options.devices.items[0]);
    }
}

static bool on_verdict(void *arg, cts_result_t *result)
{
    cts_session_t *session = arg;

    ++session->terminal.planned;
    cts_session_add(session, result);
    return !cts_options.fail_fast ||
           !cts_status_is_red(result->status, cts_options.strict);
}

static int explore(char **operands)
{
    static cts_sequence_t sequence;
    cts_session_t session = {.plan = &(cts_plan_t){0}};
    cts_inventory_t *inventory;

    if (replay_path != NULL) {
        read_replay(&sequence);
        select_replay_resource(&sequence);
        cts_sequence_apply_settings(&sequence, &cts_options);
    }
    session.inventory = exploration.inventory = inventory =
            cts_inventory_take(&cts_options);
    exploration.folder     = cts_options.output;
    exploration.on_verdict = on_verdict;
    exploration.arg        = &session;

    cts_session_open(&session);
    if (!((replay_path != NULL) ?
                  cts_explore_replay(&exploration, &sequence, replay_path) :
                  cts_explore(&exploration))) {
        session.stop = (cts_pool_interrupted() != 0) ?
                               "interrupted" :
                               "stopped at the first failure";
    }
    cts_session_finish(&session);
    cts_session_close(&session);
    cts_inventory_free(inventory);
    cts_pool_resend_signal();
    return cts_session_status(&session);
}

static const cts_option_t explore_options[] = {
        {"duration", "SECONDS", "how long to search (default: 60)",
         cts_set_real, &exploration.duration},
        {"sequences", "N", "also stop after so many on each resource",
         cts_set_count, &exploration.sequences},
        {"replay", "FILE", "play a saved sequence instead", cts_set_text,
         &replay_path},
        {"strict", NULL, "known defects count as failures", cts_set_flag,
         &cts_options.strict},
        {"fail-fast", NULL, "stop at the first red finding", cts_set_flag,
         &cts_options.fail_fast},
        {"output", "DIR",
         "write the results, replay files and reproducers there", cts_set_text,
         &cts_options.output, 'o'},
        {0}};

CTS_COMMAND(explore,
            .summary = "Search random valid sequences of calls for defects",
            .options = {cts_resource_options, cts_launcher_options,
                        cts_plugin_options, cts_job_options, cts_rank_options,
                        explore_options},
            .run     = explore);
