/*
 * `doctor` runs exchanges through UCP as a job would, finds the layer at fault
 * where one fails, and says on one screen what the reader should do.
 */
#ifndef CTS_DOCTOR_H
#define CTS_DOCTOR_H

#include "doctor/choice.h"
#include "runner/host_pairs.h"
#include "runner/session.h"

/* Gives the exit status. */
int cts_doctor_run(cts_options_t *options);

typedef struct cts_doctor {
    const cts_inventory_t *inventory;
    cts_session_t session;
    json_t *defects;  /* The catalog */
    json_t *recorded; /* A set: the names of the session's results */
    json_t *warnings; /* What UCX logged in the exchanges */
    json_t *screen;   /* Its lines */
    json_t *told;     /* A set: the known defects that a failure has named */
    bool has_stopped; /* On a signal, or because a host is lost */
} cts_doctor_t;

/* Adds a line to the screen. */
#define cts_doctor_say(_doctor, ...) \
    json_array_append_new((_doctor)->screen, json_sprintf(__VA_ARGS__))

/* Adds a result to the session, unless that has one of the name. */
void cts_doctor_record(cts_doctor_t *doctor, cts_result_t *result);

/* A case that has run on a pair of hosts. */
typedef struct cts_reading {
    cts_result_t *result;
    cts_host_pair_t pair;
    const cts_memory_t *memory;
    char kind[CTS_NAME_MAX]; /* The case's parameter */
    json_t *choice;          /* NULL unless an exchange has connected */
} cts_reading_t;

typedef struct cts_readings {
    cts_reading_t *items;
    size_t count;
} cts_readings_t;

/* Some cases, on some resources and pairs of hosts. */
typedef struct cts_round {
    const char *transports; /* Globs for "tl/device"; NULL for UCP's own pick */
    const char *filters;    /* Globs, separated by spaces */
    cts_list_t settings;    /* As in cts_task_t */
    cts_host_pair_t *pairs; /* Ignored on one host */
    size_t pair_count;
    json_t *suspects; /* If not NULL, gets a sentence for each bad host or link
                       */
} cts_round_t;

/* Appends to the readings. */
void cts_round_run(cts_doctor_t *doctor, const cts_round_t *round,
                   cts_readings_t *readings);
void cts_readings_free(cts_readings_t *readings);

/* How far an exchange gets. */
typedef enum cts_reach {
    CTS_NO_ENDPOINT,
    CTS_NO_TRANSFERS,
    CTS_NO_ATOMICS,
    CTS_ALL_PASS
} cts_reach_t;

cts_reach_t cts_reach_of(const cts_result_t *exchange);

/* Runs each kind of exchange between the pair. The settings are as in
 * cts_task_t, separated by spaces. */
cts_reach_t cts_round_try(cts_doctor_t *doctor, cts_host_pair_t pair,
                          const char *settings);

/* For free(): each host with itself, a ring, and a sample of other pairs, all
 * in both directions. */
cts_host_pair_t *cts_doctor_pairs(unsigned hosts, uint64_t seed, size_t *count);

/* For free(): "on a", or "between a and b"; "" on one host. */
char *cts_doctor_place(const cts_doctor_t *doctor, cts_host_pair_t pair);

/* Each of these says its part of the screen. */
void cts_say_transports(cts_doctor_t *doctor, const cts_readings_t *exchanges);
void cts_say_fallbacks(cts_doctor_t *doctor, const cts_readings_t *exchanges);
void cts_say_layer(cts_doctor_t *doctor, cts_reading_t *failure);
void cts_say_defects(cts_doctor_t *doctor, const cts_readings_t *exchanges,
                     size_t room);

/* For free(): the KEY=VALUE of a remedy that begins "Set UCX_", or NULL. */
char *cts_defect_workaround(const json_t *defect);

#endif
