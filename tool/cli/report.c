#include "cli.h"

#include "report/render.h"
#include "results/folder.h"

static int report(char **operands)
{
    cts_render(operands[0]);
    printf("%s/" CTS_HTML_FILE "\n", operands[0]);
    return CTS_EXIT_GREEN;
}

CTS_COMMAND(report, .summary = "Render a folder's reports again from its JSON",
            .operands = "DIR", .min_operands = 1, .max_operands = 1,
            .run = report);
