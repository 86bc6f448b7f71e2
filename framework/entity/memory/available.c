#include "entity/memory/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/process.h>

/* The first number after the prefix in a line of the file, or SIZE_MAX. */
static size_t read_number(const char *path, const char *prefix)
{
    FILE *file    = fopen(path, "r");
    size_t number = SIZE_MAX, skip = strlen(prefix);
    char line[256], *end;

    while ((file != NULL) && (number == SIZE_MAX) &&
           (fgets(line, sizeof(line), file) != NULL)) {
        if (strncmp(line, prefix, skip) == 0) {
            size_t found = strtoull(line + skip, &end, 10);

            number = (end != line + skip) ? found : SIZE_MAX;
        }
    }
    if (file != NULL) {
        fclose(file);
    }
    return number;
}

size_t cts_memory_available(void)
{
    size_t host_kib  = read_number("/proc/meminfo", "MemAvailable:");
    size_t container = read_number("/sys/fs/cgroup/memory.max", "");

    return CTS_MIN((host_kib == SIZE_MAX) ? 0 : host_kib * CTS_KIB, container);
}
