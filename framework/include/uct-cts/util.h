/*
 * Small tools for cases: allocation that cannot fail, the clock, and seeded
 * random numbers.
 */
#ifndef UCT_CTS_UTIL_H
#define UCT_CTS_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The library exports what a header declares between these, and nothing else.
 */
#define CTS_EXPORT_BEGIN _Pragma("GCC visibility push(default)")
#define CTS_EXPORT_END   _Pragma("GCC visibility pop")

CTS_EXPORT_BEGIN

#define CTS_PRINTF(_fmt, _first) __attribute__((format(printf, _fmt, _first)))
#define CTS_COUNT(_array)        (sizeof(_array) / sizeof((_array)[0]))
#define CTS_BIT(_index)          (UINT64_C(1) << (_index))
#define CTS_KIB                  ((size_t)1024)
#define CTS_MIB                  (1024 * CTS_KIB)

/* Each evaluates its arguments once, and is a constant if they are. */
#define CTS_MIN(_a, _b) CTS_PICK(_a, _b, true)
#define CTS_MAX(_a, _b) CTS_PICK(_a, _b, false)

/* Adds a zeroed element to a heap array, and gives its address. */
#define CTS_APPEND(_array, _count) \
    ({ \
        __auto_type cts_array_ = &(_array); \
        __auto_type cts_count_ = &(_count); \
        *cts_array_            = cts_grow(*cts_array_, *cts_count_, \
                                          sizeof(__typeof__(**cts_array_))); \
        &(*cts_array_)[(*cts_count_)++]; \
    })

/* Zeroed memory, and a new string. Release both with free(). */
void *cts_alloc(size_t size) __attribute__((returns_nonnull));
char *cts_format(const char *format, ...) CTS_PRINTF(1, 2)
        __attribute__((returns_nonnull));

/* Monotonic seconds. */
double cts_now(void);

/* Derives an unrelated seed from a seed and a number. */
uint64_t cts_mix(uint64_t seed, uint64_t number);

/* Steps a generator whose whole state is *state; any seed starts one. The
 * second form includes both bounds. */
uint64_t cts_random(uint64_t *state);
uint64_t cts_random_in(uint64_t *state, uint64_t low, uint64_t high);

/* The rest implements the macros above. CTS_PICK uses functions, because a
 * statement expression may not stand in a constant. */
void *cts_grow(void *array, size_t count, size_t element_size)
        __attribute__((returns_nonnull));

#define CTS_PICK_FUNCTION(_name, _type) \
    static inline _type cts_pick_##_name(_type a, _type b, bool least) \
    { \
        return ((a < b) == least) ? a : b; \
    }
CTS_PICK_FUNCTION(signed, intmax_t)
CTS_PICK_FUNCTION(unsigned, uintmax_t)
CTS_PICK_FUNCTION(real, long double)
CTS_PICK_FUNCTION(address, const void *)

/* clang-format off */
#define CTS_PICK(_a, _b, _least) \
    __builtin_choose_expr(__builtin_constant_p((_a) < (_b)), \
        (((_a) < (_b)) == (_least)) ? (_a) : (_b), \
        (__typeof__((_least) ? (_a) : (_b)))_Generic((_least) ? (_a) : (_b), \
            int: cts_pick_signed, long: cts_pick_signed, long long: cts_pick_signed, \
            unsigned: cts_pick_unsigned, unsigned long: cts_pick_unsigned, \
            unsigned long long: cts_pick_unsigned, float: cts_pick_real, double: cts_pick_real, \
            long double: cts_pick_real, default: cts_pick_address)(_a, _b, _least))
/* clang-format on */

/* Cases on a GPU share processes. A variable that is `static CTS_PER_JOB` has
 * its first value again at the start of each. */
#define CTS_PER_JOB __attribute__((section("cts_per_job")))
void cts_register_per_job(char *start, const char *end);

CTS_EXPORT_END
#endif
