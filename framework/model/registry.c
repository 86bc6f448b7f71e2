#include "model/registry.h"

#include "model/finding.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

static cts_registry_t registry;
static bool sorted;
static char *refusal;

/* The checks of the library, the command and each plugin. */
static struct section {
    const cts_site_t *start, *end;
} * sections;
static size_t section_count;

bool cts_register_accepts(const char *suite_version, unsigned long uct_api)
{
    if ((strcmp(suite_version, CTS_VERSION) == 0) && (uct_api == UCT_API)) {
        return true;
    }
    if (refusal == NULL) {
        refusal = cts_format("uct-cts %s and UCX %lu.%lu", suite_version,
                             uct_api >> UCT_MAJOR_BIT,
                             (uct_api >> UCT_MINOR_BIT) & 0xff);
    }
    return false;
}

void cts_register_sites(const cts_site_t *start, const cts_site_t *end)
{
    if ((section_count == 0) || (sections[section_count - 1].start != start)) {
        *CTS_APPEND(sections, section_count) = (struct section){start, end};
    }
}

static const char *folder_of(const char *file)
{
    const char *end = strrchr(file, '/'), *start = end;

    while ((start != NULL) && (start > file) && (start[-1] != '/')) {
        --start;
    }
    return ((end == NULL) || (start[0] == '.')) ?
                   "plugin" :
                   cts_format("%.*s", (int)(end - start), start);
}

void cts_register_case(cts_case_t *test_case)
{
    if (test_case->area == NULL) {
        test_case->area = folder_of(test_case->file);
    }
    *CTS_APPEND(registry.cases, registry.case_count) = test_case;
    sorted                                           = false;
}

void cts_register_need(const cts_need_t *need)
{
    *CTS_APPEND(registry.needs, registry.need_count) = need;
}

void cts_register_rules(const cts_rule_t (*rules)[])
{
    for (const cts_rule_t *rule = *rules; rule->id != NULL; ++rule) {
        *CTS_APPEND(registry.rules, registry.rule_count) = rule;
    }
}

void cts_register_defects(const cts_defect_t (*defects)[])
{
    for (const cts_defect_t *defect = *defects; defect->id != NULL; ++defect) {
        *CTS_APPEND(registry.defects, registry.defect_count) = defect;
    }
}

void cts_register_transport(const cts_transport_t *transport)
{
    *CTS_APPEND(registry.transports, registry.transport_count) = transport;
}

static int compare_cases(const void *left, const void *right)
{
    const cts_case_t *a = *(cts_case_t *const *)left;
    const cts_case_t *b = *(cts_case_t *const *)right;
    int order           = strcmp(a->area, b->area);

    order = (order != 0) ? order : strcmp(a->file, b->file);
    return (order != 0) ? order : a->line - b->line;
}

const cts_registry_t *cts_registry(void)
{
    if (!sorted && (registry.case_count > 0)) {
        qsort(registry.cases, registry.case_count, sizeof(cts_case_t *),
              compare_cases);
        sorted = true;
    }
    return &registry;
}

static size_t count_registered(void)
{
    return registry.case_count + registry.rule_count + registry.defect_count +
           registry.transport_count;
}

