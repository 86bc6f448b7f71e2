/*
 * The whole interface, with the names and argument lists of the first release.
 * A new case includes <uct-cts/core.h> and the headers of its areas instead.
 */
#include <uct-cts/compat.h>
