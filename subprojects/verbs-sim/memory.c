/* Protection domains, and the regions and address handles in them. */
#include "sim.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#undef ibv_reg_mr

#define REMOTE_WRITES (IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_ATOMIC)

typedef struct sim_mr {
    struct ibv_mr mr;
    void *mapping; /* Of a dmabuf, or NULL */
    size_t mapping_size;
} sim_mr_t;

struct ibv_pd *ibv_alloc_pd(struct ibv_context *context)
{
    sim_pd_t *own = calloc(1, sizeof(*own));

    if (own != NULL) {
        own->pd = (struct ibv_pd){context, ++sim_fabric->last_id};
    }
    return (struct ibv_pd *)own;
}

int ibv_dealloc_pd(struct ibv_pd *pd)
{
    if (((sim_pd_t *)pd)->users > 0) {
        return sim_error(EBUSY);
    }
    free(pd);
    return 0;
}

struct ibv_ah *ibv_create_ah(struct ibv_pd *pd, struct ibv_ah_attr *attr)
{
    int error     = sim_check_address(attr);
    sim_ah_t *own = (error == 0) ? malloc(sizeof(*own)) : sim_null(error);

    if (own != NULL) {
        *own = (sim_ah_t){{pd->context, pd}, *attr};
        ++((sim_pd_t *)pd)->users;
    }
    return (struct ibv_ah *)own;
}

int ibv_destroy_ah(struct ibv_ah *ah)
{
    --((sim_pd_t *)ah->pd)->users;
    free(ah);
    return 0;
}

/* A card pins the pages. This only sees that they are mapped. */
static int check_range(char *address, size_t length, unsigned access)
{
    size_t offset = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);

    if ((length == 0) ||
        ((access & REMOTE_WRITES) && !(access & IBV_ACCESS_LOCAL_WRITE))) {
        return EINVAL;
    }
    if ((access & IBV_ACCESS_ON_DEMAND) ||
        (sim_model->is_efa && (access & IBV_ACCESS_REMOTE_ATOMIC))) {
        return EOPNOTSUPP;
    }
    return (msync(address - offset, length + offset, MS_ASYNC) == 0) ? 0 :
                                                                       EFAULT;
}

struct ibv_mr *ibv_reg_mr_iova2(struct ibv_pd *pd, void *addr, size_t length,
                                uint64_t iova, unsigned access)
{
    int error     = check_range(addr, length, access);
    sim_mr_t *own = (error == 0) ? calloc(1, sizeof(*own)) : sim_null(error);

    for (unsigned tries = 0; (own != NULL) && (tries < SIM_MRS); ++tries) {
        uint32_t key            = ++sim_fabric->last_mr;
        sim_shared_mr_t *shared = &sim_fabric->mrs[key % SIM_MRS];

        if (sim_claim(&shared->owner)) {
            *shared = (sim_shared_mr_t){sim_pid, key,    pd->handle,     access,
                                        iova,    length, (uintptr_t)addr};
            own->mr = (struct ibv_mr){pd->context, pd,  addr, length,
                                      key,         key, key};
            ++((sim_pd_t *)pd)->users;
            return &own->mr;
        }
    }
    free(own);
    return sim_null((error != 0) ? error : ENOMEM);
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length,
                          int access)
{
    return ibv_reg_mr_iova2(pd, addr, length, (uintptr_t)addr, access);
}

/* Any file that can be mapped stands for a dmabuf. */
struct ibv_mr *ibv_reg_dmabuf_mr(struct ibv_pd *pd, uint64_t offset,
                                 size_t length, uint64_t iova, int fd,
                                 int access)
{
    char *mapping = mmap(NULL, offset + length, PROT_READ | PROT_WRITE,
                         MAP_SHARED, fd, 0);
    sim_mr_t *own;

    if (mapping == MAP_FAILED) {
        return NULL;
    }
    own = (sim_mr_t *)ibv_reg_mr_iova2(pd, mapping + offset, length, iova,
                                       access);
    if (own == NULL) {
        munmap(mapping, offset + length);
        return NULL;
    }
    own->mr.addr      = (void *)(uintptr_t)offset;
    own->mapping      = mapping;
    own->mapping_size = offset + length;
    return &own->mr;
}

int ibv_dereg_mr(struct ibv_mr *mr)
{
    sim_mr_t *own = (sim_mr_t *)mr;

    sim_lock();
    sim_release(&sim_fabric->mrs[mr->handle % SIM_MRS].owner);
    sim_unlock();
    if (own->mapping != NULL) {
        munmap(own->mapping, own->mapping_size);
    }
    --((sim_pd_t *)mr->pd)->users;
    free(own);
    return 0;
}
