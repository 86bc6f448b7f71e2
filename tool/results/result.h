/*
 * The result of one case, as the runner makes it and the reports read it. It is
 * JSON only in files, and this module holds the conversion in each direction.
 */
#ifndef CTS_RESULT_H
#define CTS_RESULT_H

#include "model/registry.h"
#include "results/json.h"

/* The finding of a skip that only follows from another case's failure. */
#define CTS_NOT_RUN "not-run"

typedef struct cts_list {
    const char **items;
    size_t count;
} cts_list_t;

/* A text is never NULL: it is "" if the result has none. Assign to it a literal
 * or what cts_result_text() gives. docs/results.md describes the members. */
typedef struct cts_result {
    const char *name;
    const char *transport;
    const char *device;
    const char *area;
    cts_status_t status;
    double seconds;
    cts_list_t rules; /* Those that the case checks */

    const char *reason;
    const char *rule; /* The one that is broken */
    const char *finding;
    const char *facts; /* KEY=VALUE, separated by spaces */
    const char *where;
    const char *again; /* The command that reruns the case */
    const char *log;
    const char *after_others; /* How it failed in processes that had run other
                                 cases */
    cts_list_t defects;
    cts_list_t hosts;
    cts_list_t stack; /* Of the rank that crashed or hung */

    cts_status_t baseline;  /* CTS_STATUS_LAST if there is none */
    cts_status_t failed_as; /* Likewise */
    unsigned retries;
    bool flaky;
    bool interrupted;
    bool probe; /* The resource did not open, so the case itself never ran */

    json_t *extra;    /* An object with all other members of the JSON */
    cts_list_t owned; /* The texts that are freed with the result */
} cts_result_t;

bool cts_list_has(const cts_list_t *list, const char *text);

/* Takes the transport, device and area from the name. */
cts_result_t *cts_result_create(const char *name, cts_status_t status);
void cts_result_free(cts_result_t *result);

/* A printable text that lives as long as the result. */
const char *cts_result_text(cts_result_t *result, const char *format, ...)
        CTS_PRINTF(2, 3);

/* Adds a copy of the text to one of the result's lists, unless it is there. */
void cts_result_add(cts_result_t *result, cts_list_t *list, const char *text);

/* For free(): "tl/device". */
char *cts_result_resource(const cts_result_t *result);

/* Gives whether the result has a fact with this key, and its value. */
bool cts_result_fact(const cts_result_t *result, const char *key,
                     char value[CTS_WORD_MAX]);

json_t *cts_result_to_json(const cts_result_t *result);

/* Gives NULL if the value is not a result, and then sets `flaw` to the cause
 * unless that is NULL. */
cts_result_t *cts_result_from_json(const json_t *json, const char **flaw);

bool cts_status_is_red(cts_status_t status, bool strict);

#endif
