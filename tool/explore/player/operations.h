/*
 * Posts active messages, puts, gets and atomics, and checks their data.
 */
#define OPERAND UINT64_C(0x9c3a5c69f0e1d2b5)

static int code_of(const op_t *op)
{
    return iface_shared->op_codes[op - oracle->ops];
}

static uint8_t *own_bytes(const op_t *op)
{
    return local.buffers[op->ep][0].data + op->offset;
}

static uct_atomic_op_t opcode_of(int code)
{
    static const uct_atomic_op_t opcodes[] = {
            UCT_ATOMIC_OP_ADD,  UCT_ATOMIC_OP_AND, UCT_ATOMIC_OP_OR,
            UCT_ATOMIC_OP_XOR,  UCT_ATOMIC_OP_ADD, UCT_ATOMIC_OP_AND,
            UCT_ATOMIC_OP_OR,   UCT_ATOMIC_OP_XOR, UCT_ATOMIC_OP_SWAP,
            UCT_ATOMIC_OP_CSWAP};

    return opcodes[(code - ADD32) / 2];
}

/* What the peer's buffer holds before an atomic operation. */
static uint64_t initial_word(const op_t *op)
{
    uint8_t *bytes = new_pattern(op->ep, 1, op->offset, op->length);
    uint64_t word = (op->length == 4) ? *(uint32_t *)bytes : *(uint64_t *)bytes;

    free(bytes);
    return word;
}

static uint64_t final_word(const op_t *op)
{
    switch (opcode_of(code_of(op))) {
    case UCT_ATOMIC_OP_ADD:
        return initial_word(op) + OPERAND;
    case UCT_ATOMIC_OP_AND:
        return initial_word(op) & OPERAND;
    case UCT_ATOMIC_OP_OR:
        return initial_word(op) | OPERAND;
    case UCT_ATOMIC_OP_XOR:
        return initial_word(op) ^ OPERAND;
    default:
        return OPERAND;
    }
}

/* Checks the data of a get or a fetch. Then it overwrites the local range,
 * which exposes a transport that still reads it after the completion. */
static void finish_op(const op_t *op)
{
    bool fetches = (op->type == GET) || (code_of(op) >= FETCH_ADD32);
    uint8_t *bytes;

    if (op->type != FLUSH) {
        bytes = new_pattern(op->ep, 1, op->offset, op->length);
        require(!fetches || op->failed || may_fail(op->ep) ||
                        holds(own_bytes(op), bytes, op->length),
                (op->type == GET) ? "RMA-14" : "AMO-03", "wrong-data",
                "an operation of endpoint %d brought the wrong bytes", op->ep);
        memset(bytes, 0xee, op->length);
        copy_bytes(own_bytes(op), bytes, op->length);
        free(bytes);
    }
}

static void on_completion(uct_completion_t *completion)
{
    op_t *op = &oracle->ops[completion - local.completions];

    record_completion(op, completion->status != UCS_OK);
    finish_op(op);
}

/* Records the operation first, since a message may arrive during the call. */
static op_t *begin_op(int ep, int code, size_t length)
{
    op_t *op = &oracle->ops[oracle->op_count];

    *op = (op_t){.ep = ep, .offset = iface_shared->used[ep], .length = length};
    op->type = (code == 0)        ? FLUSH :
               (code < PUT_SHORT) ? MESSAGE :
               (code < GET_SHORT) ? PUT :
               (code < ADD32)     ? GET :
                                    ATOMIC;
    if (op->type == ATOMIC) {
        op->length = ((code - ADD32) % 2 == 0) ? 4 : 8;
        op->offset = (op->offset + 7) / 8 * 8;
    }
    local.completions[oracle->op_count] =
            (uct_completion_t){on_completion, 1, UCS_OK};
    iface_shared->op_codes[oracle->op_count++] = code;
    return op;
}

static const char *call_name(const op_t *op)
{
    static const char *const names[] = {
            "uct_ep_flush",          "uct_ep_am_short",
            "uct_ep_am_short_iov",   "uct_ep_am_bcopy",
            "uct_ep_am_zcopy",       "uct_ep_put_short",
            "uct_ep_put_bcopy",      "uct_ep_put_zcopy",
            "uct_ep_get_short",      "uct_ep_get_bcopy",
            "uct_ep_get_zcopy",      "uct_ep_atomic32_post",
            "uct_ep_atomic64_post",  "uct_ep_atomic32_fetch",
            "uct_ep_atomic64_fetch", "uct_ep_atomic_cswap32",
            "uct_ep_atomic_cswap64"};
    int code = code_of(op);
    int pair = (code >= FETCH_ADD32) + (code >= CSWAP32);

    return names[(code < ADD32) ? code :
                                  ADD32 + (2 * pair) + (op->length == 8)];
}

static ucs_status_t end_op(op_t *op, ucs_status_t status)
{
    if (UCS_STATUS_IS_ERR(status)) {
        require(op->arrivals == 0, "AM-15", "refused-am-arrived",
                "a refused message of endpoint %d arrived", op->ep);
        check((status == UCS_ERR_NO_RESOURCE) || may_fail(op->ep),
              (violation_t){FAILED, "SEQ-02", "healthy-peer-status",
                            call_name(op), true, status},
              "a call on endpoint %d, whose peer is healthy, gave \"%s\"",
              op->ep, ucs_status_string(status));
        op->failed = true;
        if (op->completions == 0) {
            --oracle->op_count;
        }
        return status;
    }
    if (op->type != FLUSH) {
        iface_shared->used[op->ep] = op->offset + op->length + 3;
    }
    op->in_progress = status == UCS_INPROGRESS;
    if (status == UCS_OK) {
        finish_op(op);
    }
    return status;
}

