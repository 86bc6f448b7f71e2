#include "model/finding.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static void remove_fact(char *facts, const char *key)
{
    size_t length = strlen(key);

    while (*facts != '\0') {
        char *next = strchrnul(facts, ' ');

        next += *next == ' ';
        if ((strncmp(facts, key, length) == 0) && (facts[length] == '=')) {
            memmove(facts, next, strlen(next) + 1);
        } else {
            facts = next;
        }
    }
}

void cts_facts_set(char facts[CTS_FACTS_MAX], const char *key,
                   const char *value)
{
    char *end = facts + CTS_FACTS_MAX - 1, *next;

    remove_fact(facts, key);
    next = facts + strlen(facts);
    next -= (next > facts) && (next[-1] == ' ');
    if (next + strlen(key) + strlen(" =") > end) {
        return;
    }
    next = stpcpy(stpcpy(stpcpy(next, (next > facts) ? " " : ""), key), "=");
    for (; (*value != '\0') && (next < end); ++value) {
        *next++ = (strchr(" ,\t\n", *value) != NULL) ? '_' : *value;
    }
    *next = '\0';
}

static bool fact_matches(const char *pattern, const char *fact)
{
    const char *bound = strstr(pattern, "<=");
    size_t length     = (bound != NULL) ? bound - pattern : 0;

    if (bound == NULL) {
        return fnmatch(pattern, fact, FNM_EXTMATCH) == 0;
    }
    return (strncmp(pattern, fact, length) == 0) && (fact[length] == '=') &&
           (strtoull(fact + length + 1, NULL, 10) <=
            strtoull(bound + 2, NULL, 10));
}

bool cts_facts_match(const char *globs, const char *facts)
{
    CTS_FOR_WORDS (glob, globs) {
        bool found = false;

        CTS_FOR_WORDS (fact, facts) {
            found |= fact_matches(glob, fact);
        }
        if (!found) {
            return false;
        }
    }
    return true;
}
