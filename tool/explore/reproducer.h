/*
 * The parts that reproducers are made of. A program gets those whose names it
 * uses, so each part must use only earlier ones. The lines are long and the
 * code is terse, because it ends up in reports. Nothing here uses the suite.
 */
#ifndef COMPONENT
#define COMPONENT TRANSPORT
#define MD        TRANSPORT
#endif
#ifndef ATTEMPTS
#define ATTEMPTS 20
#endif
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-variable"
static void steps(void);

/* clang-format off */
/* NOLINTBEGIN */
/* part: steps */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <uct/api/uct.h>
#include <unistd.h>

static struct {
    volatile int turn, waits, pids[RANKS];
    char device[RANKS][1024], iface[RANKS][1024], ep[32][1024], key[32][1024];
    size_t address[32], sent[32], moved[64];
} *shared;
static int me, turn;
static uct_worker_h worker;

#define END(code, text) (fprintf(stderr, "rank %d, line %d: %s\n", me, __LINE__, text), _exit(code))
#define EXPECT(condition) ((condition) ? (void)0 : END(1, "not true: " #condition))
#define OK(call) ((call) == UCS_OK ? (void)0 : END(1, "not OK: " #call))
#define MUST(call) ((call) == 0 ? (void)0 : END(2, "the set-up failed: " #call))

