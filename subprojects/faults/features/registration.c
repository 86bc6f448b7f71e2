/*
 * Gives cma, which reaches any address of a peer, the memory handles and keys
 * of an RDMA device: with dmabuf, invalidation, and export to another process.
 */
#include "fault.h"

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#if FAULT_V2_SINCE(1, 16)

#define HOST UCS_BIT(UCS_MEMORY_TYPE_HOST)
#define FLAGS \
    (UCT_MD_FLAG_REG | UCT_MD_FLAG_NEED_MEMH | UCT_MD_FLAG_NEED_RKEY | \
     UCT_MD_FLAG_REG_DMABUF | UCT_MD_FLAG_INVALIDATE | \
     UCT_MD_FLAG_EXPORTED_MKEY)
#define REGISTRATIONS_MAX 65536

/* A handle, a packed key and an unpacked key are each one of these. */
typedef struct range {
    pid_t owner;
    uintptr_t address;
    size_t length;
    uintptr_t pages; /* Where the bytes are: another address, by a dmabuf */
    bool *invalid;   /* In the owner; NULL in a key that never looks */
} range_t;

/* They outlast the handles, since a key may. */
static bool invalid_flags[REGISTRATIONS_MAX];

static bool read_from(pid_t owner, void *to, const void *from, size_t length)
{
    return process_vm_readv(owner, &(struct iovec){to, length}, 1,
                            &(struct iovec){(void *)from, length}, 1,
                            0) == (ssize_t)length;
}

static ucs_status_t query(uct_md_h md, uct_md_attr_t *attr)
{
    ucs_status_t status = next.md_query(md, attr);

    attr->cap.flags |= FLAGS;
    attr->cap.reg_mem_types = HOST;
    attr->rkey_packed_size  = sizeof(range_t);
    return status;
}

#define ANSWER(_bit, _statement) \
    if (attr->field_mask & UCT_MD_ATTR_FIELD_##_bit) { \
        attr->_statement; \
    }

static ucs_status_t query_v2(uct_md_h md, uct_md_attr_v2_t *attr)
{
    ucs_status_t status = next.md_query_v2(md, attr);

    ANSWER(FLAGS, flags |= FLAGS)
    ANSWER(REG_MEM_TYPES, reg_mem_types = HOST)
    ANSWER(DMABUF_MEM_TYPES, dmabuf_mem_types = HOST)
    ANSWER(RKEY_PACKED_SIZE, rkey_packed_size = sizeof(range_t))
    ANSWER(EXPORTED_MKEY_PACKED_SIZE,
           exported_mkey_packed_size = sizeof(range_t))
    return status;
}

/* A dmabuf is a file that holds the address at which its pages start. */
static ucs_status_t export_dmabuf(uct_md_h md, const void *address,
                                  size_t length, uct_md_mem_attr_t *attr)
{
    if (!(attr->field_mask & UCT_MD_MEM_ATTR_FIELD_DMABUF_FD)) {
        return next.md_mem_query(md, address, length, attr);
    }
    attr->dmabuf_fd     = memfd_create("dmabuf", MFD_CLOEXEC);
    attr->dmabuf_offset = 0;
    return (write(attr->dmabuf_fd, &address, sizeof(address)) > 0) ?
                   UCS_OK :
                   UCS_ERR_IO_ERROR;
}

static ucs_status_t reg(uct_md_h md, void *address, size_t length,
                        const uct_md_mem_reg_params_t *params, uct_mem_h *memh)
{
    range_t range = {getpid(), (uintptr_t)address, length, (uintptr_t)address,
                     &invalid_flags[FAULT_COUNT() % REGISTRATIONS_MAX]};

    if ((params->field_mask & UCT_MD_MEM_REG_FIELD_DMABUF_FD) &&
        (params->dmabuf_fd != UCT_DMABUF_FD_INVALID)) {
        if (pread(params->dmabuf_fd, &range.pages, sizeof(range.pages), 0) <
            0) {
            return UCS_ERR_INVALID_PARAM;
        }
        if (params->field_mask & UCT_MD_MEM_REG_FIELD_DMABUF_OFFSET) {
            range.pages += params->dmabuf_offset;
        }
    }
    *range.invalid = false;
    *memh          = fault_copy(&range, sizeof(range));
    return UCS_OK;
}

