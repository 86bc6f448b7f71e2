/* The list of components, and what each says of itself. */
#include <uct-cts/process.h>

#include <stdlib.h>
#include <string.h>

#define ALL_FIELDS \
    (UCT_COMPONENT_ATTR_FIELD_NAME | UCT_COMPONENT_ATTR_FIELD_FLAGS | \
     UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT | \
     UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES)

static uct_component_attr_t query(uct_component_h component, uint64_t fields)
{
    uct_component_attr_t attr;

    memset(&attr, CTS_POISON, sizeof(attr));
    attr.field_mask = fields;
    cts_check_ok(NULL, uct_component_query(component, &attr));
    return attr;
}

static void components(cts_t *t)
{
    uct_component_h *list, *again;
    unsigned count, count_again;

    cts_check_ok("ENUM-01", uct_query_components(&list, &count));
    for (unsigned i = 0; i < count; ++i) {
        uct_component_attr_t attr;

        cts_context("component %u", i);
        cts_check("ENUM-01", "null-handle", list[i] != NULL,
                  "the handle is NULL");
        attr = query(list[i], UCT_COMPONENT_ATTR_FIELD_NAME);
        cts_check_name("ENUM-02", attr.name);
        for (unsigned j = 0; j < i; ++j) {
            cts_check("ENUM-01", "listed-twice", list[i] != list[j],
                      "it is listed twice");
            cts_check("ENUM-02", "name-repeated",
                      strcmp(query(list[j], UCT_COMPONENT_ATTR_FIELD_NAME).name,
                             attr.name) != 0,
                      "two components are called %s", attr.name);
        }
    }

    /* Each list belongs to the caller, who may overwrite it and release it. */
    for (unsigned round = 0; round < 3; ++round) {
        cts_context("query %u", round + 2);
        cts_check_ok("ENUM-01", uct_query_components(&again, &count_again));
        cts_check_equal("ENUM-01", "count-changed", count_again, count);
        cts_check("ENUM-01", "list-changed",
                  memcmp(list, again, count * sizeof(uct_component_h)) == 0,
                  "other components are listed than before");
        cts_check("ENUM-01", "list-shared", list != again,
                  "two callers share one list");
        explicit_bzero(again, count * sizeof(uct_component_h));
        uct_release_component_list(again);
    }
    uct_release_component_list(list);
}

CTS_CASE(components,
         .about = "Components are distinct, have names, and stay the same.",
         .rules = "ENUM-01 ENUM-02", .setup = CTS_SETUP_NOTHING, .ranks = 1);

#define CHECK_FIELD(_bit, _field) \
    cts_check("ENUM-03", "field-mask", \
              cts_is_poison(&attr->_field, sizeof(attr->_field)) == \
                      !(fields & UCT_COMPONENT_ATTR_FIELD_##_bit), \
              #_field " was %s", \
              (fields & UCT_COMPONENT_ATTR_FIELD_##_bit) ? \
                      "not written" : \
                      "written, although it was not asked for")

static void check_fields(uct_component_h component, uint64_t fields,
                         unsigned count)
{
    bool wants_list = fields & UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
    uct_md_resource_desc_t *domains = cts_alloc((count + 2) * sizeof(*domains));
    uct_component_attr_t attr[2];

    memset(domains, CTS_POISON, (count + 2) * sizeof(*domains));
    memset(attr, CTS_POISON, sizeof(attr));
    attr->field_mask   = fields;
    attr->md_resources = domains;
    cts_check_ok("ENUM-03", uct_component_query(component, attr));
    CHECK_FIELD(NAME, name);
    CHECK_FIELD(FLAGS, flags);
    CHECK_FIELD(MD_RESOURCE_COUNT, md_resource_count);
    cts_check("ENUM-03", "overrun",
              (attr->field_mask == fields) && (attr->md_resources == domains) &&
                      cts_is_poison(&attr[1], sizeof(*attr)),
              "the mask, the array's address or the bytes behind were written");
    if (fields & UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT) {
        cts_check_equal("ENUM-04", "count-changed", attr->md_resource_count,
                        count);
    }

    for (unsigned i = 0; wants_list && (i < count); ++i) {
        cts_check_name("ENUM-04", domains[i].md_name);
        for (unsigned j = 0; j < i; ++j) {
            cts_check("ENUM-04", "listed-twice",
                      strcmp(domains[i].md_name, domains[j].md_name) != 0,
                      "%s is listed twice", domains[i].md_name);
        }
    }
    cts_check(wants_list ? "ENUM-04" : "ENUM-03", "array-overrun",
              cts_is_poison(&domains[wants_list ? count : 0],
                            2 * sizeof(*domains)),
              "more memory domains were written than were asked for");
    free(domains);
}

static void component_fields(cts_t *t)
{
    uct_component_h *list;
    unsigned count;

    cts_check_ok("ENUM-01", uct_query_components(&list, &count));
    for (unsigned i = 0; i < count; ++i) {
        uct_component_attr_t attr;

        if (cts_component_is_avoided(list[i])) {
            continue;
        }
        attr = query(list[i],
                     UCT_COMPONENT_ATTR_FIELD_NAME |
                             UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT);

        /* One without a memory domain has no resource of its own to run on. */
        if ((attr.md_resource_count > 0) &&
            (strcmp(attr.name, cts_resource(t)->component) != 0)) {
            continue;
        }
        for (uint64_t fields = 0; fields <= ALL_FIELDS; ++fields) {
            cts_context("%s, field_mask 0x%jx", attr.name, (uintmax_t)fields);
            check_fields(list[i], fields, attr.md_resource_count);
        }
    }
    uct_release_component_list(list);
}

CTS_CASE(component_fields,
         .about = "A component's query writes the fields of each mask, and no "
                  "others.",
         .rules = "ENUM-03 ENUM-04", .flags = CTS_ALL_COMPONENTS,
         .setup = CTS_SETUP_NOTHING, .ranks = 1);
