/* The contract: GPU memory. */
#include <uct-cts/catalog.h>

CTS_RULES(
        gpu,
        {.id    = "GPU-01",
         .level = CTS_MUST,
         .text = "Detection and query give the type of a GPU allocation at any "
                 "address in it, and never take host memory for a GPU's.",
         .applies = "a GPU type in `detect_mem_types`",
         .basis   = "doc: uct_md_detect_memory_type, uct_md_mem_query"},
        {.id    = "GPU-02",
         .level = CTS_SHOULD,
         .text  = "For an address inside a GPU allocation, `uct_md_mem_query` "
                  "gives the base and length of the whole allocation.",
         .applies = "a GPU type in `detect_mem_types`",
         .basis   = "doc: uct_md_mem_attr_t, which lets a domain that cannot "
                    "tell echo the range; use: UCP registers whole allocations"},
        {.id    = "GPU-03",
         .level = CTS_MUST,
         .text  = "A dmabuf descriptor from `uct_md_mem_query` is open and, at "
                  "its offset, covers the range; a query that does not ask for "
                  "one leaves none open.",
         .applies = "1.14+, where the query gives a descriptor",
         .basis   = "doc: uct_md_mem_attr_t.dmabuf_fd"},
        {.id    = "GPU-04",
         .level = CTS_MUST,
         .text = "GPU memory that the MD allocates has the asked type, and its "
                 "handle serves transfers and packs a key that does not depend "
                 "on what the memory holds.",
         .applies = "a GPU type in `alloc_mem_types`",
         .basis   = "doc: uct_mem_alloc, uct_allocated_memory_t.memh"},
        {.id     = "GPU-05",
         .level  = CTS_SHOULD,
         .misuse = true,
         .text = "Registering memory of a type that the MD does not list fails "
                 "or works; it does not log an error and return `OK`.",
         .applies = "`MD REG` without host memory in `reg_mem_types`",
         .basis = "doc: uct_md_mem_reg; UCP registers only the types that the "
                  "MD lists"},
        {.id      = "GPU-06",
         .level   = CTS_MUST,
         .text    = "Puts and gets move the right bytes between host and GPU, "
                    "within a GPU and between GPUs, on both sides of each "
                    "threshold at which the transport changes its way to copy.",
         .applies = "an MD that takes GPU memory",
         .basis   = "doc: reg_mem_types, access_mem_types"},
        {.id      = "GPU-07",
         .level   = CTS_MUST,
         .text    = "The key of a part of a GPU allocation reaches that part, "
                    "wherever it starts.",
         .applies = "a GPU type in `reg_mem_types`",
         .basis   = "use: frameworks cut tensors from large allocations"},
        {.id      = "GPU-08",
         .level   = CTS_MUST,
         .text    = "When GPU memory is freed and its address allocated again, "
                    "the new key reaches the new memory.",
         .applies = "a GPU type in `reg_mem_types`",
         .basis   = "use: UCP packs a key for each rendezvous"},
        {.id     = "GPU-09",
         .level  = CTS_SHOULD,
         .misuse = true,
         .text = "Using the key of GPU memory whose owner has freed it or has "
                 "gone neither ends nor hangs the process.",
         .applies = "GPU memory of another process on the host",
         .basis   = "use: a job's other ranks would outlive one that fails; no "
                    "flag promises it"},
        {.id      = "GPU-10",
         .level   = CTS_MUST,
         .text    = "However many operations on GPU memory are in flight, one "
                    "more is accepted or gets `NO_RESOURCE`.",
         .applies = "`*_ZCOPY` on GPU memory",
         .basis   = "doc: UCS_ERR_NO_RESOURCE; use: UCP sets no limit itself"},
        {.id    = "GPU-11",
         .level = CTS_MUST,
         .text  = "When a flush has succeeded, the data of earlier gets is in "
                  "GPU memory, and on a GPU's own transports that of earlier "
                  "puts too.",
         .applies = "`*_ZCOPY` on GPU memory",
         .basis   = "doc: uct_ep_flush, uct_iface_flush"},
        {.id    = "GPU-12",
         .level = CTS_MUST,
         .text = "A kernel that starts after a transfer has finished reads the "
                 "new data, even if it read the old just before.",
         .applies = "`*_ZCOPY` on GPU memory",
         .basis   = "use: any program that computes on what it receives"},
        {.id      = "GPU-13",
         .level   = CTS_MUST,
         .text    = "A transfer carries what a stream wrote before it, and the "
                    "stream's later work sees its result, while other streams are "
                    "busy.",
         .applies = "`*_ZCOPY` on GPU memory",
         .basis   = "use: RCCL and NCCL order communication by streams"},
        {.id      = "GPU-14",
         .level   = CTS_MUST,
         .text    = "A transfer between two graphs that are launched again and "
                    "again carries the data of that launch.",
         .applies = "`*_ZCOPY` on GPU memory",
         .basis   = "use: RCCL's and NCCL's proxy threads serve graphs"},
        {.id      = "GPU-15",
         .level   = CTS_MUST,
         .text    = "A pack callback may read, and a handler may write, GPU "
                    "memory through another transport's short get and put.",
         .applies = "`AM_BCOPY`, on a host with a GPU",
         .basis   = "use: ucp_mem_type_pack, ucp_mem_type_unpack"},
        {.id    = "GPU-16",
         .level = CTS_MUST,
         .text  = "Connecting, moving GPU memory and closing, again and again, "
                  "leaves no more descriptors, threads or shared mappings each "
                  "time.",
         .applies = "`PUT_ZCOPY` on GPU memory",
         .basis   = "doc: uct_ep_destroy, uct_iface_close, uct_md_close"});