/* As under a registration cache, only an invalidation ends the access. */
static ucs_status_t dereg(uct_md_h md, const uct_md_mem_dereg_params_t *params)
{
    range_t *range = params->memh;

    if ((params->field_mask & UCT_MD_MEM_DEREG_FIELD_FLAGS) &&
        (params->flags & UCT_MD_MEM_DEREG_FLAG_INVALIDATE)) {
        *range->invalid = true;
        fault_complete(params->comp, UCS_OK);
    }
    free(range);
    return UCS_OK;
}

static ucs_status_t pack FAULT_PACK_PARAMETERS
{
    range_t key = *(range_t *)memh;

    if (!(params->field_mask & UCT_MD_MKEY_PACK_FIELD_FLAGS) ||
        !(params->flags & UCT_MD_MKEY_PACK_FLAG_INVALIDATE_RMA)) {
        key.invalid = NULL;
    }
    memcpy(packed, &key, sizeof(key));
    return UCS_OK;
}

static ucs_status_t attach(uct_md_h md, const void *packed,
                           uct_md_mem_attach_params_t *params, uct_mem_h *memh)
{
    *memh = fault_copy(packed, sizeof(range_t));
    return UCS_OK;
}

static ucs_status_t unpack(uct_component_h component, const void *packed,
                           uct_rkey_bundle_t *key)
{
    key->handle = fault_copy(packed, sizeof(range_t));
    key->rkey   = (uintptr_t)key->handle;
    return UCS_OK;
}

#if FAULT_V2_SINCE(1, 19)
static ucs_status_t unpack_v2(uct_component_h component, const void *packed,
                              const uct_rkey_unpack_params_t *params,
                              uct_rkey_bundle_t *key)
{
    return unpack(component, packed, key);
}
#endif

static ucs_status_t release(uct_component_h component,
                            const uct_rkey_bundle_t *key)
{
    free(key->handle);
    return UCS_OK;
}

/* cma takes only a source in this process, so this one is copied at once. */
static ucs_status_t put_attached(const fault_op_t *op, const range_t *source,
                                 const range_t *target)
{
    size_t length       = op->iov->length;
    struct iovec bounce = {fault_alloc(length), length};
    struct iovec remote = {(void *)op->remote_addr, length};
    bool is_done = read_from(source->owner, bounce.iov_base, op->iov->buffer,
                             length) &&
                   (process_vm_writev(target->owner, &bounce, 1, &remote, 1,
                                      0) == (ssize_t)length);

    free(bounce.iov_base);
    return is_done ? UCS_OK : UCS_ERR_IO_ERROR;
}

static ssize_t post(fault_op_t *op)
{
    const range_t *key    = (const range_t *)op->rkey;
    const range_t *source = (op->iovcnt == 1) ? op->iov->memh : NULL;
    bool is_invalid       = false;

    if (key->invalid != NULL) {
        read_from(key->owner, &is_invalid, key->invalid, sizeof(is_invalid));
    }
    if (is_invalid || (op->remote_addr < key->address) ||
        (op->remote_addr + fault_length(op) > key->address + key->length)) {
        return UCS_ERR_INVALID_ADDR;
    }
    op->remote_addr += key->pages - key->address;
    if ((op->kind == FAULT_PUT_ZCOPY) && (source != NULL) &&
        (source->owner != getpid())) {
        return put_attached(op, source, key);
    }
    return next.post(op);
}

FAULT_FEATURE(registration, .on = "cma", .cases = "v2/*",
              .depth = FAULT_DEPTH_DEVICE,
              .about = "cma gains keys, with dmabuf, invalidation and export.",
              .hooks = {.md_query        = query,
                        .md_query_v2     = query_v2,
                        .md_mem_query    = export_dmabuf,
                        .md_mem_reg_v2   = reg,
                        .md_mem_dereg_v2 = dereg,
                        .md_mkey_pack_v2 = pack,
                        .md_mem_attach   = attach,
                        .rkey_unpack     = unpack,
                        .rkey_release    = release,
                        .post            = post,
                        FAULT_IF_V2_19(.rkey_unpack_v2 = unpack_v2)});

#endif
