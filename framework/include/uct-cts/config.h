/*
 * The keys of a configuration object, for cases that go through all of them.
 * UCT has no call for that, so they come from the tables that UCS lists.
 */
#ifndef UCT_CTS_CONFIG_H
#define UCT_CTS_CONFIG_H

#define CTS_CONFIG_KEY_MAX 128

/* UCX spells one key in three ways. */
typedef struct cts_config_key {
    char to_get[CTS_CONFIG_KEY_MAX];    /* For uct_config_get() */
    char to_modify[CTS_CONFIG_KEY_MAX]; /* For cts_config_modify() */
    char variable[CTS_CONFIG_KEY_MAX];  /* In the environment, after "UCX_" */
    bool is_list;
} cts_config_key_t;

/* An array for free(). */
cts_config_key_t *cts_config_list(const cts_resource_t *resource, void *config,
                                  size_t *count);

#endif