static size_t pack(void *to, void *op)
{
    copy_bytes(to, own_bytes(op), ((op_t *)op)->length);
    return ((op_t *)op)->length;
}

static void unpack(void *op, const void *from, size_t length)
{
    copy_bytes(own_bytes(op), from, length);
}

static ucs_status_t call_atomic(op_t *op, uint64_t to, uct_rkey_t key,
                                uct_completion_t *done)
{
    uct_atomic_op_t opcode = opcode_of(code_of(op));
    uct_ep_h ep            = local.eps[op->ep];
    void *result           = own_bytes(op);
    bool wide              = op->length == 8;

    if (code_of(op) < FETCH_ADD32) {
        return wide ? uct_ep_atomic64_post(ep, opcode, OPERAND, to, key) :
                      uct_ep_atomic32_post(ep, opcode, (uint32_t)OPERAND, to,
                                           key);
    }
    if (opcode == UCT_ATOMIC_OP_CSWAP) {
        return wide ? uct_ep_atomic_cswap64(ep, initial_word(op), OPERAND, to,
                                            key, result, done) :
                      uct_ep_atomic_cswap32(ep, initial_word(op),
                                            (uint32_t)OPERAND, to, key, result,
                                            done);
    }
    return wide ? uct_ep_atomic64_fetch(ep, opcode, OPERAND, result, to, key,
                                        done) :
                  uct_ep_atomic32_fetch(ep, opcode, (uint32_t)OPERAND, result,
                                        to, key, done);
}

static ucs_status_t packed(ssize_t length)
{
    return (length < 0) ? (ucs_status_t)length : UCS_OK;
}

/* The id of an active message is the number of its endpoint. */
static ucs_status_t call(op_t *op)
{
    uct_completion_t *done = &local.completions[op - oracle->ops];
    uint64_t remote = iface_shared->remote_address[op->ep] + op->offset, header;
    uct_rkey_t key  = local.keys[op->ep].rkey;
    uct_ep_h ep     = local.eps[op->ep];
    uint8_t *data   = own_bytes(op);
    uct_iov_t iov   = {data, op->length, local.buffers[op->ep][0].memh, 0, 1};

    switch (code_of(op)) {
    case AM_SHORT:
        memcpy(&header, data, sizeof(header));
        return uct_ep_am_short(ep, op->ep, header, data + 8, op->length - 8);
    case AM_SHORT_IOV:
        return uct_ep_am_short_iov(ep, op->ep, &iov, 1);
    case AM_BCOPY:
        return packed(uct_ep_am_bcopy(ep, op->ep, pack, op, 0));
    case AM_ZCOPY:
        return uct_ep_am_zcopy(ep, op->ep, data, 0, &iov, 1, 0, done);
    case PUT_SHORT:
        return uct_ep_put_short(ep, data, op->length, remote, key);
    case PUT_BCOPY:
        return packed(uct_ep_put_bcopy(ep, pack, op, remote, key));
    case PUT_ZCOPY:
        return uct_ep_put_zcopy(ep, &iov, 1, remote, key, done);
    case GET_SHORT:
        return uct_ep_get_short(ep, data, op->length, remote, key);
    case GET_BCOPY:
        return uct_ep_get_bcopy(ep, unpack, op, op->length, remote, key, done);
    case GET_ZCOPY:
        return uct_ep_get_zcopy(ep, &iov, 1, remote, key, done);
    default:
        return call_atomic(op, remote, key, done);
    }
}

/* Makes one call, unless the endpoint has failed or has been cancelled. */
static ucs_status_t try_op(const step_t *step)
{
    op_t *op;

    if ((oracle->eps[step->ep].errors > 0) || oracle->eps[step->ep].cancelled) {
        return UCS_ERR_CANCELED;
    }
    op = begin_op(step->ep, step->op, step->length);
    return end_op(op, call(op));
}

/* Runs in the peer, and compares its buffer with what the operations wrote. */
static void do_compare_memory(const step_t *step)
{
    buffer_t *buffer  = &local.buffers[step->ep][1];
    uint8_t *expected = new_pattern(step->ep, 1, 0, buffer->size);

    for (const op_t *op = oracle->ops; op < oracle->ops + oracle->op_count;
         ++op) {
        void *at = expected + op->offset;

        if ((op->ep == step->ep) && (op->type == PUT)) {
            for (size_t i = op->offset; i < op->offset + op->length; ++i) {
                expected[i] = pattern(op->ep, 0, i);
            }
        } else if ((op->ep == step->ep) && (op->type == ATOMIC) &&
                   (op->length == 4)) {
            *(uint32_t *)at = (uint32_t)final_word(op);
        } else if ((op->ep == step->ep) && (op->type == ATOMIC)) {
            *(uint64_t *)at = final_word(op);
        }
    }
    shared->result = holds(buffer->data, expected, buffer->size);
    free(expected);
}
