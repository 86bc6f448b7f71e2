/*
 * Writes the calling thread's stack to the rank's output, from where the runner
 * takes it. It runs in signal handlers, so it neither allocates nor takes a
 * lock of stdio.
 */
#include "rank/rank.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <string.h>
#include <unistd.h>

#define FRAMES_MAX 32

/* An abort or a bad copy passes through these, but starts elsewhere. */
static bool only_relays(const char *library)
{
    static const char *const names[] = {"libc", "libpthread", "libucs",
                                        "libasan", "linux-vdso"};

    for (size_t i = 0; i < CTS_COUNT(names); ++i) {
        if (strcmp(library, names[i]) == 0) {
            return true;
        }
    }
    return false;
}

/* Gives the facts `library`, where it happened, and `frame`, the nearest
 * function that has a name even without symbols. */
static void note_frame(const Dl_info *place, char *facts, bool *has_library,
                       bool *has_frame)
{
    const char *file = basename(place->dli_fname);
    char library[CTS_NAME_MAX];

    snprintf(library, sizeof(library), "%.*s", (int)strcspn(file, "."), file);
    if (only_relays(library)) {
        return;
    }
    if (!*has_library) {
        cts_facts_set(facts, "library", library);
        *has_library = true;
    }
    if (!*has_frame && (place->dli_sname != NULL)) {
        cts_facts_set(facts, "frame", place->dli_sname);
        *has_frame = true;
    }
}

void cts_stack_write(unsigned rank, const void *top, char *facts)
{
    bool has_library = facts == NULL, has_frame = facts == NULL;
    void *frames[FRAMES_MAX];
    int count = backtrace(frames, FRAMES_MAX), first = 0;

    while ((first < count) && (frames[first] != top)) {
        ++first;
    }
    for (int i = (first < count) ? first : 0; i < count; ++i) {
        /* A return address may already be in the next line or function. */
        const char *address = (const char *)frames[i] - (i != first);
        char line[512];
        Dl_info place;
        int length;

        if (dladdr(address, &place) == 0) {
            continue;
        }
        note_frame(&place, facts, &has_library, &has_frame);
        length = snprintf(line, sizeof(line),
                          CTS_STACK_MARK "%u %tx %.100s %.300s\n", rank,
                          address - (const char *)place.dli_fbase,
                          (place.dli_sname != NULL) ? place.dli_sname : "?",
                          place.dli_fname);
        if (write(STDERR_FILENO, line, length) < 0) {
            return;
        }
    }
}
