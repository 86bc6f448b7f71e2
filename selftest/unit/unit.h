/* What each unit test includes: cmocka wants these headers before its own. */
#ifndef CTS_UNIT_H
#define CTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Its name before cmocka 2. */
#ifndef assert_uint_in_range
#define assert_uint_in_range assert_in_range
#endif

#define UNIT_MAIN(...) \
    int main(void) \
    { \
        const struct CMUnitTest tests[] = {__VA_ARGS__}; \
\
        return cmocka_run_group_tests(tests, NULL, NULL); \
    } \
    _Static_assert(1, "takes the caller's semicolon")

#endif
