#include "runner/limits.h"

#include "util/room.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* The full tier needs this many times the bytes. */
#define FULL_TIER_FACTOR 24

typedef struct limit {
    const char *id;
    size_t (*measure)(void);
    size_t ample;   /* For each case of the quick tier */
    size_t per_job; /* What a usual one takes of it; 0 if jobs do not share it
                     */
    bool in_bytes;
    const char *subject; /* The value follows */
    const char *remedy;
    const char *symptoms; /* Words of a finding or a log, separated by "|" */
} limit_t;

static size_t soft_limit(int resource)
{
    struct rlimit limit;

    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

static size_t address_space(void)
{
    return soft_limit(RLIMIT_AS);
}

static size_t data_size(void)
{
    return soft_limit(RLIMIT_DATA);
}

static size_t user_processes(void)
{
    return soft_limit(RLIMIT_NPROC);
}

/* The spawner raises the soft limit to this. */
static size_t open_files(void)
{
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_max;
}

static size_t sysv_segment(void)
{
    return cts_read_number("/proc/sys/kernel/shmmax", "");
}

static size_t sysv_total(void)
{
    size_t pages = cts_read_number("/proc/sys/kernel/shmall", "");

    return CTS_MIN(pages, SIZE_MAX / cts_page_size()) * cts_page_size();
}

static size_t sysv_segments(void)
{
    return cts_read_number("/proc/sys/kernel/shmmni", "");
}

#define NO_MEMORY \
    "annot allocate|ut of memory|NO_MEMORY|ailed to allocate|" \
    "pthread_create|start a thread"
#define NO_PROCESS "pthread_create|start a thread|fork:|cannot fork"

static const limit_t limits[] = {
        {"shm", cts_shm_room, 512 * CTS_MIB, 24 * CTS_MIB, true,
         "/dev/shm has room for only",
         "enlarge it, as `docker run --shm-size=1g` does",
         "/dev/shm|md posix|posix cannot allocate"},
        {"shmmax", sysv_segment, 512 * CTS_MIB, 0, true,
         "kernel.shmmax is only", "raise it with sysctl",
         "shmget|sysv cannot allocate"},
        {"shmall", sysv_total, 512 * CTS_MIB, 24 * CTS_MIB, true,
         "kernel.shmall allows only", "raise it with sysctl",
         "shmget|sysv cannot allocate"},
        {"shmmni", sysv_segments, 1024, 16, false, "kernel.shmmni is only",
         "raise it with sysctl", "shmget|sysv cannot allocate"},
        {"open_files", open_files, 1024, 32, false,
         "the limit on open files is only", "raise `ulimit -n`",
         "Too many open file"},
        {"user_processes", user_processes, 1024, 16, false,
         "the limit on the user's processes and threads is only",
         "raise `ulimit -u`", NO_PROCESS},
        {"cgroup_processes", cts_process_room, 512, 16, false,
         "the cgroup's room for processes and threads is only",
         "raise pids.max, as `docker run --pids-limit` does", NO_PROCESS},
        {"address_space", address_space, 4096 * CTS_MIB, 0, true,
         "the address space is limited to", "raise `ulimit -v`", NO_MEMORY},
        {"data_size", data_size, 1024 * CTS_MIB, 0, true,
         "private memory is limited to", "raise `ulimit -d`", NO_MEMORY},
        {"memory", cts_memory_room, 1536 * CTS_MIB, 256 * CTS_MIB, true,
         "the free memory is only", "give the job or the container more",
         "host is out of memory|died of signal 9"}};

static char *describe(const limit_t *limit, size_t value)
{
    bool is_small = value < 4 * CTS_MIB;

    if (!limit->in_bytes) {
        return cts_format("%s %zu; %s", limit->subject, value, limit->remedy);
    }
    return cts_format("%s %zu %s; %s", limit->subject,
                      value / (is_small ? CTS_KIB : CTS_MIB),
                      is_small ? "KiB" : "MiB", limit->remedy);
}

void cts_limits_measure(cts_inventory_t *inventory)
{
    inventory->most_jobs = SIZE_MAX;
    for (const limit_t *l = limits; l < limits + CTS_COUNT(limits); ++l) {
        bool grows   = l->in_bytes && inventory->options->full_tier;
        size_t value = l->measure();

        if (l->per_job != 0) {
            inventory->most_jobs = CTS_MIN(inventory->most_jobs,
                                           CTS_MAX(value / l->per_job, 1));
        }
        if (value < l->ample * (grows ? FULL_TIER_FACTOR : 1)) {
            char *text = describe(l, value);

            cts_json_set_text(inventory->problems, l->id, "%s", text);
            if (value < l->ample) {
                cts_notice(inventory->notices, "%s", text);
            }
            free(text);
        }
    }
}

static bool shows(const cts_job_t *job, const char *symptoms)
{
    bool found = false;

    for (const char *at = symptoms; (*at != '\0') && !found;) {
        size_t length = strcspn(at, "|");

        found = (job->log_length > 0) &&
                (memmem(job->log, job->log_length, at, length) != NULL);
        for (size_t i = 0; i < job->finding_count; ++i) {
            const char *message = job->findings[i].message;

            found |= memmem(message, strlen(message), at, length) != NULL;
        }
        at += length + (at[length] == '|');
    }
    return found;
}

static bool found_shm_full(const cts_job_t *job)
{
    for (size_t i = 0; i < job->finding_count; ++i) {
        if (job->findings[i].shm_was_full) {
            return true;
        }
    }
    return false;
}

/* The id of the problem that explains the failure, or NULL. */
static const char *find_problem(const json_t *problems, const cts_job_t *job)
{
    if ((json_object_get(problems, CTS_HOST_SETTING) != NULL) &&
        shows(job, "Invalid value for")) {
        return CTS_HOST_SETTING;
    }
    /* UCX may crash on a full /dev/shm before it has logged anything. */
    if ((json_object_get(problems, "shm") != NULL) && found_shm_full(job)) {
        return "shm";
    }
    for (const limit_t *l = limits; l < limits + CTS_COUNT(limits); ++l) {
        if ((json_object_get(problems, l->id) != NULL) &&
            shows(job, l->symptoms)) {
            return l->id;
        }
    }
    return NULL;
}

static const json_t *problems_of(const cts_inventory_t *inventory,
                                 unsigned host)
{
    return (host == 0) ?
                   inventory->problems :
                   json_object_get(inventory->cluster->hosts[host].manifest,
                                   "host_problems");
}

static const char *finding_for(const char *problem)
{
    return (strcmp(problem, CTS_HOST_SETTING) == 0) ? CTS_HOST_SETTING :
                                                      CTS_HOST_LIMIT;
}

void cts_limits_blame_probe(const cts_inventory_t *inventory, cts_job_t *job)
{
    const char *id         = find_problem(inventory->problems, job);
    cts_finding_t *finding = &job->findings[0];
    char *message;

    if ((id == NULL) || (strcmp(finding->id, CTS_HOST_SETTING) == 0)) {
        return;
    }
    message = cts_format("%s (%s)", cts_json_get_text(inventory->problems, id),
                         finding->message);
    job->finding_count = 1;
    finding->status    = CTS_BROKEN;
    CTS_COPY(finding->id, finding_for(id));
    CTS_COPY(finding->message, message);
    free(message);
}

void cts_limits_blame(const cts_inventory_t *inventory, const cts_job_t *job,
                      cts_result_t *result)
{
    for (unsigned p = 0; p < job->process_count; ++p) {
        unsigned host          = job->processes[p].host;
        const json_t *problems = problems_of(inventory, host);
        const char *id         = find_problem(problems, job);

        if (id == NULL) {
            continue;
        }
        result->status  = CTS_BROKEN;
        result->rule    = "";
        result->finding = finding_for(id);
        result->reason  = cts_result_text(
                 result, "%s%s%s (%s)",
                (inventory->cluster != NULL) ?
                         inventory->cluster->hosts[host].name :
                         "",
                (inventory->cluster != NULL) ? ": " : "",
                 cts_json_get_text(problems, id), result->reason);
        return;
    }
}