/* A later release may give any number under its own prefixes to a new rule. */
static void require_own_prefix(const char *path, const char *id,
                               size_t suite_rules)
{
    size_t length = strcspn(id, "-");

    if ((length == 0) || (id[length] != '-') ||
        (id[strspn(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-")] != '\0')) {
        cts_die("the plugin %s has a rule '%s'; an id is in capitals, as "
                "ACME-01 is",
                path, id);
    }
    for (size_t i = 0; i < suite_rules; ++i) {
        if (strncmp(registry.rules[i]->id, id, length + 1) == 0) {
            cts_die("the plugin %s has a rule %s, but the prefix %.*s is the "
                    "suite's; use the vendor's name, as in ACME-01",
                    path, id, (int)length, id);
        }
    }
}

void cts_plugin_load(const char *path)
{
    static size_t suite_rules = SIZE_MAX;
    size_t registered = count_registered(), rules = registry.rule_count;
    size_t cases = registry.case_count;
    char *file   = realpath(path, NULL);

    if (file == NULL) {
        cts_die("cannot load the plugin %s: %m", path);
    }
    if (dlopen(file, RTLD_NOW | RTLD_NOLOAD) != NULL) {
        registered = SIZE_MAX; /* It was named twice */
    } else if (dlopen(file, RTLD_NOW) == NULL) {
        cts_die("cannot load the plugin %s: %s", path, dlerror());
    }
    if (refusal != NULL) {
        cts_die("the plugin %s was built for %s, but this is uct-cts %s for "
                "UCX "
                "%d.%d; build it again",
                path, refusal, CTS_VERSION, UCT_VERNO_MAJOR, UCT_VERNO_MINOR);
    }
    if (count_registered() == registered) {
        cts_die("%s is no plugin: it has no case, rule or known defect", path);
    }
    /* A plugin may compare its buffers with the constants. */
    for (size_t i = cases; i < registry.case_count; ++i) {
        ((cts_case_t *)registry.cases[i])->flags |=
                CTS_FIXED_GUARDS | CTS_EXCEEDS_LIMITS | CTS_OWN_PROCESSES;
    }
    suite_rules = CTS_MIN(suite_rules, rules);
    for (size_t i = rules; i < registry.rule_count; ++i) {
        require_own_prefix(path, registry.rules[i]->id, suite_rules);
    }
    free(file);
}

const cts_case_t *cts_case_find(const char *area, const char *name)
{
    for (size_t i = 0; i < registry.case_count; ++i) {
        if ((strcmp(registry.cases[i]->name, name) == 0) &&
            (strcmp(registry.cases[i]->area, area) == 0)) {
            return registry.cases[i];
        }
    }
    return NULL;
}

const cts_need_t *cts_need_find(const char *id)
{
    for (size_t i = 0; i < registry.need_count; ++i) {
        if (strcmp(registry.needs[i]->id, id) == 0) {
            return registry.needs[i];
        }
    }
    return NULL;
}

const cts_rule_t *cts_rule_find(const char *id)
{
    for (size_t i = 0; i < registry.rule_count; ++i) {
        if (strcmp(registry.rules[i]->id, id) == 0) {
            return registry.rules[i];
        }
    }
    return NULL;
}

bool cts_transport_covers(const cts_transport_t *transport,
                          const cts_resource_t *resource)
{
    return (transport->resource_type == resource->resource_type) &&
           cts_matches(transport->names, resource->tl);
}

const cts_variant_t *cts_variant_at(const cts_resource_t *resource,
                                    size_t index)
{
    for (size_t i = 0; i < registry.transport_count; ++i) {
        const cts_transport_t *transport = registry.transports[i];

        if (!cts_transport_covers(transport, resource)) {
            continue;
        }
        for (const cts_variant_t *variant = transport->variants;
             (variant != NULL) && (variant->name != NULL); ++variant) {
            if (index-- == 0) {
                return variant;
            }
        }
    }
    return NULL;
}

const cts_setting_t *cts_failure_config(const cts_resource_t *resource)
{
    static const cts_setting_t none[] = {{0}};

    for (size_t i = 0; i < registry.transport_count; ++i) {
        if ((registry.transports[i]->failure_config != NULL) &&
            cts_transport_covers(registry.transports[i], resource)) {
            return registry.transports[i]->failure_config;
        }
    }
    return none;
}

static void require_fit(const cts_case_t *test_case, const char *word,
                        size_t size)
{
    if (strlen(word) >= size) {
        cts_die("%s:%d: '%s' has more than %zu characters", test_case->file,
                test_case->line, word, size - 1);
    }
}

static void validate_id(const char *file, long line, const char *id)
{
    size_t length = strspn(id, "abcdefghijklmnopqrstuvwxyz0123456789-");

    if ((length == 0) || (length >= CTS_FINDING_ID_MAX) ||
        (id[length] != '\0')) {
        cts_die("%s:%ld: '%s' is no id; use up to %d lower-case letters, "
                "digits and hyphens",
                file, line, id, CTS_FINDING_ID_MAX - 1);
    }
}

static void validate_site(const cts_site_t *site)
{
    if ((site->rule != NULL) && (cts_rule_find(site->rule) == NULL)) {
        cts_die("%s:%d: the check names the unknown rule %s", site->file,
                site->line, site->rule);
    }
    validate_id(site->file, site->line, site->id);
}

const cts_site_t *cts_site_at(size_t index)
{
    for (size_t i = 0; i < section_count; ++i) {
        size_t count = sections[i].end - sections[i].start;

        if (index < count) {
            return &sections[i].start[index];
        }
        index -= count;
    }
    return NULL;
}

static void validate_defect(const cts_defect_t *defect)
{
    if ((defect->cases == NULL) || (defect->rule == NULL) ||
        ((defect->finding == NULL) && (defect->legacy_message == NULL)) ||
        (defect->summary == NULL) || (defect->evidence == NULL) ||
        (defect->status < CTS_FAIL)) {
        cts_die("the known defect %s needs .cases, .rule, .status, .finding, "
                ".summary and .evidence",
                defect->id);
    }
}

static void validate_case(const cts_case_t *test_case)
{
    if (cts_case_find(test_case->area, test_case->name) != test_case) {
        cts_die("%s:%d: there is already a case %s/%s", test_case->file,
                test_case->line, test_case->area, test_case->name);
    }
    if (!(test_case->flags & CTS_INTERNAL) &&
        ((test_case->about == NULL) || (test_case->rules == NULL))) {
        cts_die("%s:%d: the case %s needs .about and .rules", test_case->file,
                test_case->line, test_case->name);
    }
    CTS_FOR_WORDS (param, test_case->params) {
        require_fit(test_case, param, CTS_NAME_MAX);
    }
    require_fit(test_case, test_case->name, CTS_NAME_MAX);
    require_fit(test_case, test_case->area, CTS_NAME_MAX);
    CTS_FOR_WORDS (id, test_case->needs.also) {
        validate_id(test_case->file, test_case->line, id);
        if (cts_need_find(id) == NULL) {
            cts_die("%s:%d: the case %s cites the unknown need %s",
                    test_case->file, test_case->line, test_case->name, id);
        }
    }
    CTS_FOR_WORDS (id, test_case->rules) {
        require_fit(test_case, id, CTS_RULE_ID_MAX);
        if (cts_rule_find(id) == NULL) {
            cts_die("%s:%d: the case %s cites the unknown rule %s",
                    test_case->file, test_case->line, test_case->name, id);
        }
    }
}

/* An entry without a summary is a further symptom of another one's defect. */
static const cts_defect_t *complete_defect(const cts_defect_t *symptom)
{
    for (size_t i = 0;
         (i < registry.defect_count) && (symptom->summary == NULL); ++i) {
        const cts_defect_t *described = registry.defects[i];

        if ((described->summary != NULL) &&
            (strcmp(described->id, symptom->id) == 0)) {
            cts_defect_t *whole = cts_alloc(sizeof(*whole));

            *whole                = *described;
            whole->cases          = symptom->cases;
            whole->rule           = symptom->rule;
            whole->status         = symptom->status;
            whole->legacy_message = symptom->legacy_message;
            whole->finding        = symptom->finding;
            whole->facts          = symptom->facts;
            whole->breaks         = symptom->breaks;
            whole->intermittent   = symptom->intermittent;
            whole->since          = (symptom->since != NULL) ? symptom->since :
                                                               described->since;
            whole->until          = (symptom->until != NULL) ? symptom->until :
                                                               described->until;
            return whole;
        }
    }
    return symptom;
}

void cts_registry_validate(void)
{
    for (size_t i = 0; i < registry.case_count; ++i) {
        validate_case(registry.cases[i]);
    }
    for (size_t i = 0; i < registry.need_count; ++i) {
        if (cts_need_find(registry.needs[i]->id) != registry.needs[i]) {
            cts_die("the need %s is defined twice", registry.needs[i]->id);
        }
    }
    for (size_t i = 0; i < registry.rule_count; ++i) {
        if (cts_rule_find(registry.rules[i]->id) != registry.rules[i]) {
            cts_die("the rule %s is defined twice", registry.rules[i]->id);
        }
    }
    for (size_t i = 0; cts_site_at(i) != NULL; ++i) {
        validate_site(cts_site_at(i));
    }
    if (registry.defect_count > CTS_DEFECTS_MAX) {
        cts_die("there are more than %d entries of known defects",
                CTS_DEFECTS_MAX);
    }
    for (size_t i = 0; i < registry.defect_count; ++i) {
        registry.defects[i] = complete_defect(registry.defects[i]);
        validate_defect(registry.defects[i]);
    }
}

const char *cts_status_name(cts_status_t status)
{
    static const char *const names[] = {"pass", "skip",  "warn",    "known",
                                        "fail", "crash", "timeout", "broken"};

    return names[status];
}

cts_key_packer_t cts_key_packer_of(const cts_resource_t *resource)
{
    for (size_t i = 0; i < registry.transport_count; ++i) {
        if ((registry.transports[i]->pack_key != NULL) &&
            cts_transport_covers(registry.transports[i], resource)) {
            return registry.transports[i]->pack_key;
        }
    }
    return NULL;
}
