#include "explore/write_call.h"

#include <stdlib.h>
#include <string.h>

size_t cts_step_length(const cts_step_t *step)
{
    const cts_op_info_t *info = cts_op_info(step->op);

    return (info->op_type == CTS_ATOMIC) ? info->width : step->length;
}

uint64_t cts_first_word(size_t offset, size_t width)
{
    uint8_t bytes[sizeof(uint64_t)];
    uint32_t narrow;
    uint64_t wide;

    /* BYTE() of reproducer.h, for side 1. */
    for (size_t i = 0; i < sizeof(bytes); ++i) {
        bytes[i] = ((offset + i) * 7) + ((offset + i) / 251) + 101;
    }
    memcpy(&narrow, bytes, sizeof(narrow));
    memcpy(&wide, bytes, sizeof(wide));
    return (width == sizeof(narrow)) ? narrow : wide;
}

static char *write_atomic(const cts_step_t *step, const char *at, size_t first)
{
    static const char *const opcodes[] = {[UCT_ATOMIC_OP_ADD]  = "ADD",
                                          [UCT_ATOMIC_OP_AND]  = "AND",
                                          [UCT_ATOMIC_OP_OR]   = "OR",
                                          [UCT_ATOMIC_OP_XOR]  = "XOR",
                                          [UCT_ATOMIC_OP_SWAP] = "SWAP"};
    const cts_op_info_t *info          = cts_op_info(step->op);
    uintmax_t value                    = CTS_PROGRAM_OPERAND &
                      ((info->width == 4) ? UINT32_MAX : UINT64_MAX);
    size_t bits = info->width * 8;

    if (info->form == CTS_FORM_POST) {
        return cts_format("uct_ep_atomic%zu_post(ep[%u], UCT_ATOMIC_OP_%s, "
                          "%#jx, REMOTE(%u, %s))",
                          bits, step->ep, opcodes[info->opcode], value,
                          step->ep, at);
    }
    if (info->opcode == UCT_ATOMIC_OP_CSWAP) {
        return cts_format("track(%1$u, uct_ep_atomic_cswap%2$zu(ep[%1$u], "
                          "%3$#jx, %4$#jx, REMOTE(%1$u, %5$s), (void "
                          "*)MINE(%1$u, %5$s), &done[%1$u]))",
                          step->ep, bits,
                          (uintmax_t)cts_first_word(first, info->width), value,
                          at);
    }
    return cts_format("track(%1$u, uct_ep_atomic%2$zu_fetch(ep[%1$u], "
                      "UCT_ATOMIC_OP_%3$s, %4$#jx, (void *)MINE(%1$u, %5$s), "
                      "REMOTE(%1$u, %5$s), &done[%1$u]))",
                      step->ep, bits, opcodes[info->opcode], value, at);
}

char *cts_write_call(const cts_step_t *step, const char *at, size_t first)
{
    /* # is the endpoint's number, which is also the id of its messages. @ is
     * the offset, and $ the length. */
    static const char *const calls[] = {
            [CTS_AM_SHORT] = "uct_ep_am_short(ep[#], #, *(uint64_t *)MINE(#, "
                             "@), MINE(#, @) + 8, $ - 8)",
            [CTS_AM_SHORT_IOV] =
                    "uct_ep_am_short_iov(ep[#], #, IOV(#, @, $), 1)",
            [CTS_AM_BCOPY] = "uct_ep_am_bcopy(ep[#], #, pack, IOV(#, @, $), 0)",
            [CTS_AM_ZCOPY] = "track(#, uct_ep_am_zcopy(ep[#], #, \"\", 0, "
                             "IOV(#, @, $), 1, 0, &done[#]))",
            [CTS_PUT_SHORT] =
                    "uct_ep_put_short(ep[#], MINE(#, @), $, REMOTE(#, @))",
            [CTS_PUT_BCOPY] =
                    "uct_ep_put_bcopy(ep[#], pack, IOV(#, @, $), REMOTE(#, @))",
            [CTS_PUT_ZCOPY] = "track(#, uct_ep_put_zcopy(ep[#], IOV(#, @, $), "
                              "1, REMOTE(#, @), &done[#]))",
            [CTS_GET_SHORT] =
                    "uct_ep_get_short(ep[#], MINE(#, @), $, REMOTE(#, @))",
            [CTS_GET_BCOPY] = "track(#, uct_ep_get_bcopy(ep[#], unpack, "
                              "MINE(#, @), $, REMOTE(#, @), &done[#]))",
            [CTS_GET_ZCOPY] = "track(#, uct_ep_get_zcopy(ep[#], IOV(#, @, $), "
                              "1, REMOTE(#, @), &done[#]))"};
    char *text;
    size_t size;
    FILE *out;

    if (cts_op_info(step->op)->op_type == CTS_ATOMIC) {
        return write_atomic(step, at, first);
    }
    out = open_memstream(&text, &size);
    for (const char *c = calls[step->op]; *c != '\0'; ++c) {
        if (*c == '@') {
            fputs(at, out);
        } else if ((*c == '#') || (*c == '$')) {
            fprintf(out, "%zu", (*c == '#') ? step->ep : step->length);
        } else {
            fputc(*c, out);
        }
    }
    fclose(out);
    return text;
}
