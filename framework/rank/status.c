#include "rank/rank.h"

#include <string.h>

#define NAME(_name) \
    case UCS_ERR_##_name: \
        return #_name

const char *cts_ucs_name(ucs_status_t status)
{
    switch (status) {
    case UCS_OK:
        return "OK";
    case UCS_INPROGRESS:
        return "INPROGRESS";
        NAME(NO_MESSAGE);
        NAME(NO_RESOURCE);
        NAME(IO_ERROR);
        NAME(NO_MEMORY);
        NAME(INVALID_PARAM);
        NAME(UNREACHABLE);
        NAME(INVALID_ADDR);
        NAME(NOT_IMPLEMENTED);
        NAME(MESSAGE_TRUNCATED);
        NAME(NO_PROGRESS);
        NAME(BUFFER_TOO_SMALL);
        NAME(NO_ELEM);
        NAME(NO_DEVICE);
        NAME(BUSY);
        NAME(CANCELED);
        NAME(SHMEM_SEGMENT);
        NAME(ALREADY_EXISTS);
        NAME(OUT_OF_RANGE);
        NAME(TIMED_OUT);
        NAME(EXCEEDS_LIMIT);
        NAME(UNSUPPORTED);
        NAME(REJECTED);
        NAME(NOT_CONNECTED);
        NAME(CONNECTION_RESET);
        NAME(ENDPOINT_TIMEOUT);
    default:
        return ucs_status_string(status);
    }
}

/* The text of a call starts with the name of its function. */
static void add_call_fact(const char *call)
{
    cts_fact("call", "%.*s", (int)strcspn(call, "("), call);
}

void cts_compare_status(const char *rule, const char *call, ucs_status_t found,
                        ucs_status_t expected)
{
    if (found != expected) {
        add_call_fact(call);
        cts_fail(rule, "wrong-status", "%s gave %s, expected %s", call,
                 cts_status_fact(found), cts_ucs_name(expected));
    }
}

bool cts_poll_status(const char *rule, const char *call, ucs_status_t status)
{
    if ((status != UCS_OK) && (status != UCS_INPROGRESS) &&
        (status != UCS_ERR_NO_RESOURCE)) {
        add_call_fact(call);
        cts_fail(rule, "wrong-status", "%.*s gave %s", (int)strcspn(call, "("),
                 call, cts_status_fact(status));
    }
    return status == UCS_OK;
}