/* Each rank is a process. One at a time runs a block; the others progress only while it AWAITs. */
static bool begin(int rank) {
    for (++turn; me != rank && __atomic_load_n(&shared->turn, __ATOMIC_SEQ_CST) < turn; usleep(10))
        if (shared->waits && worker) uct_worker_progress(worker);
    return me == rank;
}
#define ON(rank) for (bool runs = begin(rank); runs; runs = false, __atomic_store_n(&shared->turn, turn, __ATOMIC_SEQ_CST))
#define ON_EACH for (int each = 0; each < RANKS; ++each) ON(each)
#define AWAIT(condition) for (time_t end = time(NULL) + 3; (shared->waits = !(condition)); usleep(10)) \
    time(NULL) < end ? (void)uct_worker_progress(worker) : END(1, "waited in vain for " #condition)

/* part: kill_rank */
static void kill_rank(int rank) {
    if (me == rank) raise(SIGKILL);
    while (kill(shared->pids[rank], 0) == 0) usleep(100);
}

/* part: progress */
static void progress(int calls) { while (calls-- > 0) uct_worker_progress(worker); }

/* part: open_worker component */
static uct_component_h component;
static ucs_async_context_t *async;
static void open_worker(void) {
    uct_component_attr_t attr = {UCT_COMPONENT_ATTR_FIELD_NAME | UCT_COMPONENT_ATTR_FIELD_MD_RESOURCE_COUNT};
    uct_component_h *all;
    unsigned count;
    MUST(uct_query_components(&all, &count));
    while (count-- && strcmp(attr.name, COMPONENT)) MUST(uct_component_query(component = *all++, &attr));
    MUST(ucs_async_context_create(UCS_ASYNC_MODE_THREAD_MUTEX, &async));
    MUST(uct_worker_create(async, UCS_THREAD_MODE_SINGLE, &worker));
}

/* part: open_md */
static uct_md_h md;
static uct_iface_config_t *config;
static void open_md(void) {
    uct_md_config_t *md_config;
    open_worker();
    MUST(uct_md_config_read(component, NULL, NULL, &md_config));
    MUST(uct_md_open(component, MD, md_config, &md));
    MUST(uct_md_iface_config_read(md, TRANSPORT, NULL, NULL, &config));
}

/* part: is_offered */
static bool is_offered(const char *device) {
    uct_tl_resource_desc_t *all;
    unsigned count = 0;
    uct_md_query_tl_resources(md, &all, &count);
    while (count > 0 && strcmp(all[count - 1].dev_name, device)) --count;
    return count > 0;
}

/* part: open_iface */
static uct_iface_h iface;
static uct_ep_h ep[32];
static int may_fail[32], errors[32];
static ucs_status_t on_error(void *arg, uct_ep_h failed, ucs_status_t status) {
    for (int n = 0; n < 32; ++n)
        if (ep[n] == failed && ++errors[n] && !may_fail[n]) END(1, "an endpoint with a healthy peer failed");
    return UCS_OK;
}
static ucs_status_t open_iface(const char *device) {
    uct_iface_params_t params = {UCT_IFACE_PARAM_FIELD_OPEN_MODE | UCT_IFACE_PARAM_FIELD_DEVICE |
            UCT_IFACE_PARAM_FIELD_ERR_HANDLER, .open_mode = UCT_IFACE_OPEN_MODE_DEVICE,
            .mode.device = {TRANSPORT, device}, .err_handler = on_error};
    ucs_status_t status = uct_iface_open(md, worker, &params, config, &iface);
    if (status != UCS_OK) return status;
    uct_iface_progress_enable(iface, UCT_PROGRESS_SEND | UCT_PROGRESS_RECV);
    uct_iface_get_address(iface, (void *)shared->iface[me]);
    return uct_iface_get_device_address(iface, (void *)shared->device[me]);
}

/* part: reaches */
static bool reaches(int peer) {
    return uct_iface_is_reachable(iface, (void *)shared->device[peer], (void *)shared->iface[peer]);
}

/* part: connect_to */
static ucs_status_t connect_to(int n, int peer) {
    return uct_ep_create(&(uct_ep_params_t){UCT_EP_PARAM_FIELD_IFACE | UCT_EP_PARAM_FIELD_DEV_ADDR |
            UCT_EP_PARAM_FIELD_IFACE_ADDR, iface, .dev_addr = (void *)shared->device[peer],
            .iface_addr = (void *)shared->iface[peer]}, &ep[n]);
}

/* part: create_ep pair_with */
static ucs_status_t create_ep(int n) {
    OK(uct_ep_create(&(uct_ep_params_t){UCT_EP_PARAM_FIELD_IFACE, iface}, &ep[n]));
    return uct_ep_get_address(ep[n], (void *)shared->ep[n]);
}
static ucs_status_t pair_with(int n, int peer) {
    return uct_ep_connect_to_ep(ep[n], (void *)shared->device[peer], (void *)shared->ep[n ^ 1]);
}

/* part: track done */
/* The operations of an endpoint share a completion, whose count is 1 while none is in flight. */
static void on_zero(uct_completion_t *comp) { END(1, "more operations completed than were in flight"); }
static uct_completion_t done[32] = {[0 ... 31] = {on_zero, 1}};
static ucs_status_t track(int n, ucs_status_t status) { return done[n].count += status == UCS_INPROGRESS, status; }

/* part: flush */
static void flush(int n, unsigned flags) {
    AWAIT((errors[n] && !flags) || track(n, uct_ep_flush(ep[n], flags, &done[n])) != UCS_ERR_NO_RESOURCE);
    AWAIT(done[n].count == 1);
    EXPECT(done[n].status == UCS_OK || may_fail[n]);
}

/* part: accepted */
static bool accepted(ssize_t status, size_t *sum, size_t length) {
    EXPECT(status >= 0 || status == UCS_ERR_NO_RESOURCE);
    return *sum += status >= 0 ? length : 0, status >= 0;
}

/* part: is_flushed */
static bool is_flushed(void) {
    ucs_status_t status = uct_iface_flush(iface, 0, NULL);
    return status != UCS_INPROGRESS && status != UCS_ERR_NO_RESOURCE;
}

/* part: BYTE */
#define BYTE(side, offset) (char)((offset) * 7 + (offset) / 251 + (side) * 101)
/* part: holds */
static bool holds(const char *data, int side, size_t offset, size_t length) {
    while (length > 0 && data[length - 1] == BYTE(side, offset + length - 1)) --length;
    return length == 0;
}

/* part: new_buffer */
static uct_allocated_memory_t new_buffer(size_t size, int side) {
    uct_allocated_memory_t buffer;
    MUST(uct_iface_mem_alloc(iface, size, UCT_MD_MEM_ACCESS_ALL, "buffer", &buffer));
    while (size-- > 0) ((char *)buffer.address)[size] = BYTE(side, size);
    return buffer;
}

/* part: new_gpu_buffer from_gpu */
#include <dlfcn.h>
#ifdef GPU_PREFIX
/* GPU_RUNTIME names the library where the loader does not find it. */
#define GPU(name) ((int (*)(void *, size_t, size_t, int))dlsym( \
        dlopen(getenv("GPU_RUNTIME") ? getenv("GPU_RUNTIME") : GPU_LIBRARY, RTLD_NOW), GPU_PREFIX name))
