/*
 * Writes the steps for ifaces as plain calls. It follows player/iface_steps.h,
 * but decides here what the player decides as it runs.
 */
#include "explore/program.h"
#include "explore/run.h"
#include "explore/write_call.h"

#include <stdlib.h>
#include <uct-cts/region.h>
#include <uct-cts/steps.h>

typedef struct endpoint {
    unsigned rank;
    unsigned peer;
    bool exists;
    bool is_paired;
    bool may_fail;
    bool is_cancelled;
    bool is_lossy; /* Its data need not arrive */
    bool has_queue;
    bool has_completions;

    /* Its buffers have the messages, one after the other, and then the rest. */
    size_t size;
    bool has_messages;
    bool has_remote;
} endpoint_t;

typedef struct writer {
    FILE *before;
    FILE *out;
    const cts_resource_t *resource;
    const cts_sequence_t *sequence;
    cts_watch_t watch;
    bool on_gpu;
    bool keeps;
    endpoint_t eps[CTS_SEQUENCE_EPS];
    size_t offsets[CTS_STEPS_MAX];
    bool has_exited[CTS_SEQUENCE_RANKS];
    bool is_closed[CTS_SEQUENCE_RANKS];
} writer_t;

static cts_op_type_t type_of(const cts_step_t *step)
{
    return cts_op_info(step->op)->op_type;
}

static void lay_out(writer_t *w)
{
    const cts_step_t *steps = w->sequence->steps;

    for (unsigned i = 0; i < w->sequence->count; ++i) {
        endpoint_t *ep = &w->eps[steps[i].ep];

        w->keeps |= steps[i].kind == CTS_STEP_KEEP;
        if (type_of(&steps[i]) == CTS_AM) {
            ep->has_messages = true;
            ep->size += steps[i].length * CTS_MAX(steps[i].count, 1);
        }
    }
    for (unsigned i = 0; i < w->sequence->count; ++i) {
        endpoint_t *ep = &w->eps[steps[i].ep];

        if (type_of(&steps[i]) > CTS_AM) {
            ep->has_remote = true;
            w->offsets[i]  = (ep->size + 15) / 8 * 8;
            ep->size       = w->offsets[i] + (cts_step_length(&steps[i]) *
                                        CTS_MAX(steps[i].count, 1));
        }
    }
}

static void write_buffers(writer_t *w, unsigned n)
{
    const endpoint_t *ep  = &w->eps[n];
    const char *allocator = w->on_gpu ? "new_gpu_buffer" : "new_buffer";

    if (ep->has_messages) {
        LINE(w,
             "ON(%u) OK(uct_iface_set_am_handler(iface, %u, %s_message, "
             "&arrived[%u], 0));",
             ep->peer, n,
             w->keeps      ? "keep" :
             w->watch.data ? "check" :
                             "count",
             n);
    }
    if (ep->has_messages || ep->has_remote) {
        LINE(w, "ON(%u) mine[%u] = %s(%zu, 0);", ep->rank, n, allocator,
             ep->size + 8);
    }
    if (ep->has_remote) {
        LINE(w,
             "ON(%u) theirs[%u] = %s(%zu, 1), shared->address[%u] = "
             "(size_t)theirs[%u].address;",
             ep->peer, n, allocator, ep->size + 8, n, n);
    }
    if (ep->has_remote &&
        (w->resource->md_attr.cap.flags & UCT_MD_FLAG_NEED_RKEY)) {
        LINE(w,
             "ON(%u) OK(uct_md_mkey_pack(md, theirs[%u].memh, "
             "shared->key[%u]));",
             ep->peer, n, n);
        LINE(w,
             "ON(%u) OK(uct_rkey_unpack(component, shared->key[%u], "
             "&key[%u]));",
             ep->rank, n, n);
    }
}

static void write_create(writer_t *w, unsigned n, unsigned rank, unsigned peer,
                         bool is_paired)
{
    endpoint_t *ep = &w->eps[n];

    ep->rank      = rank;
    ep->peer      = peer;
    ep->exists    = true;
    ep->is_paired = is_paired;
    write_buffers(w, n);
    if (is_paired) {
        LINE(w, "ON(%u) OK(create_ep(%u));", rank, n);
    } else {
        LINE(w, "ON(%u) OK(connect_to(%u, %u));", rank, n, peer);
    }
}

