/*
 * Stacks the layers that the environment names, when the library is loaded.
 */
#include "core/core.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <unistd.h>

#define LAYERS_MAX 16
#define SEPARATORS ", "

fault_calls_t fault_real, fault_bottom, fault_top, fault_upward;

static fault_layer_t *registered;
static const fault_layer_t *chosen[LAYERS_MAX];
static size_t chosen_count;
static const char *transports;

void fault_die(const char *format, ...)
{
    va_list args;

    fputs("uct-faults: ", stderr);
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    _exit(2);
}

static const fault_layer_t *find(const char *name)
{
    const fault_layer_t *layer = registered;

    while ((layer != NULL) && (strcasecmp(layer->name, name) != 0)) {
        layer = layer->link;
    }
    return layer;
}

void fault_register(fault_layer_t *layer)
{
    if (find(layer->name) != NULL) {
        fault_die("two layers are named %s", layer->name);
    }
    layer->link = registered;
    registered  = layer;
}

bool fault_is_chosen_name(const char *name)
{
    return (transports == NULL) || (fnmatch(transports, name, 0) == 0);
}

bool fault_is_active(const char *name)
{
    for (size_t i = 0; i < chosen_count; ++i) {
        if (strcmp(chosen[i]->name, name) == 0) {
            return true;
        }
    }
    return false;
}

static void choose_all(const char *names);

static void choose(const char *name)
{
    const fault_layer_t *layer = find(name);

    if ((layer == NULL) || (layer->class == FAULT_CLASS_IMPOSSIBLE)) {
        fault_die("UCT_FAULT names '%s', but there is no such fault, mode or "
                  "feature; uct-faults-list shows them",
                  name);
    }
    if (fault_is_active(layer->name)) {
        return;
    }
    for (size_t i = 0; i < chosen_count; ++i) {
        if (chosen[i]->next == layer->next) {
            fault_die("%s and %s cannot be combined", chosen[i]->name, name);
        }
    }
    if (chosen_count == LAYERS_MAX) {
        fault_die("UCT_FAULT takes at most %d names", LAYERS_MAX);
    }
    chosen[chosen_count++] = layer;
    choose_all(layer->needs);
}

static void choose_all(const char *names)
{
    char *copy = strdupa((names != NULL) ? names : ""), *rest;

    for (char *name = strtok_r(copy, SEPARATORS, &rest); name != NULL;
         name       = strtok_r(NULL, SEPARATORS, &rest)) {
        choose(name);
    }
}

/* By depth, and at one depth as they were named. */
static void sort_chosen(void)
{
    for (size_t i = 1; i < chosen_count; ++i) {
        const fault_layer_t *layer = chosen[i];
        size_t place               = i;

        for (; (place > 0) && (chosen[place - 1]->depth > layer->depth);
             --place) {
            chosen[place] = chosen[place - 1];
        }
        chosen[place] = layer;
    }
}

#define STACK(_table, _name) \
    layer->next->_name = (_table)._name; \
    (_table)._name     = layer->hooks._name ?: (_table)._name;
#define STACK_DOWNWARD(_type, _name, ...) STACK(fault_top, _name)

static void stack_chosen(void)
{
    fault_top    = fault_bottom;
    fault_upward = fault_bottom;
    for (size_t i = chosen_count; i-- > 0;) {
        const fault_layer_t *layer = chosen[i];

        FAULT_EXPORTS(STACK_DOWNWARD)
        FAULT_INLINES(STACK_DOWNWARD)
        FAULT_SLOTS(STACK_DOWNWARD)
        STACK(fault_top, post)
    }
    for (size_t i = 0; i < chosen_count; ++i) {
        const fault_layer_t *layer = chosen[i];

        STACK(fault_upward, receive)
        STACK(fault_upward, error)
    }
}

/* So that no result under this library passes for a transport's own. */
static void label_results(const char *names)
{
    const char *former = getenv("UCT_CTS_EMULATION");
    char *label;

    if (asprintf(&label, "%s%suct-faults %s", former ?: "",
                 (former != NULL) ? ", " : "", names) < 0) {
        fault_die("out of memory");
    }
    if ((former == NULL) || (strstr(former, "uct-faults") == NULL)) {
        setenv("UCT_CTS_EMULATION", label, 1);
    }
    free(label);
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);

    return ((value != NULL) && (value[0] != '\0')) ? value : NULL;
}

/* The layers have registered by now, since their constructors have a priority.
 */
__attribute__((constructor)) static void start(void)
{
    const char *names = setting("UCT_FAULT");

    transports = setting("UCT_FAULT_TL");
    fault_exports_init();
    fault_iface_init();
    fault_ops_init();
    fault_slots_init();
    choose_all(names);
    sort_chosen();
    stack_chosen();
    if (names != NULL) {
        label_results(names);
    }
}

void uct_faults_print(FILE *file)
{
    static const char *const classes[] = {"fault", "feature", "mode",
                                          "impossible"};

    for (const fault_layer_t *layer = registered; layer != NULL;
         layer                      = layer->link) {
        fprintf(file, "%s\t%s\t%s\t%s\t%s\t%s\t%s\n", layer->name,
                classes[layer->class], layer->rule ?: "", layer->on ?: "",
                layer->cases ?: "", layer->needs ?: "", layer->about ?: "");
    }
}