static char *from_gpu(void *data, size_t length) {
    char *copy = malloc(length + 1);
    MUST(GPU("Memcpy")(copy, (size_t)data, length, 4));
    return copy;
}
static uct_allocated_memory_t new_gpu_buffer(size_t size, int side) {
    uct_allocated_memory_t buffer = {.length = size};
    char *bytes = malloc(size);
    for (size_t i = 0; i < size; ++i) bytes[i] = BYTE(side, i);
    MUST(GPU("Malloc")(&buffer.address, size, 0, 0) || GPU("Memcpy")(buffer.address, (size_t)bytes, size, 4));
    if (md) MUST(uct_md_mem_reg(md, buffer.address, size, UCT_MD_MEM_ACCESS_ALL, &buffer.memh));
    return buffer;
}
#endif

/* part: mine MINE IOV */
static uct_allocated_memory_t mine[32];
#define MINE(n, offset) ((char *)mine[n].address + (offset))
#define IOV(n, offset, length) (&(uct_iov_t){MINE(n, offset), length, mine[n].memh, 0, 1})
/* part: theirs THEIRS REMOTE */
/* The buffer that endpoint n reaches at its peer. */
static uct_allocated_memory_t theirs[32];
static uct_rkey_bundle_t key[32];
#define THEIRS(n, offset) ((char *)(shared->address[n] + (offset)))
#define REMOTE(n, offset) shared->address[n] + (offset), key[n].rkey

/* part: pack */
static size_t pack(void *to, void *iov) {
    return memcpy(to, ((uct_iov_t *)iov)->buffer, ((uct_iov_t *)iov)->length), ((uct_iov_t *)iov)->length;
}

/* part: unpack */
static void unpack(void *to, const void *data, size_t length) { memcpy(to, data, length); }

/* part: kept release_kept */
static void *kept[64];
static int keeps, kept_count;
static void release_kept(void) { for (keeps = 0; kept_count > 0;) uct_iface_release_desc(kept[--kept_count]); }

/* part: keep_message */
static ucs_status_t keep_message(void *bytes, void *data, size_t length, unsigned flags) {
    *(size_t *)bytes += length;
    if (!keeps || kept_count == 64 || !(flags & UCT_CB_PARAM_FLAG_DESC)) return UCS_OK;
    return kept[kept_count++] = data, UCS_INPROGRESS;
}

/* part: count_message */
static ucs_status_t count_message(void *bytes, void *data, size_t length, unsigned flags) {
    return *(size_t *)bytes += length, UCS_OK;
}

/* part: check_message */
static ucs_status_t check_message(void *bytes, void *data, size_t length, unsigned flags) {
    EXPECT(holds(data, 0, *(size_t *)bytes, length));
    return *(size_t *)bytes += length, UCS_OK;
}

/* part: arrived */
static size_t arrived[32];

/* part: queued on_purge */
static int queued[32];
static void on_purge(uct_pending_req_t *request, void *count) { --*(int *)count; }

/* part: decline */
static ucs_status_t decline(uct_pending_req_t *request) { return UCS_ERR_NO_RESOURCE; }

/* part: ping */
/* A message goes from rank 0 to the last rank, on endpoint 0. */
static void ping(void) {
    size_t before = arrived[0];
    ON(RANKS - 1) MUST(uct_iface_set_am_handler(iface, 0, count_message, arrived, 0));
    ON(0) AWAIT(uct_ep_am_short(ep[0], 0, 0, NULL, 0) == UCS_OK);
    ON(0) flush(0, 0);
    ON(RANKS - 1) AWAIT(arrived[0] > before);
}

/* part: forbid_log */
#include <ucs/debug/log_def.h>
static ucs_log_func_rc_t forbid_log(const char *file, unsigned line, const char *function, ucs_log_level_t level,
        const ucs_log_component_config_t *unused, const char *format, va_list args) {
    if (level > UCS_LOG_LEVEL_WARN) return UCS_LOG_FUNC_RC_CONTINUE;
    vfprintf(stderr, format, args);
    END(1, function);
}

/* part: count_descriptors */
#include <fcntl.h>
static int count_descriptors(void) {
    int count = 0;
    for (int fd = 0; fd < 1024; ++fd) count += fcntl(fd, F_GETFD) >= 0;
    return count;
}

