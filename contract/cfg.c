/* The contract: configuration. */
#include <uct-cts/catalog.h>

CTS_RULES(
        cfg,
        {.id      = "CFG-01",
         .level   = CTS_MUST,
         .text    = "The MD, iface and CM readers each return an object that "
                    "`uct_config_release` frees, also while the thing opened from "
                    "it stays in use.",
         .applies = "CM part: `COMPONENT_FLAG_CM`",
         .basis   = "doc: uct_md_config_read, uct_md_iface_config_read, "
                    "uct_cm_config_read; use: UCP releases right after opening"},
        {.id    = "CFG-02",
         .level = CTS_MUST,
         .text = "Reading the config of a transport the MD does not have is an "
                 "error.",
         .applies = "always",
         .basis   = "doc: uct_md_iface_config_read"},
        {.id    = "CFG-03",
         .level = CTS_MUST,
         .text  = "`uct_config_get` gives a terminated string for a known key, "
                  "and `NO_ELEM` or `INVALID_PARAM` for any other name.",
         .applies = "always",
         .basis   = "doc: uct_config_get"},
        {.id    = "CFG-04",
         .level = CTS_MUST,
         .text = "`uct_config_get` touches at most `max` bytes of the caller's "
                 "buffer.",
         .applies = "always",
         .basis   = "doc: uct_config_get"},
        {.id      = "CFG-05",
         .level   = CTS_MUST,
         .text    = "A value set with `uct_config_modify` reads back and takes "
                    "effect, and other config objects keep theirs.",
         .applies = "always",
         .basis   = "doc: uct_config_modify"},
        {.id      = "CFG-06",
         .level   = CTS_MUST,
         .text    = "Modifying an unknown key gives `NO_ELEM`; an unparsable "
                    "value is an error and keeps the old value.",
         .applies = "always",
         .basis = "use: upstream fixtures try each key on every table and skip "
                  "`NO_ELEM`"},
        {.id    = "CFG-07",
         .level = CTS_MUST,
         .text = "`UCX_` variables override defaults, and `<prefix>_UCX_` ones "
                 "only for readers given that prefix.",
         .applies = "always",
         .basis   = "doc: `env_prefix` of the readers; use: UCP, for the "
                    "spelling"},
        {.id      = "CFG-08",
         .level   = CTS_SHOULD,
         .text    = "A config file given by name is applied; a missing one is "
                    "ignored.",
         .applies = "always",
         .basis   = "doc: `filename` of the readers; UCX ignores it, and never "
                    "passes one"},
        {.id    = "CFG-09",
         .level = CTS_SHOULD,
         .text  = "Given a prefix, the readers take variables that start with "
                  "`UCT_<prefix>_`.",
         .applies = "always",
         .basis = "doc: `env_prefix` of the readers; UCX uses the spelling of "
                  "CFG-07"},
        {.id    = "CFG-10",
         .level = CTS_MUST,
         .text  = "With any value of a switch or a choice, a resource refuses "
                  "to open, or carries traffic within the limits that it "
                  "advertises.",
         .applies = "always",
         .basis   = "doc: `ucx_info -f` offers these values"},
        {.id    = "CFG-11",
         .level = CTS_MUST,
         .claim = CTS_RESILIENCE,
         .text  = "The same holds with a number at either end of its type, and "
                  "with a string that names nothing.",
         .applies = "always",
         .basis   = "doc: uct_config_modify accepts these values"},
        {.id    = "CFG-12",
         .level = CTS_MUST,
         .text = "A setting that names an option of a socket sets that option.",
         .applies = "tcp",
         .basis   = "doc: `ucx_info -f`"});
