/*
 * The hidden command that --wrap starts a rank with, in place of a bare fork.
 */
#include "cli.h"

#include "testbed/process.h"

#include <stdlib.h>

static int rank(char **operands)
{
    cts_process_enter((int)strtol(operands[0], NULL, 10),
                      strtoul(operands[1], NULL, 10), &cts_task_program);
}

CTS_COMMAND(rank, .operands = "JOB_SHM PROCESS", .min_operands = 2,
            .max_operands = 2, .options = {cts_plugin_options}, .run = rank);
