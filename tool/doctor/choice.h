/* What UCP picked for one endpoint, as read from its own description. */
#ifndef CTS_DOCTOR_CHOICE_H
#define CTS_DOCTOR_CHOICE_H

#include "results/json.h"

/* An object with two members. `offered` is an array of each "tl/device" in the
 * context. `lanes` says in plain words, by "tl/device", what the endpoint uses
 * it for. Lines of any other form are passed over. */
json_t *cts_choice_parse(const char *description);

/* For free(): the transports of the lanes, as in "sysv, cma"; NULL if none. */
char *cts_choice_transports(const json_t *choice);

#endif
