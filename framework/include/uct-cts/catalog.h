/*
 * The data beside the cases: rules, known defects, and what the suite knows of
 * a transport by name. Each registers itself when its object file is loaded.
 */
#ifndef UCT_CTS_CATALOG_H
#define UCT_CTS_CATALOG_H

#include <uct-cts/region.h>

CTS_EXPORT_BEGIN

typedef enum cts_level {
    CTS_MUST,
    CTS_SHOULD
} cts_level_t;

/* What a transport that keeps a must rule can be trusted with. */
typedef enum cts_claim {
    CTS_CORE,      /* Healthy use, and all that UCP needs */
    CTS_RESILIENCE /* Dead peers, cancelling, reconnecting and shortages */
} cts_claim_t;

typedef struct cts_rule {
    const char *id;
    cts_level_t level;
    const char *text;
    const char *applies;
    const char *basis;
    const char *no_case; /* Why no case is possible, if none is */
    cts_claim_t claim;

    /* For a should rule about a call that the header forbids. A case that cites
     * it first can only warn, even if it crashes. */
    bool misuse;

    /* For a should rule that even a crash breaks with only a warning. */
    bool may_crash;
} cts_rule_t;

typedef enum cts_scope {
    CTS_SCOPE_TRANSPORT,
    CTS_SCOPE_COMMON /* In code that all transports share */
} cts_scope_t;

typedef enum cts_defect_kind {
    CTS_BUG,
    CTS_DOCUMENTATION, /* The header and the code disagree, on purpose */
    CTS_PLATFORM       /* In a driver, a compiler or a package */
} cts_defect_kind_t;

/* The worst that a defect does to a program. */
typedef enum cts_harm {
    CTS_HARM_UNKNOWN,
    CTS_WRONG_DATA,
    CTS_LOST_DATA,
    CTS_CRASHES,
    CTS_HANGS,
    CTS_LEAKS,
    CTS_COSMETIC
} cts_harm_t;

/* Entries that share an id are one defect seen in several ways. One of them has
 * the summary, and the others take its description and releases. */
typedef struct cts_defect {
    const char *id;

    /* A finding is this defect only if these, `finding` and `facts` all match.
     */
    const char *cases; /* Globs; "@mm" stands for each transport of a family */
    const char *rule;  /* Globs, separated by spaces */
    cts_status_t status;
    const char *legacy_message; /* For compat.h, in place of `finding` */

    /* The first and last release, such as "1.18"; NULL leaves that end open. */
    const char *since;
    const char *until;
    const char *build_ids; /* Of libuct, if only some builds have it */

    cts_scope_t scope;
    uint64_t breaks;   /* Operations that mixes leave out on this transport */
    bool intermittent; /* The cases may also pass */
    const char *summary;
    const char *evidence;

    const char *finding; /* Globs for its id, separated by spaces */

    /* All must match. Each is a glob such as "frame=@(uct_a|uct_b)", or a bound
     * such as "each<=200". */
    const char *facts;

    cts_defect_kind_t kind;
    cts_harm_t harm;
    const char *when;       /* The event that it needs; NULL for plain use */
    const char *setting;    /* The keys of which it needs one, if any */
    const char *spares_ucp; /* Why applications cannot meet it, if so */
    const char *remedy;  /* What was seen to avoid it, other than an update */
    const char *seen_on; /* Releases and devices; all else is inferred */
} cts_defect_t;

typedef struct cts_variant {
    const char *name;
    uint64_t axes; /* CTS_EACH_..._VARIANT bits of the cases to repeat */
    const cts_setting_t *config;
    bool reuses_addresses; /* A new iface may get that of one that is gone */

    /* Globs for AREA/CASE: more cases to repeat, in any tier and in the full.
     */
    const char *cases;
    const char *full_tier_cases;
} cts_variant_t;

/* Under the variant of this name, the framework opens and connects as UCP does.
 * A known defect of a case also covers the case under it. */
#define CTS_AS_UCP "as_ucp"

#define CTS_VARIANTS(...) ((const cts_variant_t[]){__VA_ARGS__, {0}})

typedef struct cts_transport {
    const char *names; /* Globs */
    cts_resource_type_t resource_type;
    const cts_variant_t *variants;

    /* Has it notice a dead peer within a second or so. It applies in `explore`
     * and in cases with CTS_EACH_FAILURE_VARIANT, unless --config has the key.
     */
    const cts_setting_t *failure_config;

    /* Its connection manager, if that is not on its own component. */
    const char *manager;

    /* Runs in two ranks before a resource is first opened, and calls
     * cts_broken() with the remedy if this host is not set up for it. */
    void (*preflight)(cts_t *t);

    /* Runs in each rank before it counts what it holds: opens what a library
     * opens once and keeps. */
    void (*warm_up)(void);

    /* Runs once on the heap array of all that UCX lists on this host. It may
     * add details, remove resources, and append unlisted ones, which the
     * preflight must then explain. */
    void (*survey)(cts_resource_t **resources, size_t *count);

    /* Runs in two fresh ranks when the transport has passed no traffic between
     * them. It ends the case: as broken if the fault is not UCX's. */
    void (*diagnose)(cts_t *t);

    /* Replaces uct_md_mkey_pack() in the framework's verbs, where a known
     * defect of that call would leave no case able to run. */
    cts_key_packer_t pack_key;

    /* The bodies of UCX's code that it is built from, such as "sm mm". It has
     * the known defects of each. */
    const char *families;

    /* With `module` or `why_absent`, a run says why UCX does not offer it.
     * `module` is X in libuct_X.so.0. `hardware` is a glob for a file without
     * which nobody expects it. The function gives a cause and a remedy for
     * free(), or NULL if it finds none. */
    const char *module;
    const char *hardware;
    char *(*why_absent)(void);

    /* Touching the memory of a peer that has gone is fatal, and the transport
     * says so by lacking ERRHANDLE_PEER_FAILURE in each configuration. */
    bool peers_must_stay;
} cts_transport_t;

/* Each list ends with a zeroed element. */
void cts_register_rules(const cts_rule_t (*rules)[]);
void cts_register_defects(const cts_defect_t (*defects)[]);
void cts_register_transport(const cts_transport_t *transport);

#define CTS_RULES(_name, ...) \
    static const cts_rule_t cts_rules_##_name[] = {__VA_ARGS__, {0}}; \
    CTS_REGISTER(cts_register_rules, cts_rules_##_name)

#define CTS_DEFECTS(_name, ...) \
    static const cts_defect_t cts_defects_##_name[] = {__VA_ARGS__, {0}}; \
    CTS_REGISTER(cts_register_defects, cts_defects_##_name)

#define CTS_TRANSPORT(_name, ...) \
    static const cts_transport_t cts_transport_##_name = {__VA_ARGS__}; \
    CTS_REGISTER(cts_register_transport, cts_transport_##_name)

CTS_EXPORT_END
#endif
