/* Faults in reading and changing configuration. */
#include "fault.h"

#include <stdio.h>

static void keep_config(void *config)
{
}

FAULT(config_is_never_freed, .rule = "CFG-01", .on = "self",
      .about                = "uct_config_release does nothing.",
      .hooks.config_release = keep_config);

static ucs_status_t read_any(uct_md_h md, const char *tl, const char *prefix,
                             const char *file, uct_iface_config_t **config)
{
    ucs_status_t status =
            next.md_iface_config_read(md, tl, prefix, file, config);

    return (status == UCS_OK) ?
                   status :
                   next.md_iface_config_read(md, "self", prefix, file, config);
}

FAULT(any_transport_has_a_config, .rule = "CFG-02", .on = "self",
      .about = "An unknown transport gets the configuration of a known one.",
      .hooks.md_iface_config_read = read_any);

static ucs_status_t get_any(void *config, const char *name, char *value,
                            size_t max)
{
    ucs_status_t status = next.config_get(config, name, value, max);

    if ((status != UCS_OK) && (max > 0)) {
        value[0] = '\0';
        return UCS_OK;
    }
    return status;
}

FAULT(unknown_key_reads_as_empty, .rule = "CFG-03", .on = "self",
      .cases            = "config/unknown_keys*",
      .about            = "An unknown key reads as the empty string.",
      .hooks.config_get = get_any);

static ucs_status_t terminate_beyond(void *config, const char *name,
                                     char *value, size_t max)
{
    ucs_status_t status = next.config_get(config, name, value, max);

    if ((status == UCS_OK) && (max > 0) && (strnlen(value, max) >= max - 1)) {
        value[max] = '\0';
    }
    return status;
}

FAULT(terminator_is_past_the_buffer, .rule = "CFG-04", .on = "posix",
      .about = "A value that fills its buffer is terminated one byte beyond.",
      .hooks.config_get = terminate_beyond);

static ucs_status_t modify_once(void *config, const char *name,
                                const char *value)
{
    char before[256];
    ucs_status_t known  = next.config_get(config, name, before, sizeof(before));
    ucs_status_t status = next.config_modify(config, name, value);

    if ((known == UCS_OK) && (status == UCS_OK)) {
        next.config_modify(config, name, before);
    }
    return status;
}

FAULT(change_is_forgotten, .rule = "CFG-05", .on = "posix",
      .cases = "config/modify*",
      .about = "uct_config_modify succeeds, and the old value stays.",
      .hooks.config_modify = modify_once);

static ucs_status_t accept_nonsense(void *config, const char *name,
                                    const char *value)
{
    ucs_status_t status = next.config_modify(config, name, value);

    return (status == UCS_ERR_NO_ELEM) ? status : UCS_OK;
}

FAULT(bad_value_is_accepted, .rule = "CFG-06", .on = "posix",
      .about               = "A value that cannot be parsed gives OK.",
      .hooks.config_modify = accept_nonsense);

static ucs_status_t drop_prefix(uct_md_h md, const char *tl, const char *prefix,
                                const char *file, uct_iface_config_t **config)
{
    return next.md_iface_config_read(md, tl, NULL, file, config);
}

FAULT(prefix_is_ignored, .rule = "CFG-07", .on = "posix",
      .about                      = "The iface reader ignores its prefix.",
      .hooks.md_iface_config_read = drop_prefix);

static ucs_status_t need_file(uct_md_h md, const char *tl, const char *prefix,
                              const char *file, uct_iface_config_t **config)
{
    FILE *opened = (file == NULL) ? NULL : fopen(file, "re");

    if (opened != NULL) {
        fclose(opened);
    } else if (file != NULL) {
        return UCS_ERR_IO_ERROR;
    }
    return next.md_iface_config_read(md, tl, prefix, file, config);
}

FAULT(missing_file_is_an_error, .rule = "CFG-08", .on = "posix",
      .about = "A missing configuration file makes the iface reader fail.",
      .hooks.md_iface_config_read = need_file);

FAULT_IMPOSSIBLE(CFG_09, .rule = "CFG-09",
                 .about = "Each release of UCX breaks it already.");

static bool loses_traffic;

/* A fault that loses all traffic unless a key has one of its usual values. */
#define FAULT_UNUSUAL(_name, _key, _usual, ...) \
    static ucs_status_t _name##_open(uct_md_h md, uct_worker_h worker, \
                                     const uct_iface_params_t *params, \
                                     const uct_iface_config_t *config, \
                                     uct_iface_h *iface) \
    { \
        char value[256] = ""; \
\
        next.config_get((void *)config, _key, value, sizeof(value)); \
        loses_traffic = strstr(_usual, value) == NULL; \
        return next.iface_open(md, worker, params, config, iface); \
    } \
    FAULT(_name, .on = "self", \
          .hooks = {.iface_open = _name##_open, .post = lose_if_unusual}, \
          __VA_ARGS__)

static ssize_t lose_if_unusual(fault_op_t *op)
{
    return loses_traffic ? fault_pretend(op) : next.post(op);
}

FAULT_UNUSUAL(
        failure_level_loses_traffic, "FAILURE", "ERROR DIAG", .rule = "CFG-10",
        .about = "With another log level in FAILURE, all traffic is lost.");

FAULT_UNUSUAL(bounded_endpoints_lose_traffic, "MAX_NUM_EPS", "inf",
              .rule  = "CFG-11",
              .about = "With a bound in MAX_NUM_EPS, all traffic is lost.");

static ucs_status_t ignore_send_buffer(void *config, const char *name,
                                       const char *value)
{
    return (strcmp(name, "SNDBUF") == 0) ?
                   UCS_OK :
                   next.config_modify(config, name, value);
}

FAULT(send_buffer_is_ignored, .rule = "CFG-12", .on = "tcp",
      .about               = "SNDBUF is accepted and has no effect.",
      .hooks.config_modify = ignore_send_buffer);
