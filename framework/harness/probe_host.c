/* The probes that look for mistakes in how UCX is installed and set up. */
#include "harness/harness.h"
#include "model/registry.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <uct-cts/config.h>
#include <uct-cts/internal.h>
#include <unistd.h>

/* Frees the text. */
static void remark(cts_t *t, const char *subject, char *text, bool is_serious)
{
    cts_remark_t record = {.is_serious = is_serious};

    if (text != NULL) {
        CTS_COPY(record.subject, subject);
        CTS_COPY(record.text, text);
        cts_emit(t, &record, sizeof(record));
        free(text);
    }
}

static void load_modules(void)
{
    cts_log_allow();
    cts_component("");
}

/* The arguments are lines of NAME=VALUE. */
static void site(cts_t *t)
{
    char *lines = cts_format("%s", cts_arguments(t)), *rest = lines;

    load_modules();
    while ((rest != NULL) && (rest[0] != '\0')) {
        const char *name  = strsep(&rest, "=");
        const char *value = strsep(&rest, "\n");
        bool is_refused;
        char *text = cts_site_check(name, value, &is_refused);

        remark(t, name, text, is_refused);
    }
    free(lines);
}

PROBE(site, 1);

/* For free(): why UCX has not loaded a module, or NULL if it has. */
static char *why_not_loaded(const char *path, const char *otherwise)
{
    if (dlopen(path, RTLD_LAZY | RTLD_NOLOAD) != NULL) {
        return NULL;
    }
    if (access(path, F_OK) != 0) {
        return cts_format("this UCX was built or installed without %s; install "
                          "that module",
                          path);
    }
    if (dlopen(path, RTLD_LAZY) == NULL) {
        return cts_format("its module does not load (%s); install what it "
                          "lacks, or add that to LD_LIBRARY_PATH",
                          dlerror());
    }
    return cts_format("UCX has not loaded %s; %s", path, otherwise);
}

static char *why_no_module(const char *module)
{
    char *path = cts_module_path(module);
    char *why =
            why_not_loaded(path, "see that UCX_MODULES does not leave it out");

    free(path);
    return why;
}

static bool has_file(const char *pattern)
{
    glob_t found;

    if (glob(pattern, GLOB_NOSORT, NULL, &found) != 0) {
        return false;
    }
    globfree(&found);
    return true;
}

static void explain_absence(cts_t *t, const cts_transport_t *transport)
{
    char *why = NULL;

    if ((transport->hardware != NULL) && !has_file(transport->hardware)) {
        remark(t, transport->names,
               cts_format("this host has no %s", transport->hardware), false);
        return;
    }
    if (transport->module != NULL) {
        why = why_no_module(transport->module);
    }
    if ((why == NULL) && (transport->why_absent != NULL)) {
        why = transport->why_absent();
    }
    if (why == NULL) {
        why = cts_format("UCX lists no device for it; `UCX_LOG_LEVEL=debug "
                         "ucx_info -d` may say why");
    }
    remark(t, transport->names, why, true);
}

/* UCX passes over a plugin that it cannot load without a word. */
static void check_plugins(cts_t *t, const char *folder)
{
    char *pattern = cts_format("%s/libuct_*.so*", folder);
    glob_t files  = {0};

    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; ++i) {
        const char *path = files.gl_pathv[i];
        char *name       = cts_format("%s", path + strlen(folder) + 1);

        /* The sorted list has libuct_X.so before libuct_X.so.0. */
        *strchr(name, '.') = '\0';
        if (cts_matches("*.so.0", path) ||
            (cts_matches("*.so", path) &&
             ((i + 1 == files.gl_pathc) ||
              (strncmp(files.gl_pathv[i + 1], path, strlen(path)) != 0)))) {
            remark(t, name + strlen("libuct_"),
                   why_not_loaded(path, "a plugin needs UCX 1.22, and a name "
                                        "that ends in .so.0"),
                   true);
        }
        free(name);
    }
    globfree(&files);
    free(pattern);
}

static bool is_offered(const cts_transport_t *transport, const char *offered)
{
    CTS_FOR_WORDS (tl, offered) {
        if (cts_matches(transport->names, tl)) {
            return true;
        }
    }
    return false;
}

/* The arguments are the transports that UCX offers within this host. */
static void absences(cts_t *t)
{
    const cts_registry_t *registry = cts_registry();
    const char *plugins            = getenv("UCX_PLUGIN_PATH");
    char *folders = cts_format("%s", (plugins != NULL) ? plugins : "");

    load_modules();
    for (size_t i = 0; i < registry->transport_count; ++i) {
        const cts_transport_t *transport = registry->transports[i];

        if (((transport->module != NULL) || (transport->why_absent != NULL)) &&
            !is_offered(transport, cts_arguments(t))) {
            explain_absence(t, transport);
        }
    }
    for (char *rest = folders, *folder;
         (folder = strsep(&rest, ":")) != NULL;) {
        if (folder[0] != '\0') {
            check_plugins(t, folder);
        }
    }
    free(folders);
}

PROBE(absences, 1);
