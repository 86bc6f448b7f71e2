#include "model/resource.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#define NOTE_ALIGN(_size) (((size_t)(_size) + 3) & ~(size_t)3)

static void read_build_id(const uint8_t *notes, size_t size,
                          cts_library_t *library)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        const uint8_t *id =
                (const uint8_t *)(note + 1) + NOTE_ALIGN(note->n_namesz);

        if ((note->n_type == NT_GNU_BUILD_ID) &&
            (note->n_descsz < sizeof(library->build_id) / 2)) {
            for (size_t i = 0; i < note->n_descsz; ++i) {
                sprintf(&library->build_id[2 * i], "%02x", id[i]);
            }
        }
        at = (id - notes) + NOTE_ALIGN(note->n_descsz);
    }
}

bool cts_is_ucx_library(const char *name, const char *path)
{
    char glob[64];

    snprintf(glob, sizeof(glob), "%s.so* %s-*.so*", name, name);
    return cts_matches(glob, basename(path)) &&
           !cts_matches("libuct-cts* libuct-faults*", basename(path));
}

char *cts_module_path(const char *module)
{
    const char *name;
    Dl_info libucs;

    dladdr(ucs_status_string, &libucs);
    name = basename(libucs.dli_fname);
    return cts_format("%.*sucx/libuct_%s%.*s.so.0",
                      (int)(name - libucs.dli_fname), libucs.dli_fname, module,
                      (int)(strcspn(name, ".") - strlen("libucs")),
                      name + strlen("libucs"));
}

static int visit_object(struct dl_phdr_info *object, size_t size, void *arg)
{
    cts_library_t *library = arg;

    if (!cts_is_ucx_library("libuct", object->dlpi_name)) {
        return 0;
    }
    if (realpath(object->dlpi_name, library->path) == NULL) {
        CTS_COPY(library->path, object->dlpi_name);
    }
    for (unsigned i = 0; i < object->dlpi_phnum; ++i) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

        if (segment->p_type == PT_NOTE) {
            read_build_id(
                    (const uint8_t *)(object->dlpi_addr + segment->p_vaddr),
                    segment->p_memsz, library);
        }
    }
    return 1;
}

/* libuct does not tell its version, but the libucp beside it does. */
static const char *ask_version(const char *libuct)
{
    const char *name = strrchr(libuct, '/') + 1;
    char *path       = cts_format("%.*slibucp%s", (int)(name - libuct), libuct,
                                  name + strlen("libuct"));
    void *ucp        = dlopen(path, RTLD_LAZY);
    const char *(*version)(void);

    free(path);
    version = (ucp == NULL) ? NULL : dlsym(ucp, "ucp_get_version_string");
    return (version == NULL) ? UCT_VERNO_STRING : version();
}

void cts_library_identify(cts_library_t *library)
{
    if (dl_iterate_phdr(visit_object, library) == 0) {
        cts_die("libuct is not loaded as a shared library");
    }
    CTS_COPY(library->version, ask_version(library->path));
}

char *cts_library_mismatch(const cts_library_t *library)
{
    /* The inline uct_worker_progress() walks a queue that changed in 1.16. */
    bool new_queue = dlsym(RTLD_DEFAULT, "ucs_callbackq_add_oneshot") != NULL;
    char built_for[32];

    snprintf(built_for, sizeof(built_for), "%d.%d", UCT_VERNO_MAJOR,
             UCT_VERNO_MINOR);
    if ((cts_version_compare(library->version, built_for) == 0) &&
        (new_queue == (UCT_API >= UCT_VERSION(1, 16)))) {
        return NULL;
    }
    return cts_format("this uct-cts was built for UCX %s, but %s is UCX %s; "
                      "build once for each installation, with PKG_CONFIG_PATH "
                      "pointing at it",
                      built_for, library->path, library->version);
}

int cts_version_compare(const char *version, const char *bound)
{
    char *ours = (char *)version, *theirs = (char *)bound;

    for (;;) {
        long difference = strtol(ours, &ours, 10) - strtol(theirs, &theirs, 10);

        if ((difference != 0) || (*theirs++ != '.')) {
            return (difference > 0) - (difference < 0);
        }
        ours += *ours == '.';
    }
}
