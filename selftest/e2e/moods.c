/*
 * A plugin of three cases that do what the test has last told them, so that two
 * runs can differ. A case's mood is the word in the file of its name in $MOODS.
 */
#include <uct-cts.h>

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

CTS_RULES(mood, {.id = "MOOD-01", .level = CTS_MUST, .text = "Keep <calm>."},
          {.id = "MOOD-02", .level = CTS_SHOULD, .text = "Smile."});

#define DEFECT(_word, _scope) \
    { \
        .id = "mood-" _word, .cases = "*/mood/*", .rule = "MOOD-01", \
        .status = CTS_FAIL, .message = _word, .scope = _scope, \
        .summary = "A mood.", .evidence = "selftest/e2e/moods.c" \
    }

CTS_DEFECTS(mood, DEFECT("own", CTS_SCOPE_TRANSPORT),
            DEFECT("common", CTS_SCOPE_COMMON));

static void act(const char *mood, const char *path)
{
    if (strcmp(mood, "skip") == 0) {
        cts_skip("not in the mood");
    } else if (strcmp(mood, "warn") == 0) {
        cts_fail("MOOD-02", "frowns");
    } else if (strcmp(mood, "broken") == 0) {
        cts_broken("plug it in");
    } else if (strcmp(mood, "crash") == 0) {
        raise(SIGKILL);
    } else if (cts_matches("flaky hang", mood)) {
        unlink(path); /* The next time it passes */
    }
    if (strcmp(mood, "hang") == 0) {
        pause();
    }
    printf("the log of %s\n", mood);
    cts_fail(NULL, "%s", mood);
}

static void follow_mood(const char *name)
{
    char path[PATH_MAX], mood[256] = "";
    FILE *file;

    snprintf(path, sizeof(path), "%s/%s", getenv("MOODS"), name);
    file = fopen(path, "re");
    if (file != NULL) {
        mood[fread(mood, 1, sizeof(mood) - 1, file)] = '\0';
        fclose(file);
    }
    if (strcmp(mood, "later") == 0) {
        /* What is left of the word fails the next time. */
        cts_check(NULL, truncate(path, strlen("late")) == 0, "%m");
    } else if (mood[0] != '\0') {
        act(mood, path);
    }
}

#define MOODY(_name) \
    static void _name(cts_t *t) \
    { \
        follow_mood(#_name); \
    } \
    CTS_CASE(_name, .area = "mood", .about = "Does as it is told.", \
             .rules = "MOOD-01", .setup = CTS_SETUP_NOTHING, .ranks = 1)

MOODY(first);
MOODY(second);
MOODY(third);
