/*
 * The calls by which the framework opens, connects and registers. Under the
 * variant as_ucp they take UCP's parameters, and their v2 forms if the build
 * has uct_v2.h.
 */
#ifndef CTS_SETUP_CALLS_H
#define CTS_SETUP_CALLS_H

#include <uct-cts/endpoint.h>

/* For all entities of the process. */
void cts_setup_as_ucp(void);

/* Each adds what UCP would pass, where the mask has nothing yet. */
void cts_complete_iface_params(uct_iface_params_t *params);
void cts_complete_ep_params(uct_ep_params_t *params, const cts_address_t *peer);

ucs_status_t cts_try_connect_to_ep(uct_ep_h ep, const cts_address_t *peer);

uct_mem_h cts_mem_reg(uct_md_h md, void *address, size_t length,
                      unsigned access, ucs_memory_type_t type);
void cts_mem_dereg(uct_md_h md, uct_mem_h memh);
ucs_status_t cts_try_mkey_pack(uct_md_h md, const cts_buffer_t *buffer,
                               void *packed);
void cts_rkey_unpack(uct_component_h component, const void *packed,
                     uct_rkey_bundle_t *bundle);

#endif
