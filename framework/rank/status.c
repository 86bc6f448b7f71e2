#include "entity/entity.h"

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

void cts_compare_status(const char *rule, const char *what, ucs_status_t found,
                        ucs_status_t expected)
{
    cts_check(rule, found == expected, "%s gave %s, expected %s", what,
              cts_ucs_name(found), cts_ucs_name(expected));
}
