/*
 * A sequence is a short program of valid UCT calls over a few ranks. This is
 * its form in memory and as the text of a replay file.
 */
#ifndef CTS_SEQUENCE_H
#define CTS_SEQUENCE_H

#include "runner/options.h"

#include <uct-cts/resource.h>

/* Format 2 adds settings. A sequence without any is still written as format 1.
 */
#define CTS_SEQUENCE_FORMAT       2
#define CTS_SEQUENCE_SETTINGS_MAX 4096 /* Bytes */
#define CTS_STEPS_MAX             64
#define CTS_SEQUENCE_RANKS        4
#define CTS_SEQUENCE_EPS          32
#define CTS_STEP_COUNT_MAX        600
#define CTS_STEP_LENGTH_MAX       (32 * CTS_MIB)

enum cts_step_fields {
    CTS_FIELD_EP    = 1 << 0,
    CTS_FIELD_RANK  = 1 << 1,
    CTS_FIELD_PEER  = 1 << 2,
    CTS_FIELD_OP    = 1 << 3, /* With a length */
    CTS_FIELD_COUNT = 1 << 4,
    CTS_FIELDS_NEW  = CTS_FIELD_EP | CTS_FIELD_RANK | CTS_FIELD_PEER,
    CTS_FIELDS_POST = CTS_FIELD_EP | CTS_FIELD_OP
};

/* Each kind of step, its word and its fields; those of ifaces come first. */
/* clang-format off */
#define CTS_STEP_KINDS(_kind) \
    _kind(CONNECT,      connect,      CTS_FIELDS_NEW) \
    _kind(PAIR,         pair,         CTS_FIELDS_NEW) \
    _kind(POST,         post,         CTS_FIELDS_POST) \
    _kind(BURST,        burst,        CTS_FIELDS_POST | CTS_FIELD_COUNT) \
    _kind(PENDING,      pending,      CTS_FIELDS_POST) \
    _kind(DECLINE,      decline,      CTS_FIELD_EP) \
    _kind(PURGE,        purge,        CTS_FIELD_EP) \
    _kind(PROGRESS,     progress,     CTS_FIELD_RANK | CTS_FIELD_COUNT) \
    _kind(KEEP,         keep,         CTS_FIELD_RANK) \
    _kind(RELEASE,      release,      CTS_FIELD_RANK) \
    _kind(FENCE,        fence,        CTS_FIELD_EP) \
    _kind(FENCE_IFACE,  fence_iface,  CTS_FIELD_RANK) \
    _kind(FLUSH_START,  flush_start,  CTS_FIELD_EP) \
    _kind(FLUSH,        flush,        CTS_FIELD_EP) \
    _kind(FLUSH_REMOTE, flush_remote, CTS_FIELD_EP) \
    _kind(FLUSH_IFACE,  flush_iface,  CTS_FIELD_RANK) \
    _kind(CANCEL,       cancel,       CTS_FIELD_EP) \
    _kind(DESTROY,      destroy,      CTS_FIELD_EP) \
    _kind(CLOSE,        close,        CTS_FIELD_RANK) \
    _kind(OPEN,         open,         CTS_FIELD_RANK) \
    _kind(EXIT,         exit,         CTS_FIELD_RANK) \
    _kind(LISTEN,       listen,       CTS_FIELD_RANK) \
    _kind(UNLISTEN,     unlisten,     CTS_FIELD_RANK) \
    _kind(DIAL,         dial,         CTS_FIELDS_NEW) \
    _kind(REQUEST,      request,      CTS_FIELD_EP) \
    _kind(ACCEPT,       accept,       CTS_FIELD_EP) \
    _kind(REJECT,       reject,       CTS_FIELD_EP) \
    _kind(NOTIFY,       notify,       CTS_FIELD_EP) \
    _kind(DISCONNECT,   disconnect,   CTS_FIELD_EP) \
    _kind(DROP,         drop,         CTS_FIELD_EP)
/* clang-format on */

#define CTS_STEP_ENUMERATOR(_name, _word, _fields) CTS_STEP_##_name,
typedef enum cts_step_kind {
    CTS_STEP_KINDS(CTS_STEP_ENUMERATOR) CTS_STEP_LAST
} cts_step_kind_t;

/* The fields that its kind does not have are zero. */
typedef struct cts_step {
    cts_step_kind_t kind;
    unsigned ep;
    unsigned rank;
    unsigned peer;
    cts_op_t op;
    unsigned count;
    size_t length;
} cts_step_t;

typedef struct cts_sequence {
    char transport[CTS_NAME_MAX];
    char device[CTS_NAME_MAX];
    char variant[CTS_NAME_MAX];

    /* Lines of "config KEY=VALUE" and "variable UCX_NAME=VALUE". */
    char settings[CTS_SEQUENCE_SETTINGS_MAX];
    unsigned ranks;
    unsigned count;
    cts_step_t steps[CTS_STEPS_MAX];
} cts_sequence_t;

const char *cts_step_word(cts_step_kind_t kind);
unsigned cts_step_fields(cts_step_kind_t kind);
void cts_step_print(FILE *out, const cts_step_t *step);

void cts_sequence_remove(cts_sequence_t *sequence, unsigned first,
                         unsigned count);
cts_resource_type_t cts_sequence_resource_type(const cts_sequence_t *sequence);

/* False if there is no room. `word` is "config" or "variable". */
bool cts_sequence_add_setting(cts_sequence_t *sequence, const char *word,
                              const char *assignment);

/* Replaces its settings by those of this run. */
void cts_sequence_keep_settings(cts_sequence_t *sequence,
                                const cts_options_t *options);

/* Gives this run its settings, except those that the user has made. Call it
 * before the inventory is taken. */
void cts_sequence_apply_settings(const cts_sequence_t *sequence,
                                 cts_options_t *options);

/* For free(): the words of its steps, joined by '+', with the operation in
 * place of "post". */
char *cts_sequence_shape(const cts_sequence_t *sequence);

/* For free(). */
char *cts_sequence_format(const cts_sequence_t *sequence);

/* NULL, or for free() what is wrong, starting with the number of the line. */
char *cts_sequence_parse(const char *text, cts_sequence_t *sequence);

#endif
