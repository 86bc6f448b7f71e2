/* Prints the names of the installed transports, for meson's test suites. */
#include <stdio.h>
#include <stdlib.h>
#include <uct/api/uct.h>

static void print_domain(uct_component_h component, const char *name)
{
    uct_tl_resource_desc_t *transports;
    uct_md_config_t *config;
    unsigned count;
    uct_md_h md;

    if ((uct_md_config_read(component, NULL, NULL, &config) == UCS_OK) &&
        (uct_md_open(component, name, config, &md) == UCS_OK) &&
        (uct_md_query_tl_resources(md, &transports, &count) == UCS_OK)) {
        for (unsigned i = 0; i < count; ++i) {
            printf("transport=%s\n", transports[i].tl_name);
        }
    }
}

int main(void)
{
    uct_component_h *components;
    unsigned count;

    if (uct_query_components(&components, &count) != UCS_OK) {
        return EXIT_FAILURE;
    }
    for (unsigned c = 0; c < count; ++c) {
        uct_component_attr_t attr = {
                .field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};

        if (uct_component_query(components[c], &attr) != UCS_OK) {
            return EXIT_FAILURE;
        }
        attr.field_mask = UCT_COMPONENT_ATTR_FIELD_MD_RESOURCES;
        attr.md_resources =
                calloc(attr.md_resource_count + 1, sizeof(*attr.md_resources));
        if (uct_component_query(components[c], &attr) == UCS_OK) {
            for (unsigned m = 0; m < attr.md_resource_count; ++m) {
                print_domain(components[c], attr.md_resources[m].md_name);
            }
        }
        free(attr.md_resources);
    }
    return EXIT_SUCCESS;
}
