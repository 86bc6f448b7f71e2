/* Memory domains open, and list their transports. */
#include <uct-cts/pair.h>
#include <uct-cts/process.h>

#include <string.h>
#include <ucs/sys/topo/base/topo.h>

static void check_resources(cts_t *t, uct_md_h md)
{
    const cts_resource_t *own = cts_resource(t);
    uct_tl_resource_desc_t *list;
    unsigned count, matches = 0;
    ucs_sys_bus_id_t bus;

    cts_check_ok("ENUM-06", uct_md_query_tl_resources(md, &list, &count));
    for (unsigned i = 0; i < count; ++i) {
        cts_check_name("ENUM-06", list[i].tl_name);
        cts_check_name("ENUM-06", list[i].dev_name);
        cts_check("ENUM-06", "device-type",
                  (unsigned)list[i].dev_type < UCT_DEVICE_TYPE_LAST,
                  "%s has the dev_type %d", list[i].dev_name, list[i].dev_type);
        cts_check("ENUM-06", "sys-device",
                  (list[i].sys_device == UCS_SYS_DEVICE_ID_UNKNOWN) ||
                          (ucs_topo_get_device_bus_id(list[i].sys_device,
                                                      &bus) == UCS_OK),
                  "%s has the sys_device %u, which does not exist",
                  list[i].dev_name, list[i].sys_device);
        for (unsigned j = 0; j < i; ++j) {
            cts_check("ENUM-06", "listed-twice",
                      (strcmp(list[i].tl_name, list[j].tl_name) != 0) ||
                              (strcmp(list[i].dev_name, list[j].dev_name) != 0),
                      "%s/%s is listed twice", list[i].tl_name,
                      list[i].dev_name);
        }
        matches += (strcmp(list[i].tl_name, own->tl) == 0) &&
                   (strcmp(list[i].dev_name, own->device) == 0) &&
                   (list[i].dev_type == own->device_type);
    }
    cts_check("ENUM-06", "list-changed", matches == 1,
              "%s/%s is not listed as it was before", own->tl, own->device);
    uct_release_tl_resource_list(list);
}

static void list_round(cts_t *t, void *arg)
{
    check_resources(t, cts_entity(t)->md);
}

static void resources(cts_t *t)
{
    cts_check_steady(t, "ENUM-06", 2, list_round, NULL);
}

CTS_CASE(resources,
         .about = "A memory domain lists sound resources, the same each time.",
         .rules = "ENUM-06", .flags = CTS_ALL_COMPONENTS, .setup = CTS_SETUP_MD,
         .ranks = 1);

static void domain_round(cts_t *t, void *arg)
{
    cts_entity_close(cts_entity_open(cts_resource(t),
                                     &(cts_entity_params_t){.no_iface = true}));
}

static void reopen_domain(cts_t *t)
{
    cts_entity_t *first = cts_entity_open(
            cts_resource(t), &(cts_entity_params_t){.no_iface = true});
    cts_entity_t *second = cts_entity_open(cts_resource(t), NULL);
    cts_pair_t pair;

    cts_entity_close(first);
    cts_check_steady(t, "ENUM-05", 2, domain_round, NULL);
    pair = cts_pair_open(t, second);
    cts_pair_check(&pair, CTS_EACH_OP);
}

CTS_CASE(reopen_domain,
         .about = "A memory domain opens and closes again and again, beside "
                  "another instance that stays usable.",
         .rules = "ENUM-05", .setup = CTS_SETUP_NOTHING, .ranks = 1);
