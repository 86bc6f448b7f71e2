/*
 * The calls that a layer can hook, as lists for X macros. A hook has the name
 * of its function in uct.h without "uct_", and the same signature.
 */
#ifndef FAULT_CALLS_H
#define FAULT_CALLS_H

#include "v2_calls.h"

/* clang-format off */

/* Exported functions: X(type, name, parameters, arguments, subject). The
 * subject is the handle that tells which transport the call is for. */
#define FAULT_EXPORTS(X) \
    FAULT_V2_EXPORTS(X) \
    X(ucs_status_t, query_components, (uct_component_h **list, unsigned *count), (list, count), NULL) \
    X(void, release_component_list, (uct_component_h *list), (list), NULL) \
    X(ucs_status_t, component_query, (uct_component_h component, uct_component_attr_t *attr), (component, attr), component) \
    X(ucs_status_t, md_config_read, (uct_component_h component, const char *prefix, const char *file, uct_md_config_t **config), (component, prefix, file, config), component) \
    X(ucs_status_t, md_iface_config_read, (uct_md_h md, const char *tl, const char *prefix, const char *file, uct_iface_config_t **config), (md, tl, prefix, file, config), md) \
    X(ucs_status_t, cm_config_read, (uct_component_h component, const char *prefix, const char *file, uct_cm_config_t **config), (component, prefix, file, config), component) \
    X(void, config_release, (void *config), (config), NULL) \
    X(ucs_status_t, config_get, (void *config, const char *name, char *value, size_t max), (config, name, value, max), NULL) \
    X(ucs_status_t, config_modify, (void *config, const char *name, const char *value), (config, name, value), NULL) \
    X(ucs_status_t, md_open, (uct_component_h component, const char *name, const uct_md_config_t *config, uct_md_h *md), (component, name, config, md), component) \
    X(void, md_close, (uct_md_h md), (md), md) \
    X(ucs_status_t, md_query, (uct_md_h md, uct_md_attr_t *attr), (md, attr), md) \
    X(ucs_status_t, md_query_tl_resources, (uct_md_h md, uct_tl_resource_desc_t **list, unsigned *count), (md, list, count), md) \
    X(void, release_tl_resource_list, (uct_tl_resource_desc_t *list), (list), NULL) \
    X(int, md_is_sockaddr_accessible, (uct_md_h md, const ucs_sock_addr_t *address, uct_sockaddr_accessibility_t mode), (md, address, mode), md) \
    X(ucs_status_t, mem_alloc, (size_t length, const uct_alloc_method_t *methods, unsigned count, const uct_mem_alloc_params_t *params, uct_allocated_memory_t *mem), (length, methods, count, params, mem), NULL) \
    X(ucs_status_t, mem_free, (const uct_allocated_memory_t *mem), (mem), NULL) \
    X(ucs_status_t, md_mem_reg, (uct_md_h md, void *address, size_t length, unsigned flags, uct_mem_h *memh), (md, address, length, flags, memh), md) \
    X(ucs_status_t, md_mem_dereg, (uct_md_h md, uct_mem_h memh), (md, memh), md) \
    X(ucs_status_t, md_mem_advise, (uct_md_h md, uct_mem_h memh, void *address, size_t length, uct_mem_advice_t advice), (md, memh, address, length, advice), md) \
    X(ucs_status_t, md_mem_query, (uct_md_h md, const void *address, size_t length, uct_md_mem_attr_t *attr), (md, address, length, attr), md) \
    X(ucs_status_t, md_detect_memory_type, (uct_md_h md, const void *address, size_t length, ucs_memory_type_t *type), (md, address, length, type), md) \
    X(ucs_status_t, md_mkey_pack, (uct_md_h md, uct_mem_h memh, void *packed), (md, memh, packed), md) \
    X(ucs_status_t, rkey_unpack, (uct_component_h component, const void *packed, uct_rkey_bundle_t *key), (component, packed, key), component) \
    X(ucs_status_t, rkey_ptr, (uct_component_h component, uct_rkey_bundle_t *key, uint64_t address, void **pointer), (component, key, address, pointer), component) \
    X(ucs_status_t, rkey_release, (uct_component_h component, const uct_rkey_bundle_t *key), (component, key), component) \
    X(ucs_status_t, worker_create, (ucs_async_context_t *async, ucs_thread_mode_t mode, uct_worker_h *worker), (async, mode, worker), NULL) \
    X(void, worker_destroy, (uct_worker_h worker), (worker), NULL) \
    X(void, worker_progress_register_safe, (uct_worker_h worker, ucs_callback_t callback, void *arg, unsigned flags, uct_worker_cb_id_t *id), (worker, callback, arg, flags, id), NULL) \
    X(void, worker_progress_unregister_safe, (uct_worker_h worker, uct_worker_cb_id_t *id), (worker, id), NULL) \
    X(ucs_status_t, iface_open, (uct_md_h md, uct_worker_h worker, const uct_iface_params_t *params, const uct_iface_config_t *config, uct_iface_h *iface), (md, worker, params, config, iface), fault_open_subject(md, params)) \
    X(void, iface_close, (uct_iface_h iface), (iface), iface) \
    X(ucs_status_t, iface_query, (uct_iface_h iface, uct_iface_attr_t *attr), (iface, attr), iface) \
    X(ucs_status_t, iface_get_device_address, (uct_iface_h iface, uct_device_addr_t *address), (iface, address), iface) \
    X(ucs_status_t, iface_get_address, (uct_iface_h iface, uct_iface_addr_t *address), (iface, address), iface) \
    X(int, iface_is_reachable, (uct_iface_h iface, const uct_device_addr_t *device, const uct_iface_addr_t *address), (iface, device, address), iface) \
    X(ucs_status_t, iface_event_fd_get, (uct_iface_h iface, int *fd), (iface, fd), iface) \
    X(ucs_status_t, iface_event_arm, (uct_iface_h iface, unsigned events), (iface, events), iface) \
    X(ucs_status_t, iface_mem_alloc, (uct_iface_h iface, size_t length, unsigned flags, const char *name, uct_allocated_memory_t *mem), (iface, length, flags, name, mem), iface) \
    X(void, iface_mem_free, (const uct_allocated_memory_t *mem), (mem), NULL) \
    X(ucs_status_t, iface_set_am_handler, (uct_iface_h iface, uint8_t id, uct_am_callback_t callback, void *arg, uint32_t flags), (iface, id, callback, arg, flags), iface) \
    X(ucs_status_t, iface_set_am_tracer, (uct_iface_h iface, uct_am_tracer_t tracer, void *arg), (iface, tracer, arg), iface) \
    X(ucs_status_t, iface_accept, (uct_iface_h iface, uct_conn_request_h request), (iface, request), iface) \
    X(ucs_status_t, iface_reject, (uct_iface_h iface, uct_conn_request_h request), (iface, request), iface) \
    X(ucs_status_t, ep_create, (const uct_ep_params_t *params, uct_ep_h *ep), (params, ep), fault_create_subject(params)) \
    X(void, ep_destroy, (uct_ep_h ep), (ep), ep) \
    X(ucs_status_t, ep_get_address, (uct_ep_h ep, uct_ep_addr_t *address), (ep, address), ep) \
    X(ucs_status_t, ep_connect_to_ep, (uct_ep_h ep, const uct_device_addr_t *device, const uct_ep_addr_t *address), (ep, device, address), ep) \
    X(ucs_status_t, ep_check, (uct_ep_h ep, unsigned flags, uct_completion_t *comp), (ep, flags, comp), ep) \
    X(ucs_status_t, ep_connect, (uct_ep_h ep, const uct_ep_connect_params_t *params), (ep, params), &fault_any_cm) \
    X(ucs_status_t, ep_disconnect, (uct_ep_h ep, unsigned flags), (ep, flags), &fault_any_cm) \
    X(ucs_status_t, cm_open, (uct_component_h component, uct_worker_h worker, const uct_cm_config_t *config, uct_cm_h *cm), (component, worker, config, cm), component) \
    X(void, cm_close, (uct_cm_h cm), (cm), cm) \
    X(ucs_status_t, cm_query, (uct_cm_h cm, uct_cm_attr_t *attr), (cm, attr), cm) \
    X(ucs_status_t, cm_client_ep_conn_notify, (uct_ep_h ep), (ep), &fault_any_cm) \
    X(ucs_status_t, listener_create, (uct_cm_h cm, const struct sockaddr *address, socklen_t length, const uct_listener_params_t *params, uct_listener_h *listener), (cm, address, length, params, listener), cm) \
    X(void, listener_destroy, (uct_listener_h listener), (listener), listener->cm) \
    X(ucs_status_t, listener_reject, (uct_listener_h listener, uct_conn_request_h request), (listener, request), listener->cm) \
    X(ucs_status_t, listener_query, (uct_listener_h listener, uct_listener_attr_t *attr), (listener, attr), listener->cm)