static void allow_failure(writer_t *w, unsigned n)
{
    if (w->eps[n].exists && !w->eps[n].may_fail) {
        LINE(w, "may_fail[%u] = true;", n);
    }
    w->eps[n].may_fail = w->eps[n].is_lossy = true;
}

static void depart(writer_t *w, unsigned rank)
{
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        endpoint_t *ep = &w->eps[n];

        ep->is_lossy |=
                ep->exists && ((ep->rank == rank) || (ep->peer == rank));
        ep->exists &= ep->rank != rank;
        if (ep->exists && (ep->peer == rank)) {
            allow_failure(w, n);
        }
    }
    w->is_closed[rank] = true;
}

/* For free(): the variable that adds up the bytes that were accepted. Each
 * endpoint has one for its messages, and each other step has its own. */
static char *name_sum(const writer_t *w, unsigned index)
{
    const cts_step_t *step = &w->sequence->steps[index];

    return (type_of(step) == CTS_AM) ?
                   cts_format("shared->sent[%u]", step->ep) :
                   cts_format("shared->moved[%u]", index);
}

static void write_in_line(writer_t *w, unsigned index)
{
    const cts_step_t *step = &w->sequence->steps[index];
    char *sum              = name_sum(w, index);
    char *at               = (type_of(step) == CTS_AM) ?
                                     cts_format("%s", sum) :
                             (step->kind == CTS_STEP_POST) ?
                                     cts_format("%zu", w->offsets[index]) :
                                     cts_format("%zu + %s", w->offsets[index], sum);
    char *call             = cts_write_call(step, at, w->offsets[index]);

    if (step->kind == CTS_STEP_POST) {
        LINE(w, "ON(%u) AWAIT(accepted(%s, &%s, %zu));", w->eps[step->ep].rank,
             call, sum, cts_step_length(step));
    } else {
        LINE(w, "ON(%u) for (int i = 0; i < %u; ++i)", w->eps[step->ep].rank,
             step->count);
        LINE(w, "    if (!accepted(%s, &%s, %zu)) break;", call, sum,
             cts_step_length(step));
    }
    free(call);
    free(at);
    free(sum);
}

/* For an operation that may be queued, or may fail. */
static void write_function(writer_t *w, unsigned index, const char *name)
{
    const cts_step_t *step = &w->sequence->steps[index];
    char *sum              = name_sum(w, index);
    char *call             = cts_write_call(step, "at", w->offsets[index]);

    fprintf(w->before,
            "static ucs_status_t %s(uct_pending_req_t *request) {\n    size_t "
            "at = %zu + %s;\n",
            name, w->offsets[index], sum);
    fprintf(w->before,
            "    ssize_t status = errors[%u] ? UCS_ERR_CANCELED : %s;\n",
            step->ep, call);
    fprintf(w->before,
            "    if (status == UCS_ERR_NO_RESOURCE) return status;\n    "
            "EXPECT(status >= 0 || may_fail[%u]);\n",
            step->ep);
    if (step->kind == CTS_STEP_PENDING) {
        fprintf(w->before, "    queued[%u] -= request != NULL;\n", step->ep);
    }
    fprintf(w->before, "    return %s += status >= 0 ? %zu : 0, UCS_OK;\n}\n\n",
            sum, cts_step_length(step));
    free(call);
    free(sum);
}

