/* A rank's UCT objects and buffers. Each endpoint has a local buffer and a
 * remote one of the same size, and each operation has its own range of both.
 */
#define ADDRESS_SIZE 1024

/* The operations, with the values of cts_op_t. */
/* clang-format off */
enum {
    AM_SHORT = 1, AM_SHORT_IOV, AM_BCOPY, AM_ZCOPY,
    PUT_SHORT, PUT_BCOPY, PUT_ZCOPY,
    GET_SHORT, GET_BCOPY, GET_ZCOPY,
    ADD32, ADD64, AND32, AND64, OR32, OR64, XOR32, XOR64,
    FETCH_ADD32, FETCH_ADD64, FETCH_AND32, FETCH_AND64,
    FETCH_OR32, FETCH_OR64, FETCH_XOR32, FETCH_XOR64,
    SWAP32, SWAP64, CSWAP32, CSWAP64
};
/* clang-format on */

typedef struct buffer {
    uint8_t *data;
    size_t size;
    uct_mem_h memh;
    uct_allocated_memory_t allocation;
} buffer_t;

typedef struct iface_shared {
    uint8_t device_address[MAX_RANKS][ADDRESS_SIZE];
    uint8_t iface_address[MAX_RANKS][ADDRESS_SIZE];
    uint8_t ep_address[MAX_EPS][ADDRESS_SIZE];
    uint8_t key[MAX_EPS][ADDRESS_SIZE];
    bool has_key[MAX_EPS];
    bool is_paired[MAX_EPS];
    uint64_t remote_address[MAX_EPS];
    size_t used[MAX_EPS];
    int op_codes[MAX_OPS];
} iface_shared_t;

_Static_assert(sizeof(iface_shared_t) <= sizeof(shared->exchange), "it fits");
#define iface_shared ((iface_shared_t *)shared->exchange)

static struct {
    uct_md_h md;
    uct_md_attr_t md_attr;
    uct_iface_h iface;
    uct_iface_attr_t attr;
    uct_ep_h eps[MAX_EPS];
    uct_rkey_bundle_t keys[MAX_EPS];
    buffer_t buffers[MAX_EPS][2];
    uct_completion_t completions[MAX_OPS];
} local;

/* The kind of all buffers, and how the transport's keys are packed. */
static const cts_memory_t *memory;
static cts_key_packer_t pack_key;

static void copy_bytes(void *to, const void *from, size_t size)
{
    if (size > 0) {
        memory->copy(to, from, size);
    }
}

static uint8_t *host_bytes(size_t size)
{
    uint8_t *bytes = calloc(1, size + 1);

    must((bytes != NULL) ? UCS_OK : UCS_ERR_NO_MEMORY, "MD-05", "calloc");
    return bytes;
}

static uint8_t *new_pattern(int ep, int side, size_t offset, size_t length)
{
    uint8_t *bytes = host_bytes(length);

    for (size_t i = 0; i < length; ++i) {
        bytes[i] = pattern(ep, side, offset + i);
    }
    return bytes;
}

static bool holds(const uint8_t *data, const uint8_t *expected, size_t length)
{
    uint8_t *found = host_bytes(length);
    bool same;

    copy_bytes(found, data, length);
    same = memcmp(found, expected, length) == 0;
    free(found);
    return same;
}

/* Room for each operation that the script has on the endpoint. */
static size_t buffer_size(int ep)
{
    size_t size = 64;

    for (const step_t *step = script->steps; step->play != NULL; ++step) {
        if ((step->ep == ep) && (step->op != 0)) {
            size += (step->length + 24) * ((step->count > 0) ? step->count : 1);
        }
    }
    return size;
}

static void allocate(buffer_t *buffer, uint64_t needs_handle)
{
    uct_alloc_method_t method     = UCT_ALLOC_METHOD_MD;
    uct_mem_alloc_params_t params = {.field_mask =
                                             UCT_MEM_ALLOC_PARAM_FIELD_FLAGS |
                                             UCT_MEM_ALLOC_PARAM_FIELD_MDS |
                                             UCT_MEM_ALLOC_PARAM_FIELD_MEM_TYPE,
                                     .flags    = UCT_MD_MEM_ACCESS_ALL,
                                     .mem_type = UCS_MEMORY_TYPE_HOST,
                                     .mds      = {&local.md, 1}};

    if (memory->gpu != NULL) {
        buffer->data = memory->alloc(buffer->size);
        must((buffer->data == NULL) ? UCS_ERR_NO_MEMORY : UCS_OK, "MD-05",
             "the GPU's allocator");
    } else if ((local.md_attr.cap.flags & (UCT_MD_FLAG_REG | needs_handle)) ==
               needs_handle) {
        must(uct_mem_alloc(buffer->size, &method, 1, &params,
                           &buffer->allocation),
             "MD-05", "uct_mem_alloc");
        buffer->data = buffer->allocation.address;
        buffer->memh = buffer->allocation.memh;
        return;
    } else {
        buffer->data = host_bytes(buffer->size);
    }
    if (local.md_attr.cap.flags & UCT_MD_FLAG_REG) {
        must(uct_md_mem_reg(local.md, buffer->data, buffer->size,
                            UCT_MD_MEM_ACCESS_ALL, &buffer->memh),
             "MD-09", "uct_md_mem_reg");
    }
}

static buffer_t *create_buffer(int ep, int side)
{
    buffer_t *buffer = &local.buffers[ep][side];
    uint8_t *bytes;

    buffer->size = buffer_size(ep);
    allocate(buffer,
             (side == 0) ? UCT_MD_FLAG_NEED_MEMH : UCT_MD_FLAG_NEED_RKEY);
    bytes = new_pattern(ep, side, 0, buffer->size);
    copy_bytes(buffer->data, bytes, buffer->size);
    free(bytes);
    return buffer;
}

/* Memory that UCT did not allocate is freed when the process exits. */
static void release_buffer(buffer_t *buffer)
{
    if (buffer->allocation.address != NULL) {
        must(uct_mem_free(&buffer->allocation), "MD-05", "uct_mem_free");
    } else if (buffer->memh != UCT_MEM_HANDLE_NULL) {
        must(uct_md_mem_dereg(local.md, buffer->memh), "MD-09",
             "uct_md_mem_dereg");
    }
}
