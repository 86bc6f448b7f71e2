#include "rank/rank.h"

#include <dirent.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

static cts_usage_t before;
static size_t segments_before;

static size_t count_entries(const char *path)
{
    DIR *folder  = opendir(path);
    size_t count = 0;

    if (folder == NULL) {
        cts_broken("cannot read %s: %m", path);
    }
    for (struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count;
}

/* Gives the number of System V and POSIX segments of the kinds that UCX makes.
 */
static size_t count_mappings(cts_usage_t *usage)
{
    FILE *maps  = fopen("/proc/self/maps", "re");
    char *line  = NULL;
    size_t room = 0, segments = 0;

    if (maps == NULL) {
        cts_broken("cannot read /proc/self/maps: %m");
    }
    while (getline(&line, &room, maps) > 0) {
        char *dash;
        uintmax_t start = strtoumax(line, &dash, 16);
        bool is_shared  = strncmp(strchrnul(line, ' ') + 4, "s", 1) == 0;

#ifdef __SANITIZE_ADDRESS__
        /* Its allocator holds freed memory back, and keeps mapping more. */
        if (!is_shared) {
            continue;
        }
#endif
        if ((strstr(line, "[heap]") == NULL) &&
            (strstr(line, "[stack]") == NULL)) {
            usage->mapped_bytes += strtoumax(dash + 1, NULL, 16) - start;
        }
        ++usage->mappings;
        usage->shared_mappings += is_shared;
        segments += (strstr(line, " /SYSV") != NULL) ||
                    (strstr(line, "/ucx_shm_") != NULL) ||
                    (strstr(line, " /dev/shm/#") != NULL);
    }
    free(line);
    fclose(maps);
    return segments;
}

static size_t heap_bytes(void)
{
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif

    return (size_t)heap.uordblks + (size_t)heap.hblkhd;
}

static cts_usage_t measure(size_t *segments)
{
    cts_usage_t usage = {.descriptors = count_entries("/proc/self/fd"),
                         .threads     = count_entries("/proc/self/task")};

    *segments        = count_mappings(&usage);
    usage.heap_bytes = heap_bytes();
    return usage;
}

cts_usage_t cts_usage(void)
{
    return measure(&(size_t){0});
}

size_t cts_status_bytes(const char *key)
{
    FILE *status = fopen("/proc/self/status", "re");
    size_t kib = 0, length = strlen(key);
    char line[256];

    if (status == NULL) {
        cts_broken("cannot read /proc/self/status: %m");
    }
    while (fgets(line, sizeof(line), status) != NULL) {
        if ((strncmp(line, key, length) == 0) && (line[length] == ':')) {
            kib = strtoul(line + length + 1, NULL, 10);
        }
    }
    fclose(status);
    return kib * CTS_KIB;
}

static void expect_no_more(const char *what, size_t then, size_t now)
{
    cts_expect("IFACE-03", "leak", now <= then,
               "leaked %s: %zu before the case, %zu after all was closed",
               cts_fact("leaked", "%s", what), then, now);
}

void cts_leak_check_begin(void)
{
    before = measure(&segments_before);
}

void cts_leak_check_end(bool gpu_in_use)
{
    double deadline = cts_now() + cts_time_scale();
    size_t segments;
    cts_usage_t after;

    /* The kernel lists a thread for a moment after it has been joined. */
    CTS_WAIT_UNTIL(((after = measure(&segments)).threads <= before.threads) ||
                           gpu_in_use || (cts_now() > deadline),
                   .endless = true);
    if (gpu_in_use) {
        expect_no_more("shared segments", segments_before, segments);
        return;
    }
    expect_no_more("file descriptors", before.descriptors, after.descriptors);
    expect_no_more("threads", before.threads, after.threads);
    expect_no_more("shared mappings", before.shared_mappings,
                   after.shared_mappings);
}
