#include "cli.h"

#include "doctor/doctor.h"

static int doctor(char **operands)
{
    return cts_doctor_run(&cts_options);
}

static const cts_option_t doctor_options[] = {
        {"output", "DIR", "write the results there", cts_set_text,
         &cts_options.output, 'o'},
        {"mem", "KIND,...", "these kinds of memory (default: all present)",
         cts_add_items, &cts_options.memories},
        {0}};

CTS_COMMAND(doctor,
            .summary = "Tell whether jobs are safe here, as things are set up",
            .options = {doctor_options, cts_launcher_options,
                        cts_plugin_options, cts_job_options},
            .run     = doctor);
