/*
 * A plugin of three cases whose outcome a test chooses, so that two runs can
 * differ. Each case reads its script, one word, from the file of its name in
 * $SCRIPTS.
 */
#include <uct-cts.h>

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

CTS_RULES(scripted,
          {.id = "SCRIPT-01", .level = CTS_MUST, .text = "Keep <calm>."},
          {.id = "SCRIPT-02", .level = CTS_SHOULD, .text = "Smile."},
          {.id    = "SCRIPT-03",
           .level = CTS_MUST,
           .text  = "Get up again.",
           .claim = CTS_RESILIENCE});

#define DEFECT(_word, _scope) \
    { \
        .id = "scripted-" _word, .cases = "*/scripted/*", .rule = "SCRIPT-01", \
        .status = CTS_FAIL, .message = _word, .scope = _scope, \
        .summary  = "A scripted failure.", \
        .evidence = "selftest/e2e/scripted.c" \
    }

CTS_DEFECTS(scripted, DEFECT("own", CTS_SCOPE_TRANSPORT),
            DEFECT("common", CTS_SCOPE_COMMON));

static void misbehave(const char *script, const char *path)
{
    if (strcmp(script, "skip") == 0) {
        cts_skip("scripted to skip");
    } else if (strcmp(script, "warn") == 0) {
        cts_fail("SCRIPT-02", "frowns");
    } else if (strcmp(script, "frail") == 0) {
        cts_fail("SCRIPT-03", "stays down");
    } else if (strcmp(script, "broken") == 0) {
        cts_broken("plug it in");
    } else if (strcmp(script, "crash") == 0) {
        raise(SIGKILL);
    } else if (cts_matches("flaky hang", script)) {
        unlink(path); /* The next time it passes */
    }
    if (strcmp(script, "hang") == 0) {
        pause();
    }
    printf("the log of %s\n", script);
    cts_fail(NULL, "%s", script);
}

static void run_script(const char *name)
{
    char path[PATH_MAX], script[256] = "";
    FILE *file;

    snprintf(path, sizeof(path), "%s/%s", getenv("SCRIPTS"), name);
    file = fopen(path, "re");
    if (file != NULL) {
        script[fread(script, 1, sizeof(script) - 1, file)] = '\0';
        fclose(file);
    }
    if (strcmp(script, "later") == 0) {
        /* Leaves the script "late", which fails the next time. */
        cts_check(NULL, truncate(path, strlen("late")) == 0, "%m");
    } else if (script[0] != '\0') {
        misbehave(script, path);
    }
}

#define SCRIPTED(_name) \
    static void _name(cts_t *t) \
    { \
        run_script(#_name); \
    } \
    CTS_CASE(_name, .area = "scripted", .about = "Does as it is told.", \
             .rules = "SCRIPT-01", .setup = CTS_SETUP_NOTHING, .ranks = 1)

SCRIPTED(first);
SCRIPTED(second);
SCRIPTED(third);
