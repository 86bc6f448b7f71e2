/*
 * Tag offload on top of active messages. tag.c sends and dispatches,
 * tag_match.c keeps the posted receives, and tag_pull.c fetches the data of a
 * matched rendezvous.
 */
#ifndef FAULT_TAG_H
#define FAULT_TAG_H

#include "fault.h"

#include <sys/queue.h>

/* The program may use this id too; its messages lack the magic number. */
#define TAG_ID    (UCT_AM_ID_MAX - 1)
#define TAG_MAGIC UINT64_C(0x7461675f6f666664)

#define TAG_IOV_MAX     4
#define TAG_POSTED_MAX  96
#define TAG_HEADER_MAX  120
#define TAG_ADDRESS_MAX 128
#define TAG_LENGTH_MAX  ((size_t)1 << 30)

typedef enum tag_type {
    TAG_EAGER,
    TAG_RENDEZVOUS, /* A tag_offer_t, then the user's header */
    TAG_REQUEST,
    TAG_DONE
} tag_type_t;

typedef struct tag_header {
    uint64_t magic;
    uint64_t type;
    uct_tag_t tag;
    uint64_t imm; /* Or the number of a rendezvous */
} tag_header_t;

typedef struct tag_offer {
    uint64_t address;
    uint64_t length;
    uint8_t key[TAG_ADDRESS_MAX];
    uint8_t device[TAG_ADDRESS_MAX];
    uint8_t iface[TAG_ADDRESS_MAX];
} tag_offer_t;

typedef struct tag_receive {
    TAILQ_ENTRY(tag_receive) link;
    uct_tag_t tag;
    uct_tag_t mask;
    uct_iov_t iov[TAG_IOV_MAX];
    size_t iovcnt;
    uct_tag_context_t *context;
    bool cancelled;

    /* The rounds of progress in which it starts and ceases to match. */
    uint64_t start;
    uint64_t end; /* 0 unless it was cancelled by force */
} tag_receive_t;

typedef struct tag_engine {
    fault_iface_t *record; /* NULL if the iface has no offload */
    const fault_calls_t *below;
    TAILQ_HEAD(, tag_receive) posted;
    size_t posted_count;
    uint64_t round;
    TAILQ_HEAD(, tag_send) sends;
    uint64_t send_count;
    TAILQ_HEAD(, tag_pull) pulls;
} tag_engine_t;

ssize_t tag_send(const tag_engine_t *engine, uct_ep_h ep, tag_header_t header,
                 const fault_op_t *payload);

ucs_status_t tag_post(tag_engine_t *engine, const tag_receive_t *receive);
ucs_status_t tag_cancel(tag_engine_t *engine, uct_tag_context_t *context,
                        bool force);
unsigned tag_complete_cancelled(tag_engine_t *engine);
void tag_arrive(tag_engine_t *engine, const tag_header_t *header, void *data,
                size_t length);
void tag_scatter(const tag_receive_t *receive, const void *data, size_t length);

void tag_pull_start(tag_engine_t *engine, const tag_header_t *header,
                    const tag_offer_t *offer, const tag_receive_t *receive);
unsigned tag_pull_progress(tag_engine_t *engine);
void tag_pull_abandon(tag_engine_t *engine);

#endif
