/* Why UCX may not offer one of its own transports. */
#include <uct-cts/catalog.h>

#include <sys/statvfs.h>
#include <sys/uio.h>
#include <unistd.h>

static char *why_no_tcp(void)
{
    return cts_format("the loopback device is down or has no address; run `ip "
                      "link set lo up`");
}

static char *why_no_posix(void)
{
    struct statvfs shm;

    if (statvfs("/dev/shm", &shm) != 0) {
        return cts_format("/dev/shm cannot be used (%m); mount a tmpfs there");
    }
    return cts_format("/dev/shm has %ju MiB, less than UCX_POSIX_SHM_MIN_SIZE "
                      "asks for; enlarge it, as `docker run --shm-size=1g` "
                      "does",
                      (uintmax_t)shm.f_blocks * shm.f_frsize / CTS_MIB);
}

static char *why_no_cma(void)
{
    char byte        = 0;
    struct iovec own = {&byte, 1};

    if (process_vm_writev(getpid(), &own, 1, &own, 1, 0) < 0) {
        return cts_format("process_vm_writev is forbidden (%m); in a "
                          "container, add --cap-add=SYS_PTRACE");
    }
    return cts_format("a process may not ptrace its peer; set "
                      "kernel.yama.ptrace_scope below 2");
}

static char *why_no_verbs(void)
{
    return (access("/dev/infiniband", F_OK) == 0) ?
                   NULL :
                   cts_format("/dev/infiniband is missing; load ib_uverbs, or "
                              "start the container with "
                              "--device=/dev/infiniband");
}

CTS_TRANSPORT(absent_tcp, .names = "tcp", .why_absent = why_no_tcp);
CTS_TRANSPORT(absent_posix, .names = "posix", .why_absent = why_no_posix);
CTS_TRANSPORT(absent_cma, .names = "cma", .module = "cma",
              .why_absent = why_no_cma);
CTS_TRANSPORT(absent_verbs, .names = "rc_verbs ud_verbs", .module = "ib",
              .hardware   = "/sys/class/infiniband/*",
              .why_absent = why_no_verbs);

#define NEEDS(_id, _names, _module, _hardware) \
    CTS_TRANSPORT(absent_##_id, .names = (_names), .module = (_module), \
                  .hardware = (_hardware))

NEEDS(mlx5, "rc_mlx5 dc_mlx5 ud_mlx5",
      (UCT_API >= UCT_VERSION(1, 18)) ? "ib_mlx5" : "ib",
      "/sys/class/infiniband/mlx5_*");
NEEDS(srd, "srd", "ib_efa", "/sys/bus/pci/drivers/efa/0*");
NEEDS(cuda, "cuda_copy cuda_ipc", "cuda", "/dev/nvidiactl");
NEEDS(gdr_copy, "gdr_copy", "cuda_gdrcopy", "/dev/gdrdrv");
NEEDS(rocm, "rocm_copy rocm_ipc", "rocm", "/dev/kfd");
NEEDS(xpmem, "xpmem", "xpmem", "/dev/xpmem");
NEEDS(knem, "knem", "knem", "/dev/knem");
