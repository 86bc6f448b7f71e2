#include "sim.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static sim_settings_t settings;

void sim_die(const char *format, ...)
{
    va_list args;

    va_start(args, format);
    fputs("rocm-sim: ", stderr);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    abort();
}

/* The position of the variable's value among words that spaces separate. */
static unsigned choose(const char *variable, const char *words, unsigned usual)
{
    const char *value = getenv(variable);
    unsigned index    = 0;

    if ((value == NULL) || (value[0] == '\0')) {
        return usual;
    }
    for (const char *word = words; *word != '\0'; ++index) {
        size_t length = strcspn(word, " ");

        if ((strlen(value) == length) &&
            (strncasecmp(word, value, length) == 0)) {
            return index;
        }
        word += length + (word[length] == ' ');
    }
    fprintf(stderr, "rocm-sim: %s is '%s'; the choices are: %s\n", variable,
            value, words);
    exit(2);
}

static void read_settings(void)
{
    settings.gpus      = choose("ROCM_SIM_GPUS", "0 1 2 3 4", 2);
    settings.large_bar = choose("ROCM_SIM_BAR", "small large", 1);
    settings.fault     = choose("ROCM_SIM_FAULT",
                                "none drop_byte extra_byte early_signal "
                                    "same_handle keep_mapping wrong_gpu second_iface",
                                SIM_FAULT_NONE);
}

const sim_settings_t *sim_settings(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_settings);
    return &settings;
}
