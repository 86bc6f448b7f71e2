#include "util/util.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void (*on_death)(const char *message);
static bool (*relief)(void);

void cts_die_through(void (*last_words)(const char *message))
{
    on_death = last_words;
}

void cts_die(const char *format, ...)
{
    void (*last_words)(const char *) = on_death;
    char message[4096];
    va_list args;

    if (last_words != NULL) {
        on_death = NULL;
        va_start(args, format);
        vsnprintf(message, sizeof(message), format, args);
        va_end(args);
        last_words(message);
    }
    fflush(stdout);
    fputs("uct-cts: ", stderr);
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    _exit(CTS_EXIT_USAGE);
}

void cts_relieve_with(bool (*relieve)(void))
{
    relief = relieve;
}

bool cts_relieve(void)
{
    return (relief != NULL) && relief();
}

/* Returns only if an allocation that has failed is worth another attempt. */
static void make_room(void)
{
    if (!cts_relieve()) {
        cts_die("out of memory");
    }
}

void *cts_alloc(size_t size)
{
    void *memory;

    while ((memory = calloc(1, CTS_MAX(size, 1))) == NULL) {
        make_room();
    }
    return memory;
}

void *cts_grow(void *array, size_t count, size_t element_size)
{
    /* The capacity is the next power of two, so it need not be stored. */
    if ((count & (count - 1)) == 0) {
        void *larger;

        while ((larger = reallocarray(array, CTS_MAX(2 * count, 1),
                                      element_size)) == NULL) {
            make_room();
        }
        array = larger;
    }
    memset((char *)array + (count * element_size), 0, element_size);
    return array;
}

char *cts_format(const char *format, ...)
{
    va_list args;
    char *text;
    int length;

    for (;; make_room()) {
        va_start(args, format);
        length = vasprintf(&text, format, args);
        va_end(args);
        if (length >= 0) {
            return text;
        }
    }
}

double cts_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

double cts_cpu_time(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + ((double)used.tv_nsec / 1e9);
}

void cts_boot_id(char id[CTS_BOOT_ID_SIZE])
{
    FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");

    memset(id, 0, CTS_BOOT_ID_SIZE);
    if (file != NULL) {
        id[fread(id, 1, CTS_BOOT_ID_SIZE - 1, file)] = '\0';
        fclose(file);
    }
}

size_t cts_page_size(void)
{
    return (size_t)getpagesize();
}
