/* What many layers need: payloads, completions, and work for later. */
#include "core/core.h"

void *fault_alloc(size_t size)
{
    void *data = calloc(1, size ?: 1);

    if (data == NULL) {
        fault_die("out of memory");
    }
    return data;
}

void *fault_copy(const void *data, size_t size)
{
    void *copy = fault_alloc(size);

    return (size > 0) ? memcpy(copy, data, size) : copy;
}

uint64_t fault_random(void)
{
    static __thread uint64_t state = UINT64_C(0x2545f4914f6cdd1d);

    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

size_t fault_iov_length(const uct_iov_t *iov, size_t iovcnt)
{
    size_t length = 0;

    for (size_t i = 0; i < iovcnt; ++i) {
        length += iov[i].length * iov[i].count;
    }
    return length;
}

/* The short form reads neither stride nor count. */
static size_t blocks_of(const fault_op_t *op, size_t entry)
{
    return (op->kind == FAULT_AM_SHORT_IOV) ? 1 : op->iov[entry].count;
}

size_t fault_length(const fault_op_t *op)
{
    size_t length = op->length + op->header_length + op->width;

    for (size_t i = 0; i < op->iovcnt; ++i) {
        length += op->iov[i].length * blocks_of(op, i);
    }
    return length +
           ((op->kind == FAULT_AM_SHORT) ? sizeof(op->short_header) : 0);
}

static char *append(char *end, const void *data, size_t length)
{
    return (length > 0) ? mempcpy(end, data, length) : end;
}

size_t fault_gather(const fault_op_t *op, void *destination)
{
    char *end = destination;

    if (op->kind & FAULT_PACKED) {
        return op->pack(destination, op->arg);
    }
    if (op->kind == FAULT_AM_SHORT) {
        end = append(end, &op->short_header, sizeof(op->short_header));
    }
    end = append(end, op->header, op->header_length);
    end = append(end, op->buffer, op->length);
    for (size_t i = 0; i < op->iovcnt; ++i) {
        for (size_t block = 0; block < blocks_of(op, i); ++block) {
            end = append(end,
                         (char *)op->iov[i].buffer + block * op->iov[i].stride,
                         op->iov[i].length);
        }
    }
    return end - (char *)destination;
}

size_t fault_pack_room(const fault_op_t *op)
{
    const uct_iface_attr_t *attr = &fault_iface(op->ep->iface)->attr;
    size_t limit = (op->kind & FAULT_AM) ? attr->cap.am.max_bcopy :
                                           attr->cap.put.max_bcopy;

    return (limit < FAULT_PACK_MAX) ? limit : FAULT_PACK_MAX;
}

ssize_t fault_pretend(const fault_op_t *op)
{
    size_t length = 0;

    if (op->kind & FAULT_PACKED) {
        void *room = fault_alloc(fault_pack_room(op));

        length = fault_gather(op, room);
        free(room);
    }
    return length;
}

uct_iov_t *fault_own_iov(fault_op_t *op, uct_iov_t *room)
{
    append((char *)room, op->iov, op->iovcnt * sizeof(*room));
    op->iov = room;
    return room;
}

typedef struct editor {
    const fault_op_t *op;
    fault_edit_t edit;
} editor_t;

static size_t pack_and_edit(void *destination, void *arg)
{
    const editor_t *editor = arg;

    return editor->edit(editor->op, destination,
                        fault_gather(editor->op, destination));
}

ssize_t fault_post_edited(fault_post_t post, fault_op_t *op, fault_edit_t edit)
{
    fault_op_t edited = *op;
    editor_t editor   = {op, edit};

    if (op->kind & FAULT_PACKED) {
        edited.pack = pack_and_edit;
        edited.arg  = &editor;
    }
    return post(&edited);
}

void fault_complete(uct_completion_t *comp, ucs_status_t status)
{
    if (comp != NULL) {
        uct_completion_update_status(comp, status);
        if (--comp->count == 0) {
            comp->func(comp);
        }
    }
}

typedef struct watch {
    uct_completion_t comp;
    fault_op_t op;
    fault_done_t done;
} watch_t;

static void on_watched(uct_completion_t *comp)
{
    watch_t *watch = (watch_t *)comp;

    watch->done(&watch->op, comp->status);
    free(watch);
}

uct_completion_t *fault_watch(const fault_op_t *op, fault_done_t done)
{
    watch_t watch = {{on_watched, 1, UCS_OK}, *op, done};

    watch.op.iov    = NULL;
    watch.op.iovcnt = 0;
    return fault_copy(&watch, sizeof(watch));
}

ucs_status_t fault_watched(uct_completion_t *watch, ucs_status_t status)
{
    if (status != UCS_INPROGRESS) {
        free(watch);
    }
    return status;
}

ssize_t fault_post_watched(fault_post_t post, fault_op_t *op, fault_done_t done)
{
    fault_op_t watched = *op;
    uct_completion_t *watch;

    if (!(op->kind & FAULT_TAKES_COMPLETION)) {
        return post(op);
    }
    watched.comp = watch = fault_watch(op, done);
    return fault_watched(watch, post(&watched));
}

struct fault_task {
    fault_task_t *link;
    unsigned rounds;
    void (*run)(void *arg);
    void *arg;
    uct_completion_t *comp;
    ucs_status_t status;
};

static unsigned run_tasks(void *arg)
{
    fault_iface_private_t *own = arg;
    fault_task_t *due = NULL, **last = &due, *task;
    unsigned count = 0;

    pthread_mutex_lock(&own->lock);
    for (fault_task_t **place = &own->tasks; (task = *place) != NULL;) {
        if (task->rounds-- > 1) {
            place = &task->link;
        } else {
            *place     = task->link;
            task->link = NULL;
            *last      = task;
            last       = &task->link;
        }
    }
    pthread_mutex_unlock(&own->lock);

    for (; (task = due) != NULL; ++count) {
        due = task->link;
        if (task->run != NULL) {
            task->run(task->arg);
        }
        fault_complete(task->comp, task->status);
        free(task);
    }
    return count;
}

static void add_task(uct_iface_h iface, const fault_task_t *task)
{
    fault_iface_private_t *own = fault_private(iface);
    fault_task_t **place       = &own->tasks;

    pthread_mutex_lock(&own->lock);
    while (*place != NULL) {
        place = &(*place)->link;
    }
    *place = fault_copy(task, sizeof(*task));
    pthread_mutex_unlock(&own->lock);
    uct_worker_progress_register_safe(own->public.worker, run_tasks, own, 0,
                                      &own->tasks_id);
}

void fault_later(uct_iface_h iface, unsigned rounds, void (*run)(void *arg),
                 void *arg)
{
    add_task(iface, &(fault_task_t){.rounds = rounds, .run = run, .arg = arg});
}

void fault_complete_later(uct_iface_h iface, unsigned rounds,
                          uct_completion_t *comp, ucs_status_t status)
{
    add_task(iface,
             &(fault_task_t){.rounds = rounds, .comp = comp, .status = status});
}

void fault_drop_tasks(fault_iface_private_t *own)
{
    uct_worker_progress_unregister_safe(own->public.worker, &own->tasks_id);
    while (own->tasks != NULL) {
        fault_task_t *task = own->tasks;

        own->tasks = task->link;
        free(task);
    }
}
