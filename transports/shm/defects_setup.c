/* Known defects of the memory domains of posix and sysv. self shares their
 * pointers from keys. */
#include <uct-cts.h>

CTS_DEFECTS(
        shm_setup,
        {.id       = "sm-rkey-ptr-unbounded",
         .cases    = "self/*/md/rkey_ptr_outside posix/*/md/rkey_ptr_outside "
                     "sysv/*/md/rkey_ptr_outside",
         .rule     = "MD-19",
         .status   = CTS_FAIL,
         .message  = "an address 1 GiB outside the region was mapped",
         .summary  = "uct_rkey_ptr gives a pointer for any address, also far "
                     "outside the key's region.",
         .evidence = "uct_sm_rkey_ptr (earlier uct_mm_rkey_ptr) only adds the "
                     "key's offset; the key holds no length."});
