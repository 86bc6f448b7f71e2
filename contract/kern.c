/* The contract: operations that a kernel issues. */
#include <uct-cts/catalog.h>

CTS_RULES(kern,
          {.id    = "KERN-01",
           .level = CTS_MUST,
           .text = "An endpoint gives a device endpoint, and the memory domain "
                   "packs an element for a key and, if it needs handles, for a "
                   "handle.",
           .applies = "`DEVICE_EP`",
           .basis   = "doc: uct_ep_get_device_ep, uct_md_mem_elem_pack"},
          {.id      = "KERN-02",
           .level   = CTS_MUST,
           .text    = "A put that a thread, a warp or a block issues writes "
                      "exactly its bytes, at any length and alignment.",
           .applies = "`DEVICE_EP`",
           .basis   = "doc: uct_device_ep_put"},
          {.id    = "KERN-03",
           .level = CTS_MUST,
           .text = "An atomic add that a thread, a warp or a block issues adds "
                   "once, and no add to the same word is lost.",
           .applies = "`DEVICE_EP`",
           .basis   = "doc: uct_device_ep_atomic_add"},
          {.id    = "KERN-04",
           .level = CTS_MUST,
           .text = "An operation of a kernel gives OK, or INPROGRESS and later "
                   "OK through its completion; its source may then be "
                   "overwritten.",
           .applies = "`DEVICE_EP`",
           .basis   = "doc: uct_device_ep_put, uct_device_ep_check_completion"},
          {.id      = "KERN-05",
           .level   = CTS_MUST,
           .text    = "A pointer from `uct_device_ep_get_ptr` reads and writes "
                      "the memory of the peer at that address.",
           .applies = "`DEVICE_EP`",
           .basis   = "doc: uct_device_ep_get_ptr"});