static void write_operation(writer_t *w, unsigned index)
{
    const cts_step_t *step = &w->sequence->steps[index];
    endpoint_t *ep         = &w->eps[step->ep];
    char *name;

    ep->has_completions |= cts_op_takes_completion(step->op);
    if ((step->kind != CTS_STEP_PENDING) && !ep->may_fail) {
        write_in_line(w, index);
        return;
    }
    name = cts_format("%s_%u", cts_op_info(step->op)->name, index + 1);
    write_function(w, index, name);
    if (step->kind == CTS_STEP_POST) {
        LINE(w, "ON(%u) %s(NULL);", ep->rank, name);
    } else if (step->kind == CTS_STEP_BURST) {
        LINE(w, "ON(%u) for (int i = 0; i < %u && %s(NULL) == UCS_OK; ++i) {}",
             ep->rank, step->count, name);
    } else {
        LINE(w, "static uct_pending_req_t request_%u = {%s};", index + 1, name);
        LINE(w, "ON(%u) while (%s(NULL) != UCS_OK)", ep->rank, name);
        LINE(w,
             "    if (uct_ep_pending_add(ep[%u], &request_%u, 0) == UCS_OK) { "
             "++queued[%u]; break; }",
             step->ep, index + 1, step->ep);
        ep->has_queue = true;
    }
    free(name);
}

/* Once an endpoint has failed, the flush may end with its error. */
static void write_iface_flush(writer_t *w, unsigned rank)
{
    bool may_fail = false;

    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        may_fail |= w->eps[n].may_fail;
    }
    LINE(w, "ON(%u) AWAIT(%s);", rank,
         may_fail ? "is_flushed()" :
                    "uct_iface_flush(iface, 0, NULL) == UCS_OK");
}

static void write_purge(writer_t *w, unsigned n)
{
    LINE(w,
         "ON(%1$u) uct_ep_pending_purge(ep[%2$u], on_purge, &queued[%2$u]), "
         "EXPECT(queued[%2$u] == 0);",
         w->eps[n].rank, n);
    w->eps[n].has_queue = false;
}

static void write_flush(writer_t *w, unsigned n, const char *flags)
{
    const endpoint_t *ep = &w->eps[n];

    if (ep->has_queue && !ep->may_fail) {
        LINE(w, "ON(%u) AWAIT(queued[%u] == 0);", ep->rank, n);
    }
    if (w->has_exited[ep->peer] && !ep->is_cancelled &&
        (w->resource->attr.cap.flags & UCT_IFACE_FLAG_EP_CHECK)) {
        LINE(w,
             "ON(%1$u) for (int i = 0; i < 100 && !errors[%2$u]; ++i) "
             "uct_ep_check(ep[%2$u], 0, NULL), progress(4), usleep(500);",
             ep->rank, n);
    }
    LINE(w, "ON(%u) flush(%u, %s);", ep->rank, n, flags);
}

static void write_destroy(writer_t *w, unsigned n)
{
    if (w->eps[n].is_paired) {
        w->eps[n].is_lossy = true;
        allow_failure(w, n ^ 1);
    }
    LINE(w, "ON(%u) uct_ep_destroy(ep[%u]), ep[%u] = NULL;", w->eps[n].rank, n,
         n);
    w->eps[n].exists = false;
}

static void write_data_check(writer_t *w, unsigned index, const char *verb)
{
    const cts_step_t *step    = &w->sequence->steps[index];
    const cts_op_info_t *info = cts_op_info(step->op);
    const endpoint_t *ep      = &w->eps[step->ep];
    size_t at                 = w->offsets[index];
    bool is_put               = info->op_type == CTS_PUT;
    char *place =
            cts_format(w->on_gpu ? "from_gpu(%s(%u, %zu), shared->moved[%u])" :
                                   "%s(%u, %zu)",
                       is_put ? "THEIRS" : "MINE", step->ep, at, index);

    if (info->form != CTS_FORM_POST) {
        LINE(w, "ON(%u) %s(holds(%s, %d, %zu, shared->moved[%u]));",
             is_put ? ep->peer : ep->rank, verb, place, !is_put, at, index);
    }
    if ((info->op_type == CTS_ATOMIC) && !w->on_gpu) {
        uint64_t first = cts_first_word(at, info->width),
                 mask  = (info->width == 4) ? UINT32_MAX : UINT64_MAX;

        LINE(w,
             "ON(%u) %s(!shared->moved[%u] || *(uint%zu_t *)THEIRS(%u, %zu) == "
             "%#jx);",
             ep->peer, verb, index, info->width * 8, step->ep, at,
             (uintmax_t)(cts_atomic_apply(step->op, first,
                                          CTS_PROGRAM_OPERAND & mask, first) &
                         mask));
    }
    free(place);
}

