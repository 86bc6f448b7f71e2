#include "runner/stack.h"

#include <stdlib.h>
#include <string.h>

#define FRAMES_KEPT    12
#define ASSERTION_KEPT 60

typedef struct frame {
    const char *file;
    uintptr_t offset;
    const char *function;
    const char *source; /* NULL if it is not known */
    int line;
} frame_t;

#ifdef HAVE_LIBDW
#include <elfutils/libdwfl.h>

/* Each file is read once, and stays open. */
static Dwfl_Module *module_of(const char *file)
{
    static const Dwfl_Callbacks callbacks = {
            .find_debuginfo = dwfl_standard_find_debuginfo};
    static struct opened {
        char *file;
        Dwfl_Module *module;
    } * opened;
    static size_t count;
    Dwfl *session;

    for (size_t i = 0; i < count; ++i) {
        if (strcmp(opened[i].file, file) == 0) {
            return opened[i].module;
        }
    }
    unsetenv("DEBUGINFOD_URLS"); /* libdw would ask those servers */
    session = dwfl_begin(&callbacks);
    *CTS_APPEND(opened, count) =
            (struct opened){cts_format("%s", file),
                            dwfl_report_elf(session, file, file, -1, 0, false)};
    dwfl_report_end(session, NULL, NULL);
    return opened[count - 1].module;
}

static void look_up(frame_t *frame)
{
    Dwfl_Module *module  = module_of(frame->file);
    const char *function = dwfl_module_addrname(module, frame->offset);

    frame->function = (function != NULL) ? function : frame->function;
    frame->source   = dwfl_lineinfo(dwfl_module_getsrc(module, frame->offset),
                                    NULL, &frame->line, NULL, NULL, NULL);
}
#else
static void look_up(frame_t *frame)
{
}
#endif

static void add_frame(cts_result_t *result, frame_t frame, bool is_local)
{
    size_t depth = result->stack.count;
    char *text;

    if (is_local) {
        look_up(&frame);
    }
    text = (frame.source != NULL) ?
                   cts_format("#%zu %s at %s:%d", depth, frame.function,
                              basename(frame.source), frame.line) :
                   cts_format("#%zu %s in %s+0x%jx", depth, frame.function,
                              basename(frame.file), (uintmax_t)frame.offset);
    cts_result_add(result, &result->stack, text);
    free(text);
}

static void take_line(cts_result_t *result, char *text, unsigned rank,
                      bool is_local)
{
    unsigned long owner = strtoul(text, &text, 10);
    frame_t frame       = {.offset = strtoul(text, &text, 16)};

    text += *text == ' ';
    frame.function = strsep(&text, " ");
    frame.file     = text;
    if ((owner == rank) && (text != NULL) &&
        (result->stack.count < FRAMES_KEPT)) {
        add_frame(result, frame, is_local);
    }
}

void cts_stack_take(cts_result_t *result, char *log, unsigned rank,
                    bool is_local)
{
    char *kept = log, *mark;

    while ((mark = strstr(log, CTS_STACK_MARK)) != NULL) {
        kept = (char *)memmove(kept, log, mark - log) + (mark - log);
        log  = strchrnul(mark, '\n');
        if (*log == '\n') {
            *log++ = '\0';
        }
        take_line(result, mark + strlen(CTS_STACK_MARK), rank, is_local);
    }
    memmove(kept, log, strlen(log) + 1);
}

void cts_note_assertion(cts_finding_t *crash, const char *log, size_t length)
{
    static const char opening[] = "Assertion `";
    const char *start =
            (length > 0) ? memmem(log, length, opening, strlen(opening)) : NULL;

    if (start != NULL) {
        size_t offset = start + strlen(opening) - log;
        char *text    = cts_printable(log + offset,
                                      CTS_MIN(length - offset, ASSERTION_KEPT));

        text[strcspn(text, "'\n")] = '\0';
        cts_facts_set(crash->state.facts, "assertion", text);
        free(text);
    }
}
