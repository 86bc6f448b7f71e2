#include "cli.h"

#include "qualify/verify.h"

static const char *draft;

static int verify(char **operands)
{
    return cts_verify(operands[0], draft) ? CTS_EXIT_GREEN : CTS_EXIT_RED;
}

static const cts_option_t verify_options[] = {
        {"list", "FILE", "accept this unofficial case list", cts_set_text,
         &draft},
        {0}};

CTS_COMMAND(verify,
            .summary  = "Check that a qualification is complete and consistent",
            .operands = "DIR", .min_operands = 1, .max_operands = 1,
            .options = {verify_options}, .run = verify);
