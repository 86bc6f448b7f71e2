/*
 * A plugin of $CROWD cases that open nothing, for benchmarks/reports.py. Each
 * twentieth fails with a log, and each twentieth is a known defect.
 */
#include <uct-cts/catalog.h>

#include <stdio.h>
#include <stdlib.h>

CTS_RULES(crowd,
          {.id = "CROWD-01", .level = CTS_MUST, .text = "Keep in line."});

CTS_DEFECTS(crowd, {.id       = "crowd",
                    .cases    = "*/crowd/*",
                    .rule     = "CROWD-01",
                    .status   = CTS_FAIL,
                    .finding  = "crowd",
                    .facts    = "failure=known",
                    .summary  = "A known defect.",
                    .evidence = "benchmarks/crowd.c"});

static void member(cts_t *t)
{
    long number = strtol(cts_instance(t)->param, NULL, 10);

    if (number % 10 == 0) {
        printf("%01000ld\n", number);
        cts_fail(NULL, "crowd", "%s",
                 cts_fact("failure", (number % 20 == 0) ? "known" : "new"));
    }
}

CTS_CASE(member, .area = "crowd", .about = "One of many.", .rules = "CROWD-01",
         .setup = CTS_SETUP_NOTHING, .ranks = 1);

__attribute__((constructor)) static void number_members(void)
{
    const char *count = getenv("CROWD");
    char *words;
    size_t size;
    FILE *text = open_memstream(&words, &size);

    for (long i = (count != NULL) ? strtol(count, NULL, 10) : 1; i > 0; --i) {
        fprintf(text, "%ld ", i);
    }
    fclose(text);
    cts_case_member.params = words;
}
