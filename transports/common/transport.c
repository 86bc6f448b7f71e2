/* The variant that every transport has. */
#include <uct-cts/catalog.h>

CTS_TRANSPORT(common, .names = "*",
              .variants = CTS_VARIANTS(
                      {CTS_AS_UCP, CTS_EACH_SETUP_VARIANT, CTS_SETTINGS({0}),
                       .cases = "am/sizes error/check error/many_endpoints "
                                "flush/remote",
                       .full_tier_cases =
                               "am/* atomic/* completion/* ep/* error/* "
                               "event/* fence/* flush/* lifecycle/* pending/* "
                               "progress/* rma/* tag/*"}));
