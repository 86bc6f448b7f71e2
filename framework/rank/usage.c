#include "rank/rank.h"

#include <dirent.h>
#include <inttypes.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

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

static void count_mappings(cts_usage_t *usage)
{
    FILE *maps  = fopen("/proc/self/maps", "re");
    char *line  = NULL;
    size_t room = 0;

    if (maps == NULL) {
        cts_broken("cannot read /proc/self/maps: %m");
    }
    while (getline(&line, &room, maps) > 0) {
        char *dash;
        uintmax_t start = strtoumax(line, &dash, 16);

        if ((strstr(line, "[heap]") == NULL) &&
            (strstr(line, "[stack]") == NULL)) {
            usage->mapped_bytes += strtoumax(dash + 1, NULL, 16) - start;
        }
        ++usage->mappings;
        usage->shared_mappings +=
                strncmp(strchrnul(line, ' ') + 4, "s", 1) == 0;
    }
    free(line);
    fclose(maps);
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

cts_usage_t cts_usage(void)
{
    cts_usage_t usage = {.descriptors = count_entries("/proc/self/fd"),
                         .threads     = count_entries("/proc/self/task")};

    count_mappings(&usage);
    usage.heap_bytes = heap_bytes();
    return usage;
}

static void expect_no_more(const char *what, size_t before, size_t after)
{
    cts_expect("IFACE-03", after <= before,
               "leaked %s: %zu before the case, %zu after all was closed", what,
               before, after);
}

void cts_usage_check(const cts_usage_t *before)
{
    double deadline   = cts_now() + cts_time_scale();
    cts_usage_t after = cts_usage();

    /* The kernel lists a thread for a moment after it has been joined. */
    CTS_WAIT_UNTIL((after.threads <= before->threads) ||
                           (cts_now() > deadline) ||
                           ((after = cts_usage()).threads <= before->threads),
                   .endless = true);
    expect_no_more("file descriptors", before->descriptors, after.descriptors);
    expect_no_more("threads", before->threads, after.threads);
    expect_no_more("shared mappings", before->shared_mappings,
                   after.shared_mappings);
}
