/*
 * Small tools that cases and the framework share: allocation that cannot fail,
 * the clock, and seeded random numbers.
 */
#ifndef UCT_CTS_UTIL_H
#define UCT_CTS_UTIL_H

#define CTS_PRINTF(_fmt, _first) __attribute__((format(printf, _fmt, _first)))
#define CTS_COUNT(_array)        (sizeof(_array) / sizeof((_array)[0]))
#define CTS_MIN(_a, _b)          (((_a) < (_b)) ? (_a) : (_b))
#define CTS_MAX(_a, _b)          (((_a) > (_b)) ? (_a) : (_b))
#define CTS_BIT(_index)          (UINT64_C(1) << (_index))
#define CTS_KIB                  ((size_t)1024)
#define CTS_MIB                  (1024 * CTS_KIB)

/* Adds a zeroed element to a heap array, and gives its address. */
#define CTS_APPEND(_array, _count) \
    ((_array) = cts_grow((_array), (_count), sizeof(__typeof__(*(_array)))), \
     &(_array)[(_count)++])

/* Zeroed memory for free(). */
void *cts_alloc(size_t size) __attribute__((returns_nonnull));
void *cts_grow(void *array, size_t count, size_t element_size)
        __attribute__((returns_nonnull));

/* A new string for free(). */
char *cts_format(const char *format, ...) CTS_PRINTF(1, 2)
        __attribute__((returns_nonnull));

/* Whether one of the globs, separated by spaces or commas, matches. */
bool cts_matches(const char *globs, const char *text);

/* Monotonic seconds. */
double cts_now(void);

/* The seconds of CPU time that the calling thread has used. */
double cts_cpu_time(void);
size_t cts_page_size(void);

/* The same for all containers on one running kernel. */
#define CTS_BOOT_ID_SIZE 40
void cts_boot_id(char id[CTS_BOOT_ID_SIZE]);

/* Derives an unrelated seed from a seed and a number. */
uint64_t cts_mix(uint64_t seed, uint64_t number);

/* Steps a generator whose whole state is *state; any seed starts one. */
uint64_t cts_random(uint64_t *state);

/* Both bounds are included. */
uint64_t cts_random_in(uint64_t *state, uint64_t low, uint64_t high);

#endif