/* part: FAILS_ONCE sabotage */
/* The program's own definition of a function replaces libc's, and fails when `sabotage` is set. */
#include <errno.h>
#include <sys/syscall.h>
static _Atomic int sabotage;
#define FAILS_ONCE(error) (sabotage && (sabotage = 0, errno = (error), true))

/* part: poisons_freed_memory */
#ifdef poisons_freed_memory
#include <malloc.h>
/* The block is never given back, since malloc would write its own data into it. */
void free(void *block) {
    if (block) memset(block, 0x80 | getpid(), malloc_usable_size(block));
}
#endif

/* part: enter */
/* Moves the rank into new namespaces, and runs a shell command as their root. */
static void enter(int namespaces, const char *command) {
    char map[80];
    snprintf(map, sizeof(map), "echo 0 %d 1 >/proc/%d/uid_map", geteuid(), getpid());
    MUST(unshare(namespaces | CLONE_NEWNS | (geteuid() ? CLONE_NEWUSER : 0)));
    MUST(geteuid() && system(map));
    MUST(system("mount --make-rprivate /") || system(command));
}

/* part: open_ucp ucp_ep */
#ifdef UCP_API_VERSION
static ucp_worker_h ucp_worker;
static ucp_ep_h ucp_ep;
static unsigned progress_ucp(void *unused) { return ucp_worker_progress(ucp_worker); }
static void open_ucp(uint64_t features) {
    uct_worker_cb_id_t id = UCS_CALLBACKQ_ID_NULL;
    ucp_context_h context;
    ucp_address_t *address;
    size_t length;
    setenv("UCX_TLS", TRANSPORT, 1), setenv("UCX_NET_DEVICES", "lo", 1), open_worker();
    MUST(ucp_init(&(ucp_params_t){UCP_PARAM_FIELD_FEATURES, features}, NULL, &context));
    MUST(ucp_worker_create(context, &(ucp_worker_params_t){0}, &ucp_worker));
    MUST(ucp_worker_get_address(ucp_worker, &address, &length));
    memcpy(shared->iface[me], address, length);
    uct_worker_progress_register_safe(worker, progress_ucp, NULL, 0, &id);
}
static void connect_ucp(int peer, ucp_ep_params_t params) {
    params.field_mask |= UCP_EP_PARAM_FIELD_REMOTE_ADDRESS, params.address = (void *)shared->iface[peer];
    MUST(ucp_ep_create(ucp_worker, &params, &ucp_ep));
}
static void finish(ucs_status_ptr_t request) {
    if (UCS_PTR_IS_PTR(request)) AWAIT(ucp_request_check_status(request) != UCS_INPROGRESS);
    OK(UCS_PTR_IS_PTR(request) ? ucp_request_check_status(request) : UCS_PTR_STATUS(request));
}
#endif

/* part: open_manager side SOON */
/* A connection is an even endpoint at the client, and the next one at the server. */
static struct side {
    _Atomic int resolved, requested, connected, disconnected, status, destroyed;
    uct_conn_request_h request;
    uct_ep_h ep;
} side[32];
static uct_cm_h cm;
static void note(struct side *own, _Atomic int *event, ucs_status_t status) {
    own->status = status;
    EXPECT(!own->destroyed && ++*event == 1);
}
static void on_disconnect(uct_ep_h unused, void *own) { note(own, &((struct side *)own)->disconnected, UCS_OK); }
static void open_manager(void) {
    uct_cm_config_t *cm_config;
    open_worker();
    MUST(uct_cm_config_read(component, NULL, NULL, &cm_config));
    MUST(uct_cm_open(component, worker, cm_config, &cm));
}
static ucs_status_t create_side(int n, uct_ep_params_t params) {
    params.field_mask |= UCT_EP_PARAM_FIELD_CM | UCT_EP_PARAM_FIELD_USER_DATA |
            UCT_EP_PARAM_FIELD_SOCKADDR_CB_FLAGS | UCT_EP_PARAM_FIELD_SOCKADDR_DISCONNECT_CB;
    params.cm = cm, params.user_data = &side[n];
    params.sockaddr_cb_flags = UCT_CB_FLAG_ASYNC, params.disconnect_cb = on_disconnect;
    return uct_ep_create(&params, &side[n].ep);
}
#define SOON(n, event) (usleep(side[n].event ? 0 : 50000), side[n].event && side[n].status == UCS_OK)

