#include "cli.h"

#include "model/registry.h"
#include "results/results.h"
#include "runner/libraries.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const cts_command_t **commands;
static size_t command_count;

void cts_register_command(const cts_command_t *command)
{
    *CTS_APPEND(commands, command_count) = command;
}

static void print_usage(FILE *out)
{
    fputs("Usage: uct-cts COMMAND [OPTION...]\n\n"
          "Checks that the installed UCX keeps the promises of the UCT "
          "API.\n\n",
          out);
    for (size_t i = 0; i < command_count; ++i) {
        if (commands[i]->summary != NULL) {
            fprintf(out, "  %-9s %s\n", commands[i]->name,
                    commands[i]->summary);
        }
    }
    fputs("\n`uct-cts COMMAND --help` lists a command's options.\n"
          "Exit status: 0 nothing red, 1 something red, 2 wrong use or broken "
          "set-up.\n",
          out);
}

static const cts_command_t *find_command(const char *name)
{
    char *choices = NULL;

    for (size_t i = 0; i < command_count; ++i) {
        if (strcmp(commands[i]->name, name) == 0) {
            free(choices);
            return commands[i];
        }
        if (commands[i]->summary != NULL) {
            cts_add_word(&choices, ", ", commands[i]->name);
        }
    }
    cts_die("there is no command '%s'; the choices are: %s", name, choices);
}

static void load_catalog(void)
{
    for (size_t i = 0; i < cts_options.plugins.count; ++i) {
        cts_plugin_load(cts_options.plugins.items[i]);
    }
    cts_registry_validate();
    for (size_t i = 0; i < cts_options.rules.count; ++i) {
        if (cts_rule_find(cts_options.rules.items[i]) == NULL) {
            cts_die("there is no rule '%s'; `uct-cts rules` lists them",
                    cts_options.rules.items[i]);
        }
    }
}

int main(int argc, char **argv)
{
    const cts_command_t *command;
    char **operands;
    int status;

    cts_libraries_loaded();
    cts_libraries_leave_open_mpi(argv);

    /* What counts as printable must not depend on the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");

    if (argc < 2) {
        print_usage(stderr);
        return CTS_EXIT_USAGE;
    }
    if (cts_has_word("--help -h help", argv[1])) {
        print_usage(stdout);
        return CTS_EXIT_GREEN;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("uct-cts %s for UCX %d.%d\n", cts_version, UCT_VERNO_MAJOR,
               UCT_VERNO_MINOR);
        return CTS_EXIT_GREEN;
    }

    command                  = find_command(argv[1]);
    cts_options.command_line = argv;
    operands                 = cts_parse(command, argc - 1, argv + 1);
    if (cts_options.rerun != NULL) {
        cts_options_adopt_rerun();
    }
    load_catalog();
    status = command->run(operands);
    if ((fflush(stdout) != 0) || ferror(stdout)) {
        cts_die("cannot write the standard output");
    }
    return status;
}
