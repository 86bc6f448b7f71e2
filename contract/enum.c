/* The contract: components and resources. */
#include <uct-cts/catalog.h>

CTS_RULES(
        enum,
        {.id      = "ENUM-01",
         .level   = CTS_MUST,
         .text    = "`uct_query_components` succeeds with distinct non-NULL "
                    "handles; the list can be released and queried again with the "
                    "same components.",
         .applies = "always",
         .basis   = "doc: uct_query_components, uct_release_component_list"},
        {.id      = "ENUM-02",
         .level   = CTS_MUST,
         .text    = "A component's name is non-empty, terminated within "
                    "`UCT_COMPONENT_NAME_MAX` and unique in the list.",
         .applies = "always",
         .basis   = "use: UCP finds components and CMs by name"},
        {.id      = "ENUM-03",
         .level   = CTS_MUST,
         .text    = "`uct_component_query` writes only the fields selected in "
                    "`field_mask`.",
         .applies = "always",
         .basis   = "doc: uct_component_attr_t"},
        {.id      = "ENUM-04",
         .level   = CTS_MUST,
         .text    = "Asking for the MD count, then for the MD array, fills "
                    "exactly that many entries, each a terminated name; a count "
                    "of 0 is legal.",
         .applies = "always",
         .basis   = "doc: uct_component_attr_t.md_resources"},
        {.id      = "ENUM-05",
         .level   = CTS_MUST,
         .text    = "Each listed MD opens with the default config and closes, "
                    "repeatedly; two instances can be open together.",
         .applies = "always",
         .basis   = "doc: uct_md_open, uct_md_close"},
        {.id      = "ENUM-06",
         .level   = CTS_MUST,
         .text    = "`uct_md_query_tl_resources` succeeds; names are non-empty "
                    "and terminated, `dev_type` is below `UCT_DEVICE_TYPE_LAST`, "
                    "`sys_device` is unknown or a real device, no (transport, "
                    "device) pair repeats, and the list can be released.",
         .applies = "always",
         .basis   = "doc: uct_md_query_tl_resources, "
                    "uct_release_tl_resource_list"});