/* Inline functions, which go through the iface's ops table. The subject is
 * that iface. Active messages, puts, gets and atomics have the hook `post`. */
#define FAULT_INLINES(X) \
    X(ucs_status_t, ep_pending_add, (uct_ep_h ep, uct_pending_req_t *request, unsigned flags), (ep, request, flags), ep->iface) \
    X(void, ep_pending_purge, (uct_ep_h ep, uct_pending_purge_callback_t callback, void *arg), (ep, callback, arg), ep->iface) \
    X(ucs_status_t, ep_flush, (uct_ep_h ep, unsigned flags, uct_completion_t *comp), (ep, flags, comp), ep->iface) \
    X(ucs_status_t, ep_fence, (uct_ep_h ep, unsigned flags), (ep, flags), ep->iface) \
    X(ucs_status_t, iface_flush, (uct_iface_h iface, unsigned flags, uct_completion_t *comp), (iface, flags, comp), iface) \
    X(ucs_status_t, iface_fence, (uct_iface_h iface, unsigned flags), (iface, flags), iface) \
    X(void, iface_progress_enable, (uct_iface_h iface, unsigned flags), (iface, flags), iface) \
    X(void, iface_progress_disable, (uct_iface_h iface, unsigned flags), (iface, flags), iface) \
    X(unsigned, iface_progress, (uct_iface_h iface), (iface), iface) \
    X(ucs_status_t, ep_tag_eager_short, (uct_ep_h ep, uct_tag_t tag, const void *data, size_t length), (ep, tag, data, length), ep->iface) \
    X(ssize_t, ep_tag_eager_bcopy, (uct_ep_h ep, uct_tag_t tag, uint64_t imm, uct_pack_callback_t pack, void *arg, unsigned flags), (ep, tag, imm, pack, arg, flags), ep->iface) \
    X(ucs_status_t, ep_tag_eager_zcopy, (uct_ep_h ep, uct_tag_t tag, uint64_t imm, const uct_iov_t *iov, size_t iovcnt, unsigned flags, uct_completion_t *comp), (ep, tag, imm, iov, iovcnt, flags, comp), ep->iface) \
    X(ucs_status_ptr_t, ep_tag_rndv_zcopy, (uct_ep_h ep, uct_tag_t tag, const void *header, unsigned header_length, const uct_iov_t *iov, size_t iovcnt, unsigned flags, uct_completion_t *comp), (ep, tag, header, header_length, iov, iovcnt, flags, comp), ep->iface) \
    X(ucs_status_t, ep_tag_rndv_cancel, (uct_ep_h ep, void *handle), (ep, handle), ep->iface) \
    X(ucs_status_t, ep_tag_rndv_request, (uct_ep_h ep, uct_tag_t tag, const void *header, unsigned header_length, unsigned flags), (ep, tag, header, header_length, flags), ep->iface) \
    X(ucs_status_t, iface_tag_recv_zcopy, (uct_iface_h iface, uct_tag_t tag, uct_tag_t mask, const uct_iov_t *iov, size_t iovcnt, uct_tag_context_t *context), (iface, tag, mask, iov, iovcnt, context), iface) \
    X(ucs_status_t, iface_tag_recv_cancel, (uct_iface_h iface, uct_tag_context_t *context, int force), (iface, context, force), iface)

/* clang-format on */

#endif
