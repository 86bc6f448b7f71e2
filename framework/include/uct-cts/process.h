/*
 * What a case may ask of the process that it runs in, and how it shows that a
 * repeated step leaves nothing behind there.
 */
#ifndef UCT_CTS_PROCESS_H
#define UCT_CTS_PROCESS_H

/* For the fields of a struct that its mask leaves out. A pointer of these bytes
 * faults, and a number is absurd. */
#define CTS_POISON 0xa5

bool cts_is_poison(const void *data, size_t size);

/* Checks that an array of characters holds a name, with its terminator. */
#define cts_check_name(_rule, _array) \
    cts_check(_rule, \
              ((_array)[0] != '\0') && \
                      (memchr(_array, '\0', sizeof(_array)) != NULL), \
              #_array " is empty or not terminated")

/* Moves the process into a network of its own, which has only the loopback
 * device, up or down; or skips. Call it before anything is opened. */
void cts_isolate_network(bool loopback_up);

/* Raises the limit of open files so that this many more fit, or skips. */
void cts_need_descriptors(size_t count);

/* Runs the step in a few batches of `rounds`, the same number on all ranks.
 * The rule is broken if descriptors, threads, mappings or the heap grow with
 * each batch; pools and caches that fill once do not. */
void cts_check_steady(cts_t *t, const char *rule, unsigned rounds,
                      void (*step)(cts_t *t, void *arg), void *arg);

#ifndef CTS_FRAMEWORK
#define cts_check_steady(...) CTS_AT(cts_check_steady(__VA_ARGS__))
#endif

#endif
