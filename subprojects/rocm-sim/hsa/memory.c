/*
 * Allocation, locking and IPC. All the GPU memory of a process is one sparse
 * file whose offsets are never reused. A mark in the page before an allocation
 * tells other processes that it is still there.
 */
#include "sim.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define READ_WRITE  (PROT_READ | PROT_WRITE)
#define FILE_SIZE   ((off_t)1 << 46)
#define MAX_ALLOC   ((size_t)16 << 30)
#define MARK_IN_USE 'U'

typedef struct handle {
    uint32_t pid;
    uint16_t fd;
    uint16_t owner;
    uint64_t inode;
    uint64_t offset;
    uint64_t length;
} handle_t;

_Static_assert(sizeof(handle_t) == sizeof(hsa_amd_ipc_memory_t),
               "a handle fills an IPC handle");

static int file = -1;
static _Atomic off_t file_end;

static void create_file(void)
{
    file = memfd_create("rocm-sim", MFD_CLOEXEC);
    if ((file < 0) || (ftruncate(file, FILE_SIZE) != 0)) {
        sim_die("cannot create the file for GPU memory: %m");
    }
}

static hsa_status_t map(int fd, sim_region_t region, void **address)
{
    bool visible = (region.owner == SIM_CPU) || sim_settings()->large_bar;

    region.address = mmap(NULL, region.length, visible ? READ_WRITE : PROT_NONE,
                          MAP_SHARED, fd, region.offset);
    if (region.address == MAP_FAILED) {
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    region.backing = visible ? region.address :
                               mmap(NULL, region.length, READ_WRITE, MAP_SHARED,
                                    fd, region.offset);
    if (region.backing == MAP_FAILED) {
        munmap(region.address, region.length);
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    sim_region_add(&region);
    *address = region.address;
    return HSA_STATUS_SUCCESS;
}

static void unmap(const sim_region_t *region)
{
    if (region->backing != region->address) {
        munmap(region->backing, region->length);
    }
    munmap(region->address, region->length);
}

hsa_status_t hsa_amd_memory_pool_allocate(hsa_amd_memory_pool_t pool,
                                          size_t size, uint32_t flags,
                                          void **ptr)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    size_t page                = getpagesize();
    sim_region_t region        = {.type   = HSA_EXT_POINTER_TYPE_HSA,
                                  .owner  = pool.handle,
                                  .length = (size + page - 1) / page * page};

    if (size == 0) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    if (size > MAX_ALLOC) {
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    }
    pthread_once(&once, create_file);
    region.offset = atomic_fetch_add(&file_end, page + region.length) + page;
    if (pwrite(file, &(char){MARK_IN_USE}, 1, region.offset - 1) != 1) {
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    return map(file, region, ptr);
}

hsa_status_t hsa_amd_memory_pool_free(void *ptr)
{
    off_t page = getpagesize();
    sim_region_t region;

    if (!sim_region_remove(ptr, HSA_EXT_POINTER_TYPE_HSA, &region)) {
        return (ptr == NULL) ? HSA_STATUS_SUCCESS :
                               HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    unmap(&region);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              region.offset - page, page + region.length);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_lock(void *host_ptr, size_t size,
                                 hsa_agent_t *agents, int count,
                                 void **agent_ptr)
{
    if ((host_ptr == NULL) || (size == 0)) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    sim_region_add(&(sim_region_t){.type    = HSA_EXT_POINTER_TYPE_LOCKED,
                                   .owner   = SIM_CPU,
                                   .address = host_ptr,
                                   .backing = host_ptr,
                                   .length  = size});
    *agent_ptr = (void *)((uintptr_t)host_ptr | SIM_LOCKED_BIT);
    return HSA_STATUS_SUCCESS;
}

hsa_status_t hsa_amd_memory_unlock(void *host_ptr)
{
    sim_region_t region;

    return sim_region_remove(host_ptr, HSA_EXT_POINTER_TYPE_LOCKED, &region) ?
                   HSA_STATUS_SUCCESS :
                   HSA_STATUS_ERROR_INVALID_ARGUMENT;
}

hsa_status_t hsa_amd_pointer_info(const void *ptr, hsa_amd_pointer_info_t *info,
                                  void *(*alloc)(size_t), uint32_t *agent_count,
                                  hsa_agent_t **agents)
{
    hsa_amd_pointer_info_t found = {.type = HSA_EXT_POINTER_TYPE_UNKNOWN};
    sim_region_t region;

    if (sim_region_find(ptr, 1, &region)) {
        bool locked = region.type == HSA_EXT_POINTER_TYPE_LOCKED;

        found.type             = region.type;
        found.hostBaseAddress  = region.address;
        found.agentBaseAddress = (void *)((uintptr_t)region.address |
                                          (locked ? SIM_LOCKED_BIT : 0));
        found.sizeInBytes      = region.length;
        found.agentOwner       = (hsa_agent_t){region.owner};
    }
    /* The caller may have been built with a shorter structure. */
    found.size = (info->size < sizeof(found)) ? info->size : sizeof(found);
    memcpy(info, &found, found.size);
    return HSA_STATUS_SUCCESS;
}

static bool find_on_gpu(const void *ptr, size_t length, sim_region_t *region)
{
    return sim_region_find(ptr, length, region) &&
           (region->type == HSA_EXT_POINTER_TYPE_HSA) &&
           (region->owner != SIM_CPU);
}

hsa_status_t hsa_amd_portable_export_dmabuf(const void *ptr, size_t size,
                                            int *dmabuf, uint64_t *offset)
{
    sim_region_t region;

    if (!find_on_gpu(ptr, size, &region)) {
        return HSA_STATUS_ERROR_INVALID_ALLOCATION;
    }
    *dmabuf = fcntl(file, F_DUPFD_CLOEXEC, 0);
    *offset = region.offset + ((const char *)ptr - region.address);
    return (*dmabuf >= 0) ? HSA_STATUS_SUCCESS :
                            HSA_STATUS_ERROR_OUT_OF_RESOURCES;
}

static off_t offset_for_handle(const sim_region_t *region)
{
    static sim_region_t last;

    if (sim_settings()->fault != SIM_FAULT_SAME_HANDLE) {
        return region->offset;
    }
    if ((last.address != region->address) || (last.length != region->length)) {
        last = *region;
    }
    return last.offset;
}

hsa_status_t hsa_amd_ipc_memory_create(void *ptr, size_t length,
                                       hsa_amd_ipc_memory_t *ipc)
{
    sim_region_t region;
    struct stat status;

    if (!find_on_gpu(ptr, length, &region) || (region.length != length) ||
        (fstat(file, &status) != 0)) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    memcpy(ipc,
           &(handle_t){getpid(), file, region.owner, status.st_ino,
                       offset_for_handle(&region), length},
           sizeof(*ipc));
    return HSA_STATUS_SUCCESS;
}

/* The owner's file, or -1 if the owner or the allocation is gone. */
static int open_owner(const handle_t *handle)
{
    struct stat status;
    char path[64], mark;
    int fd;

    snprintf(path, sizeof(path), "/proc/%u/fd/%u", handle->pid, handle->fd);
    if ((stat(path, &status) != 0) || (status.st_ino != handle->inode)) {
        return -1;
    }
    fd = open(path, O_RDWR | O_CLOEXEC);
    if ((fd >= 0) && ((pread(fd, &mark, 1, handle->offset - 1) != 1) ||
                      (mark != MARK_IN_USE))) {
        close(fd);
        return -1;
    }
    return fd;
}

hsa_status_t hsa_amd_ipc_memory_attach(const hsa_amd_ipc_memory_t *ipc,
                                       size_t length, uint32_t count,
                                       const hsa_agent_t *agents, void **ptr)
{
    hsa_status_t status;
    handle_t handle;
    int fd;

    memcpy(&handle, ipc, sizeof(handle));
    fd = (handle.length == length) ? open_owner(&handle) : -1;
    if (fd < 0) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    status = map(fd,
                 (sim_region_t){.type   = HSA_EXT_POINTER_TYPE_IPC,
                                .owner  = handle.owner,
                                .length = length,
                                .offset = handle.offset},
                 ptr);
    close(fd);
    return status;
}

hsa_status_t hsa_amd_ipc_memory_detach(void *ptr)
{
    sim_region_t region;

    if (!sim_region_remove(ptr, HSA_EXT_POINTER_TYPE_IPC, &region)) {
        return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    }
    if (sim_settings()->fault != SIM_FAULT_KEEP_MAPPING) {
        unmap(&region);
    }
    return HSA_STATUS_SUCCESS;
}
