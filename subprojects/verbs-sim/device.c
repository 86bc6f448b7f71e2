/* The one device, its port and its contexts. */
#include "sim.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#undef ibv_get_device_list
#undef ibv_query_port

#define PORT 1
#define LID  1

#define VENDOR_AMAZON 0x1d0f

static union ibv_gid own_gid = {{0xfe, 0x80, [15] = 1}};

static void choose_gid(void)
{
    uint16_t subnet = sim_subnet();

    /* The prefix of a site, in place of that of the link. */
    if (subnet != 0) {
        own_gid.raw[1] = 0xc0;
        memcpy(&own_gid.raw[6], &subnet, sizeof(subnet));
    }
}

struct ibv_device **ibv_get_device_list(int *count)
{
    static struct ibv_device devices[] = {
            {.node_type      = IBV_NODE_CA,
             .transport_type = IBV_TRANSPORT_IB,
             .name           = "simib0",
             .dev_name       = "uverbs-sim",
             .ibdev_path     = "/nonexistent"},
            {.node_type      = IBV_NODE_UNSPECIFIED,
             .transport_type = IBV_TRANSPORT_UNSPECIFIED,
             .name           = "simefa0",
             .dev_name       = "uverbs-sim",
             .ibdev_path     = "/nonexistent"}};
    struct ibv_device **list = calloc(2, sizeof(struct ibv_device *));

    choose_gid();
    if (list != NULL) {
        list[0] = &devices[sim_model->is_efa];
    }
    if (count != NULL) {
        *count = list != NULL;
    }
    return list;
}

void ibv_free_device_list(struct ibv_device **list)
{
    free(list);
}

/* The kernel does not know it. */
int ibv_get_device_index(struct ibv_device *device)
{
    return -1;
}

__be64 ibv_get_device_guid(struct ibv_device *device)
{
    return own_gid.global.interface_id;
}

int ibv_fork_init(void)
{
    return 0;
}

enum ibv_fork_status ibv_is_fork_initialized(void)
{
    return IBV_FORK_UNNEEDED;
}

sim_context_t *sim_context_of(struct ibv_context *context)
{
    return (sim_context_t *)((char *)context -
                             offsetof(sim_context_t, verbs.context));
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
    sim_context_t *own = malloc(sizeof(*own));
    int events         = eventfd(0, EFD_SEMAPHORE | EFD_CLOEXEC);
    int error = ((own == NULL) || (events < 0)) ? errno : sim_card_start();

    if ((own == NULL) || (error != 0)) {
        close(events);
        free(own);
        return sim_null(error);
    }
    TAILQ_INIT(&own->events);
    own->verbs = (struct verbs_context){
            .sz           = sizeof(own->verbs),
            .create_qp_ex = sim_create_qp_ex,
            .context      = {.device           = device,
                             .cmd_fd           = -1,
                             .async_fd         = events,
                             .num_comp_vectors = 1,
                             .abi_compat       = __VERBS_ABI_IS_EXTENDED,
                             .ops              = {.poll_cq       = sim_poll_cq,
                                                  .req_notify_cq = sim_notify_cq,
                                                  .post_send     = sim_post_send,
                                                  .post_recv     = sim_post_recv,
                                                  .post_srq_recv = sim_post_srq_recv}}};
    return &own->verbs.context;
}

int ibv_close_device(struct ibv_context *context)
{
    sim_card_stop();
    close(context->async_fd);
    free(sim_context_of(context));
    return 0;
}

int ibv_query_device(struct ibv_context *context,
                     struct ibv_device_attr *device_attr)
{
    *device_attr = (struct ibv_device_attr){
            .fw_ver        = "verbs-sim",
            .node_guid     = own_gid.global.interface_id,
            .max_mr_size   = UINT64_MAX,
            .vendor_id     = sim_model->is_efa ? VENDOR_AMAZON : 0,
            .max_qp        = SIM_QPS,
            .max_qp_wr     = SIM_SENDS_MAX,
            .max_sge       = (int)sim_model->max_sge,
            .max_sge_rd    = (int)sim_model->max_rdma_sge,
            .max_cq        = SIM_QUEUES,
            .max_cqe       = SIM_CQ_ENTRIES,
            .max_mr        = SIM_MRS,
            .max_ah        = INT32_MAX,
            .max_pkeys     = 1,
            .phys_port_cnt = 1};
    if (!sim_model->is_efa) {
        device_attr->max_srq             = SIM_QUEUES;
        device_attr->max_srq_wr          = SIM_RECEIVES;
        device_attr->max_srq_sge         = 1;
        device_attr->atomic_cap          = IBV_ATOMIC_HCA;
        device_attr->max_qp_rd_atom      = 16;
        device_attr->max_qp_init_rd_atom = 16;
    }
    return 0;
}

int ibv_query_port(struct ibv_context *context, uint8_t port_num,
                   struct _compat_ibv_port_attr *port_attr)
{
    const bool is_efa = sim_model->is_efa;

    /* The width, speed and physical state stand for 4 lanes, EDR and "up". */
    const struct ibv_port_attr port = {
            .state        = IBV_PORT_ACTIVE,
            .max_mtu      = IBV_MTU_4096,
            .active_mtu   = IBV_MTU_4096,
            .gid_tbl_len  = 1,
            .max_msg_sz   = sim_model->max_message,
            .pkey_tbl_len = 1,
            .lid          = is_efa ? 0 : LID,
            .lmc          = is_efa,
            .max_vl_num   = 1,
            .active_width = 2,
            .active_speed = 32,
            .phys_state   = 5,
            .link_layer   = is_efa ? IBV_LINK_LAYER_UNSPECIFIED :
                                     IBV_LINK_LAYER_INFINIBAND};

    memcpy(port_attr, &port, offsetof(struct ibv_port_attr, port_cap_flags2));
    return (port_num == PORT) ? 0 : sim_error(EINVAL);
}

int ibv_query_port_speed(struct ibv_context *context, uint32_t port_num,
                         uint64_t *speed)
{
    *speed = 0;
    return sim_error(EOPNOTSUPP);
}

int ibv_query_pkey(struct ibv_context *context, uint8_t port_num, int index,
                   __be16 *pkey)
{
    *pkey = UINT16_MAX;
    return ((port_num == PORT) && (index == 0)) ? 0 : -1;
}

int ibv_query_gid(struct ibv_context *context, uint8_t port_num, int index,
                  union ibv_gid *gid)
{
    *gid = own_gid;
    return ((port_num == PORT) && (index == 0)) ? 0 : -1;
}

int _ibv_query_gid_ex(struct ibv_context *context, uint32_t port_num,
                      uint32_t gid_index, struct ibv_gid_entry *entry,
                      uint32_t flags, size_t entry_size)
{
    *entry = (struct ibv_gid_entry){.gid = own_gid, .port_num = PORT};
    return ((port_num == PORT) && (gid_index == 0)) ? 0 : sim_error(EINVAL);
}

int sim_check_address(const struct ibv_ah_attr *address)
{
    bool is_valid = (address->port_num == PORT) &&
                    (address->is_global ? (address->grh.sgid_index == 0) :
                                          !sim_model->is_efa);

    return is_valid ? 0 : EINVAL;
}

bool sim_is_own_address(const struct ibv_ah_attr *address)
{
    return (sim_model->is_efa || (address->dlid == LID)) &&
           (!address->is_global || (memcmp(address->grh.dgid.raw, own_gid.raw,
                                           sizeof(own_gid.raw)) == 0));
}
