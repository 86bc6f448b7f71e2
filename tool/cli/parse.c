#include "cli.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS_MAX 96
#define LONG_BASE   256
#define HELP_COLUMN 26

void cts_set_flag(const cts_option_t *option, const char *value)
{
    *(bool *)option->target = true;
}

void cts_set_text(const cts_option_t *option, const char *value)
{
    *(const char **)option->target = value;
}

uint64_t cts_parse_number(const cts_option_t *option, const char *value,
                          uint64_t min, uint64_t max)
{
    char *end;
    uint64_t number;

    errno  = 0;
    number = strtoull(value, &end, (strncmp(value, "0x", 2) == 0) ? 16 : 10);
    if ((errno != 0) || (end == value) || (*end != '\0') ||
        (strchr(value, '-') != NULL) || (number < min) || (number > max)) {
        cts_die("--%s takes a whole number from %ju to %ju, not '%s'",
                option->name, (uintmax_t)min, (uintmax_t)max, value);
    }
    return number;
}

void cts_set_count(const cts_option_t *option, const char *value)
{
    *(unsigned *)option->target = cts_parse_number(option, value, 1, INT_MAX);
}

void cts_set_real(const cts_option_t *option, const char *value)
{
    char *end;
    double number = strtod(value, &end);

    if ((end == value) || (*end != '\0') || !isfinite(number) || (number < 0)) {
        cts_die("--%s takes a number that is not negative, not '%s'",
                option->name, value);
    }
    *(double *)option->target = number;
}

void cts_add_item(const cts_option_t *option, const char *value)
{
    cts_list_t *list = option->target;

    *CTS_APPEND(list->items, list->count) = value;
}

void cts_add_items(const cts_option_t *option, const char *value)
{
    size_t before = ((cts_list_t *)option->target)->count;

    CTS_FOR_WORDS (word, value) {
        cts_add_item(option, cts_format("%s", word));
    }
    if (((cts_list_t *)option->target)->count == before) {
        cts_die("--%s needs a value: %s", option->name, option->argument);
    }
}

static _Noreturn void show_help(const cts_command_t *command,
                                const cts_option_t *const *options)
{
    printf("Usage: uct-cts %s [OPTION...]%s%s\n\n%s.\n\n", command->name,
           (command->operands != NULL) ? " " : "",
           (command->operands != NULL) ? command->operands : "",
           command->summary);
    for (; *options != NULL; ++options) {
        const cts_option_t *option = *options;
        int width                  = (option->letter != '\0') ?
                                             printf("  -%c, ", option->letter) :
                                             printf("      ");

        width += printf("--%s %s", option->name,
                        (option->argument != NULL) ? option->argument : "");
        printf("%*s %s\n", CTS_MAX(HELP_COLUMN - width, 0), "", option->help);
    }
    exit(CTS_EXIT_GREEN);
}

static _Noreturn void die_of_option(const cts_command_t *command,
                                    const cts_option_t *const *options,
                                    const char *word)
{
    char *choices = NULL;

    for (; *options != NULL; ++options) {
        cts_add_word(&choices, ", --", (*options)->name);
    }
    cts_die("`%s` has no option '%s'; the choices are: --%s", command->name,
            word, (choices != NULL) ? choices : "help");
}

static size_t gather(const cts_command_t *command, const cts_option_t **options,
                     struct option *longs, char *letters)
{
    size_t count = 0;

    letters = stpcpy(letters, ":h");
    for (size_t g = 0;
         (g < CTS_OPTION_GROUPS_MAX) && (command->options[g] != NULL); ++g) {
        for (const cts_option_t *o = command->options[g];
             (o->name != NULL) && (count < OPTIONS_MAX); ++o) {
            options[count] = o;
            longs[count]   = (struct option){
                      o->name,
                    (o->argument != NULL) ? required_argument : no_argument,
                      NULL,
                    (o->letter != '\0') ? o->letter : LONG_BASE + (int)count};
            if (o->letter != '\0') {
                letters += sprintf(letters, "%c%s", o->letter,
                                   (o->argument != NULL) ? ":" : "");
            }
            ++count;
        }
    }
    longs[count] = (struct option){"help", no_argument, NULL, 'h'};
    return count;
}

char **cts_parse(const cts_command_t *command, int argc, char **argv)
{
    const cts_option_t *options[OPTIONS_MAX + 1] = {NULL};
    struct option longs[OPTIONS_MAX + 2]         = {0};
    char letters[(2 * OPTIONS_MAX) + 3];
    size_t count = gather(command, options, longs, letters);
    unsigned operands;
    int code;

    while ((code = getopt_long(argc, argv, letters, longs, NULL)) != -1) {
        size_t i = 0;

        while ((i < count) && (longs[i].val != code)) {
            ++i;
        }
        if (code == 'h') {
            show_help(command, options);
        } else if ((code == ':') ||
                   ((i < count) && options[i]->argument && !optarg[0])) {
            cts_die("%s needs a value",
                    (code == ':') ? argv[optind - 1] : options[i]->name);
        } else if (i == count) {
            die_of_option(command, options, argv[optind - 1]);
        }
        options[i]->set(options[i], optarg);
    }

    operands = argc - optind;
    if (operands > command->max_operands) {
        cts_die("`%s` does not take '%s'; see `uct-cts %s --help`",
                command->name, argv[optind + command->max_operands],
                command->name);
    }
    if (operands < command->min_operands) {
        cts_die("`%s` needs %s", command->name, command->operands);
    }
    return argv + optind;
}
