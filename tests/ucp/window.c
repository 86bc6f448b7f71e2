#include "window.h"

#include <stdlib.h>
#include <string.h>

static void map(window_t *window)
{
    ucp_mem_map_params_t params = {.field_mask =
                                           UCP_MEM_MAP_PARAM_FIELD_ADDRESS |
                                           UCP_MEM_MAP_PARAM_FIELD_LENGTH |
                                           UCP_MEM_MAP_PARAM_FIELD_FLAGS,
                                   .length = window->length};
    ucp_mem_attr_t attr         = {.field_mask = UCP_MEM_ATTR_FIELD_ADDRESS};

    if (window->app->allocates) {
        params.field_mask |= UCP_MEM_MAP_PARAM_FIELD_MEMORY_TYPE;
        params.memory_type = window->memory->type;
        params.flags       = UCP_MEM_MAP_ALLOCATE;
    } else {
        params.address = window->own = window->memory->alloc(window->length);
        if (window->own == NULL) {
            cts_broken("cannot allocate %zu bytes of %s memory; free some",
                       window->length, window->memory->name);
        }
    }
    cts_check_ok(NULL,
                 ucp_mem_map(window->app->context, &params, &window->memh));
    cts_check_ok(NULL, ucp_mem_query(window->memh, &attr));
    window->address = (uintptr_t)attr.address;
    window_clear(window, 0, window->length);
}

static void share_key(window_t *window)
{
    cts_t *t     = window->app->t;
    void *packed = NULL, *copy;
    size_t size;

    if (cts_is(t, CTS_TARGET)) {
        cts_check_ok(NULL, ucp_rkey_pack(window->app->context, window->memh,
                                         &packed, &size));
    }
    cts_bcast(t, CTS_TARGET, &size, sizeof(size));
    copy = cts_alloc(size);
    if (packed != NULL) {
        memcpy(copy, packed, size);
        ucp_rkey_buffer_release(packed);
    }
    cts_bcast(t, CTS_TARGET, copy, size);
    if (cts_is(t, CTS_INITIATOR)) {
        cts_check_ok(NULL,
                     ucp_ep_rkey_unpack(window->app->ep, copy, &window->rkey));
    }
    free(copy);
}

window_t window_open(app_t *app, size_t length)
{
    window_t window = {.app    = app,
                       .length = length,
                       .memory = cts_instance(app->t)->remote};

    if (cts_is(app->t, CTS_TARGET)) {
        map(&window);
    }
    cts_bcast(app->t, CTS_TARGET, &window.address, sizeof(window.address));
    share_key(&window);
    return window;
}

void window_close(window_t *window)
{
    cts_context_clear();
    if (window->rkey != NULL) {
        ucp_rkey_destroy(window->rkey);
    }
    cts_barrier(window->app->t);
    if (window->memh != NULL) {
        cts_check_ok(NULL, ucp_mem_unmap(window->app->context, window->memh));
    }
    if (window->own != NULL) {
        window->memory->free(window->own, window->length);
    }
}

void *window_at(const window_t *window, size_t offset)
{
    return (void *)(uintptr_t)(window->address + offset);
}

void window_clear(const window_t *window, size_t offset, size_t length)
{
    void *guards = memset(cts_alloc(length), cts_remote_guard(), length);

    window->memory->copy(window_at(window, offset), guards, length);
    free(guards);
}

void window_check_guard(const window_t *window, size_t offset, size_t length)
{
    uint8_t *bytes = cts_alloc(length);

    window->memory->copy(bytes, window_at(window, offset), length);
    for (size_t i = 0; i < length; ++i) {
        cts_check(NULL, "guard-written", bytes[i] == cts_remote_guard(),
                  "a byte beside the data was written (expected 0x%02x, found "
                  "0x%02x)",
                  cts_remote_guard(), bytes[i]);
    }
    free(bytes);
}
