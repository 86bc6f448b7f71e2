/* Faults that show only when threads meet. */
#include "fault.h"

#include <sched.h>

static _Atomic unsigned inside;

/* Stands for state without a lock: true if another thread is using it too. */
static bool meets_another(void)
{
    bool meets = ++inside > 1;

    sched_yield();
    --inside;
    return meets;
}

static ssize_t share_a_buffer(fault_op_t *op)
{
    return meets_another() ? fault_pretend(op) : next.post(op);
}

FAULT(workers_share_a_send_buffer, .rule = "MT-01", .on = "posix",
      .about = "Of two operations that two workers post at once, one is lost.",
      .hooks.post = share_a_buffer);

static ucs_status_t share_a_table(uct_md_h md, void *address, size_t length,
                                  unsigned flags, uct_mem_h *memh)
{
    return meets_another() ? UCS_ERR_BUSY :
                             next.md_mem_reg(md, address, length, flags, memh);
}

FAULT(registration_is_not_thread_safe, .rule = "MT-02", .on = "self",
      .about            = "Of two registrations at once, one fails.",
      .hooks.md_mem_reg = share_a_table);

static __thread bool has_opened;

static ucs_status_t note_thread(uct_md_h md, uct_worker_h worker,
                                const uct_iface_params_t *params,
                                const uct_iface_config_t *config,
                                uct_iface_h *iface)
{
    has_opened = true;
    return next.iface_open(md, worker, params, config, iface);
}

static ssize_t post_if_opener(fault_op_t *op)
{
    return has_opened ? next.post(op) : fault_pretend(op);
}

FAULT(iface_belongs_to_its_thread, .rule = "MT-03", .on = "posix",
      .about = "Only the thread that opened an iface can send on it.",
      .hooks = {.iface_open = note_thread, .post = post_if_opener});

static __thread bool has_made_worker;

static ucs_status_t note_worker(ucs_async_context_t *async,
                                ucs_thread_mode_t mode, uct_worker_h *worker)
{
    has_made_worker = true;
    return next.worker_create(async, mode, worker);
}

static void register_if_owner(uct_worker_h worker, ucs_callback_t callback,
                              void *arg, unsigned flags, uct_worker_cb_id_t *id)
{
    if (has_made_worker || !FAULT_EVERY(20)) {
        next.worker_progress_register_safe(worker, callback, arg, flags, id);
    }
}

FAULT(callback_from_other_thread_is_lost, .rule = "MT-04", .on = "self",
      .about = "One callback in 20 that another thread registers is lost.",
      .hooks = {.worker_create                 = note_worker,
                .worker_progress_register_safe = register_if_owner});

FAULT_IMPOSSIBLE(MT_05, .rule = "MT-05",
                 .about = "cma, the only transport here that opens on such a "
                          "worker, breaks it already.");
