/*
 * The launcher, through PMIx. libpmix brings hwloc, libevent and threads, so it
 * is loaded only under a launcher and after the spawner has been forked.
 */
#include "hosts/launcher.h"

#include <dlfcn.h>
#include <pmix.h>
#include <stdlib.h>

#define KEY "uct-cts.card"

#define PMIX(_function) \
    ((__typeof__(PMIx_##_function) *)find("PMIx_" #_function))
#define CALL(_function, ...) \
    require("PMIx_" #_function, PMIX(_function)(__VA_ARGS__))

static void *library;
static pmix_proc_t self;

static void *find(const char *name)
{
    void *function = dlsym(library, name);

    if (function == NULL) {
        cts_die("cannot use libpmix: %s", dlerror());
    }
    return function;
}

static void require(const char *call, pmix_status_t status)
{
    if (status != PMIX_SUCCESS) {
        cts_die("cannot reach the other agents through the launcher: %s gives "
                "%s; if no launcher started this, add --one-host",
                call, PMIX(Error_string)(status));
    }
}

static pmix_value_t *get(pmix_rank_t rank, const char *key,
                         pmix_data_type_t type)
{
    pmix_proc_t owner   = self;
    pmix_value_t *value = NULL;
    pmix_key_t whole_key;

    owner.rank = rank;
    CTS_COPY(whole_key, key);
    CALL(Get, &owner, whole_key, NULL, 0, &value);
    if (value->type != type) {
        cts_die("the launcher gives %s in an unknown form", key);
    }
    return value;
}

void cts_launcher_open(unsigned *rank, unsigned *size)
{
    pmix_value_t *value;

    /* PMIx's own plugins take their symbols from it. */
    library = dlopen(CTS_PMIX_FOLDER "/libpmix.so", RTLD_NOW | RTLD_GLOBAL);
    if (library == NULL) {
        library = dlopen("libpmix.so.2", RTLD_NOW | RTLD_GLOBAL);
    }
    if (library == NULL) {
        cts_die("cannot load PMIx: %s", dlerror());
    }
    CALL(Init, &self, NULL, 0);
    value = get(PMIX_RANK_WILDCARD, PMIX_JOB_SIZE, PMIX_UINT32);
    *rank = self.rank;
    *size = value->data.uint32;
    free(value);
}

void cts_launcher_publish(const char *text)
{
    static const pmix_key_t key = KEY;
    pmix_value_t value  = {.type = PMIX_STRING, .data.string = (char *)text};
    pmix_info_t collect = {.key   = PMIX_COLLECT_DATA,
                           .value = {.type = PMIX_BOOL, .data.flag = true}};

    CALL(Put, PMIX_GLOBAL, key, &value);
    require("PMIx_Commit", PMIX(Commit)());
    CALL(Fence, NULL, 0, &collect, 1);
}

char *cts_launcher_read(unsigned rank)
{
    pmix_value_t *value = get(rank, KEY, PMIX_STRING);
    char *text          = value->data.string;

    free(value);
    return text;
}

void cts_launcher_close(void)
{
    CALL(Finalize, NULL, 0);
}
