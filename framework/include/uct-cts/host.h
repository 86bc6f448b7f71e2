/*
 * The CPU clock, the page size and the identity of the host, and globs. None of
 * it needs UCX.
 */
#ifndef UCT_CTS_HOST_H
#define UCT_CTS_HOST_H

#include <uct-cts/util.h>

CTS_EXPORT_BEGIN

/* The seconds of CPU time that the calling thread has used. */
double cts_cpu_time(void);
size_t cts_page_size(void);

/* The same for all containers on one running kernel. */
#define CTS_BOOT_ID_SIZE 40
void cts_boot_id(char id[CTS_BOOT_ID_SIZE]);

/* Whether one of the globs, separated by spaces or commas, matches. */
bool cts_matches(const char *globs, const char *text);

CTS_EXPORT_END
#endif