/* Of the endpoint's operations before step `end`. */
static void write_data_checks(writer_t *w, unsigned n, unsigned end,
                              const char *verb)
{
    for (unsigned i = 0; w->watch.data && !w->eps[n].is_lossy && (i < end);
         ++i) {
        if ((w->sequence->steps[i].ep == n) &&
            (type_of(&w->sequence->steps[i]) > CTS_AM)) {
            write_data_check(w, i, verb);
        }
    }
}

static void write_endpoint_step(writer_t *w, unsigned index)
{
    const cts_step_t *step = &w->sequence->steps[index];
    unsigned n             = step->ep;
    endpoint_t *ep         = &w->eps[n];

    switch (step->kind) {
    case CTS_STEP_DECLINE:
        LINE(w, "static uct_pending_req_t request_%u = {decline};", index + 1);
        LINE(w,
             "ON(%1$u) queued[%2$u] += uct_ep_pending_add(ep[%2$u], "
             "&request_%3$u, 0) == UCS_OK;",
             ep->rank, n, index + 1);
        LINE(w, "for (int i = 0; i < 8; ++i) progress(16), usleep(1000);");
        write_purge(w, n);
        break;
    case CTS_STEP_PURGE:
        write_purge(w, n);
        break;
    case CTS_STEP_FENCE:
        LINE(w,
             "ON(%1$u) EXPECT(errors[%2$u] || uct_ep_fence(ep[%2$u], 0) == "
             "UCS_OK || may_fail[%2$u]);",
             ep->rank, n);
        break;
    case CTS_STEP_FLUSH_START:
        LINE(w,
             "ON(%1$u) if (!errors[%2$u]) track(%2$u, uct_ep_flush(ep[%2$u], "
             "0, &done[%2$u]));",
             ep->rank, n);
        ep->has_completions = true;
        break;
    case CTS_STEP_FLUSH:
        write_flush(w, n, "0");
        break;
    case CTS_STEP_FLUSH_REMOTE:
        write_flush(w, n,
                    (UCT_API >= UCT_VERSION(1, 14)) ? "UCT_FLUSH_FLAG_REMOTE" :
                                                      "0");
        write_data_checks(w, n, (UCT_API >= UCT_VERSION(1, 14)) ? index : 0,
                          "EXPECT");
        break;
    case CTS_STEP_CANCEL:
        ep->is_cancelled = true;
        allow_failure(w, n);
        if (ep->is_paired) {
            allow_failure(w, n ^ 1);
        }
        write_flush(w, n, "UCT_FLUSH_FLAG_CANCEL");
        break;
    case CTS_STEP_DESTROY:
        write_destroy(w, n);
        break;
    default:
        write_operation(w, index);
    }
}

static void write_step(writer_t *w, unsigned index)
{
    const cts_step_t *step = &w->sequence->steps[index];

    switch (step->kind) {
    case CTS_STEP_CONNECT:
        write_create(w, step->ep, step->rank, step->peer, false);
        break;
    case CTS_STEP_PAIR:
        write_create(w, step->ep, step->rank, step->peer, true);
        write_create(w, step->ep + 1, step->peer, step->rank, true);
        LINE(w, "ON(%u) OK(pair_with(%u, %u));", step->rank, step->ep,
             step->peer);
        LINE(w, "ON(%u) OK(pair_with(%u, %u));", step->peer, step->ep + 1,
             step->rank);
        break;
    case CTS_STEP_PROGRESS:
        LINE(w, "ON(%u) progress(%u);", step->rank, step->count);
        break;
    case CTS_STEP_KEEP:
        LINE(w, "ON(%u) keeps = true;", step->rank);
        break;
    case CTS_STEP_RELEASE:
        LINE(w, "ON(%u) release_kept();", step->rank);
        break;
    case CTS_STEP_FENCE_IFACE:
        LINE(w, "ON(%u) OK(uct_iface_fence(iface, 0));", step->rank);
        break;
    case CTS_STEP_FLUSH_IFACE:
        write_iface_flush(w, step->rank);
        break;
    case CTS_STEP_CLOSE:
        depart(w, step->rank);
        LINE(w, "ON(%u) %suct_iface_close(iface);", step->rank,
             w->keeps ? "release_kept(), " : "");
        break;
    case CTS_STEP_OPEN:
        LINE(w, "ON(%u) OK(open_iface(DEVICE));", step->rank);
        w->is_closed[step->rank] = false;
        break;
    case CTS_STEP_EXIT:
        depart(w, step->rank);
        w->has_exited[step->rank] = true;
        LINE(w, "kill_rank(%u);", step->rank);
        break;
    default:
        write_endpoint_step(w, index);
    }
}

