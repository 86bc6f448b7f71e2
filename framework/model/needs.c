#include "model/needs.h"

#include "model/registry.h"
#include "model/resource.h"

#include <stdlib.h>
#include <string.h>

static bool peers_must_stay(const cts_resource_t *resource)
{
    const cts_registry_t *registry = cts_registry();

    for (size_t i = 0; i < registry->transport_count; ++i) {
        if (registry->transports[i]->peers_must_stay &&
            cts_transport_covers(registry->transports[i], resource)) {
            return true;
        }
    }
    return false;
}

CTS_NEED("peer-may-go", "cannot outlive a peer whose memory it has mapped",
         !peers_must_stay(resource));
CTS_NEED("peer",
         "needs a second process, which a loop-back transport cannot reach",
         !resource->in_process);
CTS_NEED("checked_build", "needs a UCX built with parameter checks",
         instance->checked_build);
CTS_NEED("ipv4", "the interface has no IPv4 address",
         resource->ipv4.ss_family != 0);
CTS_NEED("ipv6", "the interface has no IPv6 address",
         resource->ipv6.ss_family != 0);

/* For free(). NULL if the mask is empty. */
static char *join_ops(uint64_t ops, const char *separator)
{
    char *names = NULL;

    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (ops & CTS_BIT(op)) {
            cts_add_word(&names, separator, cts_op_info(op)->name);
        }
    }
    return names;
}

char *cts_needs_spell(const cts_case_t *test_case, cts_op_t op, bool ipv6)
{
    const uint64_t flags[] = {[CTS_FLAGS_IFACE] = test_case->needs.iface,
                              [CTS_FLAGS_EVENT] = test_case->needs.event,
                              [CTS_FLAGS_MD]    = test_case->needs.md,
                              [CTS_FLAGS_COMPONENT] =
                                      test_case->needs.component};
    char *any_op           = join_ops(test_case->needs.any_op, "|"), *words;
    size_t size;
    FILE *text = open_memstream(&words, &size);

    if (op != CTS_OP_NONE) {
        fprintf(text, " %s", cts_op_info(op)->name);
    }
    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        if (flags[c->set] & c->flag) {
            fprintf(text, " %s", c->name);
        }
    }
    if (any_op != NULL) {
        fprintf(text, " %s", any_op);
    }
    fputs((test_case->flags & CTS_NEEDS_PEER) ? " peer" : "", text);
    fputs(test_case->needs.checked_build ? " checked_build" : "", text);
    if (ipv6 || (test_case->resource_type == CTS_RESOURCE_CM)) {
        fputs(ipv6 ? " ipv6" : " ipv4", text);
    }
    fclose(text);
    free(any_op);
    return words;
}

bool cts_needs_find_unmet(const char *words,
                          bool (*has)(const void *arg, const char *name),
                          const void *arg, char unmet[CTS_WORD_MAX])
{
    CTS_FOR_WORDS (word, words) {
        bool met = false;

        memcpy(unmet, word, strlen(word) + 1);
        for (char *rest = word; !met && (rest != NULL);) {
            met = has(arg, strsep(&rest, "|"));
        }
        if (!met) {
            return true;
        }
    }
    return false;
}

bool cts_resource_has_named(const cts_resource_t *resource, const char *name)
{
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_OP_LAST; ++op) {
        if (strcmp(cts_op_info(op)->name, name) == 0) {
            return cts_op_supported(&resource->attr, op);
        }
    }
    for (const cts_capability_t *c = cts_capabilities; c->name != NULL; ++c) {
        if (strcmp(c->name, name) == 0) {
            return cts_resource_has(resource, c);
        }
    }
    return false;
}

static bool instance_has(const void *arg, const char *name)
{
    const cts_instance_t *instance = arg;
    const cts_need_t *need         = cts_need_find(name);

    return (need != NULL) ? need->unmet(instance) == NULL :
                            cts_resource_has_named(instance->resource, name);
}

static char *skip(char id[CTS_FINDING_ID_MAX], const char *name, char *reason)
{
    snprintf(id, CTS_FINDING_ID_MAX, "%.*s", CTS_FINDING_ID_MAX - 1, name);
    return reason;
}

/* Some transports exist only so that UCP opens their memory domain. */
static bool needs_more_than_stub(const cts_case_t *test_case,
                                 const cts_resource_t *resource)
{
    return (test_case->resource_type == CTS_RESOURCE_IFACE) &&
           (resource->attr.max_num_eps == 0) &&
           (cts_op_first(&resource->attr, CTS_EACH_OP) == CTS_OP_NONE) &&
           ((test_case->setup < CTS_SETUP_MD) ||
            !cts_has_word("enum md", test_case->area));
}

char *cts_needs_unmet(const cts_case_t *test_case,
                      const cts_instance_t *instance,
                      char id[CTS_FINDING_ID_MAX])
{
    const uct_iface_attr_t *attr = &instance->resource->attr;
    cts_op_t op                  = instance->op;
    char word[CTS_WORD_MAX], *words, *reason;
    const cts_need_t *need;
    bool lacks;

    if (needs_more_than_stub(test_case, instance->resource)) {
        return skip(id, "md-only",
                    cts_format("has only a memory domain: its iface offers no "
                               "endpoints and no operations"));
    }
    if ((op != CTS_OP_NONE) && cts_op_supported(attr, op) &&
        (cts_op_limits(attr, op).max == 0)) {
        /* That breaks IFACE-05, which has a case of its own. */
        return skip(id, "zero-maximum",
                    cts_format("advertises %s with a maximum of 0",
                               cts_op_info(op)->name));
    }
    words = cts_needs_spell(test_case, op, instance->ipv6);
    lacks = cts_needs_find_unmet(words, instance_has, instance, word) ||
            cts_needs_find_unmet(test_case->needs.also, instance_has, instance,
                                 word);
    free(words);

    if (!lacks) {
        const char *own =
                (test_case->unmet != NULL) ? test_case->unmet(instance) : NULL;

        return (own != NULL) ? skip(id, "unmet", cts_format("%s", own)) : NULL;
    }
    if ((need = cts_need_find(word)) != NULL) {
        return skip(id, word, cts_format("%s", need->unmet(instance)));
    }
    words = join_ops(test_case->needs.any_op, ", ");
    if ((strchr(word, '|') != NULL) ||
        ((words != NULL) && (strcmp(word, words) == 0))) {
        reason = skip(id, "any-op", cts_format("lacks all of %s", words));
    } else {
        reason = skip(id, word, cts_format("lacks %s", word));
    }
    free(words);
    return reason;
}
