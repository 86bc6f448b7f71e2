/*
 * The command line. Each subcommand is a file that registers itself and names
 * the groups of options that it takes.
 */
#ifndef CTS_CLI_H
#define CTS_CLI_H

#include "runner/options.h"

typedef struct cts_option {
    const char *name;
    const char *argument; /* Its name in the help, or NULL for a switch */
    const char *help;
    void (*set)(const struct cts_option *option, const char *value);
    void *target;
    char letter;
} cts_option_t;

#define CTS_OPTION_GROUPS_MAX 8

typedef struct cts_command {
    const char *name;
    const char *summary;  /* NULL hides the command */
    const char *operands; /* Their names in the help */
    unsigned min_operands;
    unsigned max_operands;
    const cts_option_t *options[CTS_OPTION_GROUPS_MAX]; /* Each ends zeroed */
    int (*run)(char **operands);
} cts_command_t;

void cts_register_command(const cts_command_t *command);

#define CTS_COMMAND(_name, ...) \
    static const cts_command_t cts_command_##_name = {.name = #_name, \
                                                      __VA_ARGS__}; \
    CTS_REGISTER(cts_register_command, cts_command_##_name)

/* Setters, by the type of the target. Each dies on a bad value. */
void cts_set_flag(const cts_option_t *option, const char *value); /* bool */
void cts_set_text(const cts_option_t *option, const char *value); /* char * */
void cts_set_count(const cts_option_t *option,
                   const char *value); /* unsigned, from 1 */
void cts_set_real(const cts_option_t *option,
                  const char *value); /* double, from 0 */
void cts_add_item(const cts_option_t *option,
                  const char *value); /* cts_list_t */
void cts_add_items(const cts_option_t *option,
                   const char *value); /* The same, split at commas */

uint64_t cts_parse_number(const cts_option_t *option, const char *value,
                          uint64_t min, uint64_t max);

/* What the shared groups below fill in. */
extern cts_options_t cts_options;

extern const cts_option_t cts_plugin_options[];
extern const cts_option_t cts_resource_options[];
extern const cts_option_t cts_case_options[];
extern const cts_option_t cts_subset_options[];
extern const cts_option_t cts_launcher_options[];
extern const cts_option_t cts_job_options[];
extern const cts_option_t cts_rank_options[];

/* Reads the run that --rerun names, and takes its seed, tier, settings and
 * strictness where the command line gives none. */
void cts_options_adopt_rerun(void);

/* main() calls it first. */
void cts_libraries_loaded(void);

/* Parses the arguments that follow the command's name; gives its operands. */
char **cts_parse(const cts_command_t *command, int argc, char **argv);

#endif