/* An endpoint may fail only if the ranks progress in step, as in the player. */
static void write_progress_in_step(writer_t *w)
{
    for (unsigned rank = 0; rank < w->sequence->ranks; ++rank) {
        if (w->has_exited[rank]) {
            return;
        }
    }
    LINE(w, "for (int i = 0; i < 16; ++i) ON_EACH progress(4);");
}

static void write_settling(writer_t *w)
{
    LINE(w, "/* All that was accepted must complete and arrive. */");
    for (unsigned rank = 0; w->keeps && (rank < w->sequence->ranks); ++rank) {
        if (!w->is_closed[rank]) {
            LINE(w, "ON(%u) release_kept();", rank);
        }
    }
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        const endpoint_t *ep = &w->eps[n];

        if (ep->exists && ep->is_cancelled && ep->is_paired) {
            if (ep->has_queue) {
                write_purge(w, n);
            }
            write_destroy(w, n);
        }
    }
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        const endpoint_t *ep = &w->eps[n];

        if (ep->exists && !ep->is_cancelled &&
            (ep->has_completions || ep->has_queue)) {
            write_flush(w, n, "0");
        }
    }
    for (unsigned rank = 0; rank < w->sequence->ranks; ++rank) {
        if (!w->is_closed[rank]) {
            write_iface_flush(w, rank);
        }
    }
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        if (w->eps[n].has_messages && !w->eps[n].is_lossy) {
            LINE(w, "ON(%u) AWAIT(arrived[%u] >= shared->sent[%u]);",
                 w->eps[n].peer, n, n);
        }
        write_data_checks(w, n, w->sequence->count, "AWAIT");
    }
}

static void write_closing(writer_t *w)
{
    fputs(w->watch.log ? "    ucs_log_pop_handler();\n" : "", w->out);
    for (unsigned n = 0; n < CTS_SEQUENCE_EPS; ++n) {
        if (w->eps[n].exists && w->eps[n].has_queue) {
            write_purge(w, n);
        }
        if (w->eps[n].exists) {
            LINE(w, "ON(%u) uct_ep_destroy(ep[%u]);", w->eps[n].rank, n);
        }
    }
    for (unsigned rank = 0; w->watch.descriptors && (rank < w->sequence->ranks);
         ++rank) {
        if (!w->is_closed[rank]) {
            LINE(w, "ON(%u) uct_iface_close(iface);", rank);
        }
    }
}

void cts_write_iface_steps(FILE *before, FILE *out,
                           const cts_inventory_t *inventory,
                           const cts_dut_t *dut, const cts_sequence_t *sequence,
                           cts_watch_t watch)
{
    writer_t w = {before,
                  out,
                  &dut->resource,
                  sequence,
                  watch,
                  cts_explore_memory(inventory, &dut->resource)->gpu != NULL};

    lay_out(&w);
    LINE(&w, "ON_EACH %sopen_md(), MUST(open_iface(DEVICE));",
         w.on_gpu ? "new_gpu_buffer(1, 0), " : "");
    for (unsigned i = 0; i < sequence->count; ++i) {
        write_step(&w, i);
    }
    if (watch.failures) {
        write_progress_in_step(&w);
    }
    write_settling(&w);
    write_closing(&w);
}
