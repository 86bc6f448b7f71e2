/* The bodies of code that UCX builds its transports from. */
#include <uct-cts/catalog.h>

#define FAMILIES(_id, _names, _list) \
    CTS_TRANSPORT(_id, .names = (_names), .families = (_list))

FAMILIES(self, "self", "sm");
FAMILIES(mm, "posix sysv xpmem", "sm mm");
FAMILIES(scopy, "cma knem", "scopy");
FAMILIES(rc, "rc_verbs rc_mlx5 dc_mlx5 gga_mlx5", "ib rc");
FAMILIES(ud, "ud_verbs ud_mlx5", "ib ud");
FAMILIES(srd, "srd", "ib");
FAMILIES(cuda, "cuda_copy cuda_ipc", "cuda");
FAMILIES(rocm, "rocm_copy rocm_ipc", "rocm");
