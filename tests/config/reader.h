/* The three readers of configuration, behind one call. */
#ifndef CTS_TESTS_READER_H
#define CTS_TESTS_READER_H

#include <uct-cts/config.h>

/* Ample, because a list that does not fit overruns the buffer. */
#define VALUE_MAX 4096

typedef struct reader {
    cts_t *t;
    const char *name; /* "md", "iface" or "cm" */
    cts_config_key_t *keys;
    size_t key_count;
} reader_t;

void *reader_read(const reader_t *reader, const char *prefix, const char *file);

/* Names the key in the context, and gets its value. */
void reader_get(const reader_t *reader, void *config,
                const cts_config_key_t *key, char value[VALUE_MAX]);

/* Another value that UCX prints as it was written, or NULL if none is known.
 * The two choices differ too, where the type has room for that. */
const char *other_value(const char *value, unsigned choice);

void for_each_reader(cts_t *t, void (*check)(const reader_t *reader));

/* A case for a transport's two readers, and one for a connection manager's. */
#define READER_CASE(_name, _check, ...) \
    static void _name(cts_t *t) \
    { \
        for_each_reader(t, _check); \
    } \
    static void cm_##_name(cts_t *t) \
    { \
        for_each_reader(t, _check); \
    } \
    CTS_CASE(_name, .setup = CTS_SETUP_MD, .ranks = 1, __VA_ARGS__); \
    CTS_CASE(cm_##_name, .setup = CTS_SETUP_MD, .ranks = 1, \
             .resource_type = CTS_RESOURCE_CM, __VA_ARGS__)

#endif
