#include "cli.h"

#include "report/compare.h"

static double tolerance = 10;

static int compare(char **operands)
{
    return (cts_compare_runs(operands[0], operands[1], tolerance) > 0) ?
                   CTS_EXIT_RED :
                   CTS_EXIT_GREEN;
}

static const cts_option_t compare_options[] = {
        {"tolerance", "PERCENT",
         "leave out smaller changes in speed (default: 10)", cts_set_real,
         &tolerance},
        {0}};

CTS_COMMAND(compare, .summary = "Show what changed between two runs",
            .operands = "BEFORE AFTER", .min_operands = 2, .max_operands = 2,
            .options = {compare_options}, .run = compare);