/* part: listen_on listener */
#include <netdb.h>
static uct_listener_h listener;
static void listen_on(const char *host, uct_cm_listener_conn_request_callback_t callback) {
    uct_listener_attr_t attr = {UCT_LISTENER_ATTR_FIELD_SOCKADDR};
    struct addrinfo *address;
    MUST(getaddrinfo(host, "0", &(struct addrinfo){AI_NUMERICHOST}, &address));
    OK(uct_listener_create(cm, address->ai_addr, address->ai_addrlen, &(uct_listener_params_t){
            UCT_LISTENER_PARAM_FIELD_CONN_REQUEST_CB, .conn_request_cb = callback}, &listener));
    OK(uct_listener_query(listener, &attr));
    memcpy(shared->device[me], &attr.sockaddr, shared->address[me] = address->ai_addrlen);
}

/* part: on_request */
static void on_request(uct_listener_h from, void *arg, const uct_cm_listener_conn_request_args_t *args) {
    struct side *own = &side[*(const uint8_t *)args->remote_data->conn_priv_data];
    if (listener == NULL) END(1, "a request came after uct_listener_destroy");
    own->request = args->conn_request;
    note(own, &own->requested, UCS_OK);
}

/* part: on_connect */
static void on_connect(uct_ep_h unused, void *own, const uct_cm_ep_client_connect_args_t *args) {
    note(own, &((struct side *)own)->connected, args->status);
}

/* part: dial */
static ucs_status_t on_resolve(void *own, const uct_cm_ep_resolve_args_t *args) {
    return note(own, &((struct side *)own)->resolved, args->status), UCS_OK;
}
static ucs_status_t dial(int n, int peer) {
    return create_side(n, (uct_ep_params_t){UCT_EP_PARAM_FIELD_SOCKADDR | UCT_EP_PARAM_FIELD_CM_RESOLVE_CB |
            UCT_EP_PARAM_FIELD_SOCKADDR_CONNECT_CB_CLIENT, .sockaddr_cb_client = on_connect, .cm_resolve_cb = on_resolve,
            .sockaddr = &(ucs_sock_addr_t){(void *)shared->device[peer], shared->address[peer]}});
}

/* part: send_request */
static ucs_status_t send_request(int n) {
    return uct_ep_connect(side[n].ep, &(uct_ep_connect_params_t){UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA |
            UCT_EP_CONNECT_PARAM_FIELD_PRIVATE_DATA_LENGTH, &(char){n + 1}, 1});
}

/* part: on_notify */
static void on_notify(uct_ep_h unused, void *own, const uct_cm_ep_server_conn_notify_args_t *args) {
    note(own, &((struct side *)own)->connected, args->status);
}

/* part: accept_request */
static ucs_status_t accept_request(int n) {
    return create_side(n, (uct_ep_params_t){UCT_EP_PARAM_FIELD_CONN_REQUEST | UCT_EP_PARAM_FIELD_PRIV_DATA |
            UCT_EP_PARAM_FIELD_PRIV_DATA_LENGTH | UCT_EP_PARAM_FIELD_SOCKADDR_NOTIFY_CB_SERVER,
            .conn_request = side[n].request, .sockaddr_cb_server = on_notify,
            .private_data = "yes", .private_data_length = 3});
}

/* part: reach_request */
/* Rank 0 connects to rank 1, which has then seen the request. */
static void reach_request(void) {
    ON_EACH open_manager();
    ON(1) listen_on("127.0.0.1", on_request);
    ON(0) { MUST(dial(0, 1)); AWAIT(side[0].resolved); MUST(send_request(0)); }
    ON(1) AWAIT(side[1].requested);
}

/* part: main */
int main(void) {
    for (int attempt = 0, status, code = 0; attempt < ATTEMPTS; ++attempt) {
        shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        for (me = 0; me < RANKS; ++me)
            if (fork() == 0) { shared->pids[me] = getpid(); alarm(20); steps(); _exit(0); }
        while (code == 0 && wait(&status) > 0)
            if (WIFEXITED(status)) code = WEXITSTATUS(status);
            else if (WTERMSIG(status) != SIGKILL) code = 1, psignal(WTERMSIG(status), "a rank died");
        for (me = 0; code && me < RANKS; ++me)
            if (shared->pids[me] && waitpid(shared->pids[me], NULL, WNOHANG) == 0) kill(shared->pids[me], SIGKILL);
        if (code) return code;
    }
    return puts("the defect did not show") < 0;
}
/* part: end */
/* NOLINTEND */
