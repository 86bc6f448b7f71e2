#include "model/name.h"

#include <stdlib.h>
#include <string.h>

#define MEMORY_SEPARATOR "_to_"

/* Gives "zcopy" if all of the case's operations are puts, else "put_zcopy". */
static const char *op_word(const cts_case_t *test_case, cts_op_t op)
{
    static const uint64_t op_types[] = {CTS_EACH_AM_FORM, CTS_EACH_PUT_FORM,
                                        CTS_EACH_GET_FORM};
    const char *name                 = cts_op_info(op)->name;

    for (size_t i = 0; i < CTS_COUNT(op_types); ++i) {
        if ((test_case->each & CTS_EACH_OP & ~op_types[i]) == 0) {
            return strchr(name, '_') + 1;
        }
    }
    return name;
}

char *cts_case_stem(const cts_case_t *test_case, cts_op_t op, const char *param)
{
    return cts_format("%s/%s%s%s%s%s", test_case->area, test_case->name,
                      (op != CTS_OP_NONE) ? "/" : "",
                      (op != CTS_OP_NONE) ? op_word(test_case, op) : "",
                      (param[0] != '\0') ? "/" : "", param);
}

char *cts_name_build(const cts_case_t *test_case,
                     const cts_instance_t *instance, cts_mode_t default_mode)
{
    char *stem = cts_case_stem(test_case, instance->op, instance->param);
    char *name;
    size_t size;
    FILE *text = open_memstream(&name, &size);

    fprintf(text, "%s/%s/%s", instance->resource->tl,
            instance->resource->device, stem);
    free(stem);
    if (instance->mode != default_mode) {
        fputs("/to_ep", text);
    }
    if (instance->ipv6) {
        fputs("/ipv6", text);
    }
    if ((test_case->each & CTS_EACH_GPU_MEMORY) &&
        (instance->local->gpu != NULL)) {
        fprintf(text, "/%s", instance->local->name);
    } else if ((test_case->each & CTS_EACH_MEMORY) &&
               ((instance->local->gpu != NULL) ||
                (instance->remote->gpu != NULL))) {
        fprintf(text, "/%s" MEMORY_SEPARATOR "%s", instance->local->name,
                instance->remote->name);
    }
    if (instance->variant[0] != '\0') {
        fprintf(text, "/%s", instance->variant);
    }
    fclose(text);
    return name;
}

/* Copies the part that `text` starts with, and gives the rest from its slash
 * on. */
static const char *take_part(const char *text, char part[CTS_WORD_MAX])
{
    size_t length = strcspn(text, "/");

    snprintf(part, CTS_WORD_MAX, "%.*s", (int)length, text);
    return text + length;
}

void cts_name_parse(const char *text,
                    const cts_memory_t *(*find_memory)(const char *kind),
                    cts_name_t *name)
{
    char *const parts[] = {name->device, name->area, name->test_case};

    *name = (cts_name_t){0};
    text  = take_part(text, name->tl);
    for (size_t i = 0; (i < CTS_COUNT(parts)) && (*text == '/'); ++i) {
        text = take_part(text + 1, parts[i]);
    }
    while ((find_memory != NULL) && (*text == '/')) {
        char part[CTS_WORD_MAX];
        const char *next = take_part(text + 1, part);
        char *separator  = strstr(part, MEMORY_SEPARATOR);
        const cts_memory_t *local;

        if (separator != NULL) {
            *separator = '\0';
        }
        local = find_memory(part);
        if ((local != NULL) && ((separator != NULL) || (local->gpu != NULL))) {
            name->memory = text;
            CTS_COPY(name->local_memory, part);
            CTS_COPY(name->remote_memory,
                     (separator != NULL) ?
                             separator + strlen(MEMORY_SEPARATOR) :
                             part);
        }
        text = next;
    }
}

const char *cts_name_rest(const char *text)
{
    const char *slash = strchr(text, '/');

    slash = (slash != NULL) ? strchr(slash + 1, '/') : NULL;
    return (slash != NULL) ? slash + 1 : "";
}

const char *cts_name_after(const char *text, const cts_resource_t *resource)
{
    return text + strlen(resource->tl) + 1 + strlen(resource->device);
}
