/* What the cases on a domain's host memory share. */
#ifndef CTS_TESTS_HOST_H
#define CTS_TESTS_HOST_H

#include <uct-cts/core.h>

#define RMA_OPS (CTS_EACH_PUT_FORM | CTS_EACH_GET_FORM)

bool allocates_host(const uct_md_attr_t *attr);
bool registers_host(const uct_md_attr_t *attr);

/* For the MD method with the rank's domain; all other fields are poison. */
uct_mem_alloc_params_t domain_params(cts_t *t, unsigned flags);

/* uct_md_mem_reg() with the rank's domain, all access and these flags. */
cts_buffer_t register_range(cts_t *t, void *data, size_t length,
                            unsigned flags);
void deregister(cts_t *t, const cts_buffer_t *buffer);

#endif
