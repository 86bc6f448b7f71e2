#include "quarantine.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/intercept.h>
#include <uct-cts/process.h>

static CTS_PER_JOB void *_Atomic blocks[1024];
static CTS_PER_JOB _Atomic size_t count;

static void keep(void *block)
{
    size_t index = count++;

    if (index >= CTS_COUNT(blocks)) {
        free(block);
    } else if (block != NULL) {
        blocks[index] = memset(block, CTS_POISON, malloc_usable_size(block));
    }
}

void quarantine_begin(void)
{
    cts_intercept((cts_intercept_t[]){{"free", keep}, {0}});
}

void quarantine_end(void)
{
    cts_intercept((cts_intercept_t[]){{"free", free}, {0}});
    for (size_t i = 0; i < CTS_COUNT(blocks); ++i) {
        free(blocks[i]);
        blocks[i] = NULL;
    }
    count = 0;
}
