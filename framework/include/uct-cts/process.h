/*
 * What a case may ask of its process and its host, and how it shows that a
 * repeated step leaks nothing.
 */
#ifndef UCT_CTS_PROCESS_H
#define UCT_CTS_PROCESS_H

#include <string.h>
#include <uct-cts/core.h>
#include <uct-cts/host.h>
#include <uct-cts/namespace.h>

CTS_EXPORT_BEGIN

/* For the fields of a struct that its mask leaves out. A pointer of these bytes
 * faults, and a number is absurd. */
#define CTS_POISON 0xa5

bool cts_is_poison(const void *data, size_t size);

/* Checks that an array of characters holds a name, with its terminator. */
#define cts_check_name(_rule, _array) \
    cts_check(_rule, "bad-name", \
              ((_array)[0] != '\0') && \
                      (memchr(_array, '\0', sizeof(_array)) != NULL), \
              #_array " is empty or not terminated")

/* Raises the limit of open files so that this many more fit, or skips. */
void cts_need_descriptors(size_t count);

/* Runs the step in a few batches of `rounds`, the same number on all ranks.
 * The rule is broken if descriptors, threads, mappings or the heap grow with
 * each batch; pools and caches that fill once do not. */
void cts_check_steady(cts_t *t, const char *rule, unsigned rounds,
                      void (*step)(cts_t *t, void *arg), void *arg);

/* What the process holds. The framework compares it before and after each case.
 */
typedef struct cts_usage {
    size_t descriptors;
    size_t threads;
    size_t shared_mappings;
    size_t mappings;
    size_t heap_bytes;
    size_t mapped_bytes; /* Without the main heap and stack */
} cts_usage_t;

cts_usage_t cts_usage(void);

/* A size from /proc/self/status, such as "VmSize". */
size_t cts_status_bytes(const char *key);

/* The bytes of host memory that are free, within the limits of the container
 * and the process. */
size_t cts_memory_available(void);

/* The value of --time-scale, which valgrind and emulators need. */
double cts_time_scale(void);

/* Whether the calling thread is inside cts_progress(). */
bool cts_is_progressing(void);

/* Has the calling thread's waits also progress a worker that is no entity's.
 * The function gives its number of events. NULL removes it. */
typedef unsigned (*cts_progress_hook_t)(void *arg);
void cts_progress_hook(cts_progress_hook_t function, void *arg);

/* A race between two threads or ranks that must touch the same memory at the
 * same moment. Each calls cts_race_enter() with its index, which binds it to a
 * CPU of its own if there is one. The first adds to `clashes` whenever it sees
 * that the other has intervened, and asks cts_race_is_over() after each step.
 * If the time runs out with no clash at all, the case skips. */
typedef struct cts_race {
    size_t clashes;
    size_t steps;
    double start;
    double cpu_start;
} cts_race_t;

void cts_race_enter(unsigned index);
bool cts_race_is_over(cts_race_t *race);

#ifndef CTS_FRAMEWORK
#define cts_check_steady(...) CTS_AT(cts_check_steady(__VA_ARGS__))
#define cts_race_is_over(...) CTS_AT(cts_race_is_over(__VA_ARGS__))
#endif

CTS_EXPORT_END
#endif
