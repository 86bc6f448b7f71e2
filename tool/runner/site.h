/*
 * What the site has done to UCX: its settings, and the transports that its
 * installation or its host has lost.
 */
#ifndef CTS_SITE_H
#define CTS_SITE_H

#include "runner/inventory.h"

/* The UCX_ variables that apply, by name, from a manifest's `settings` and
 * `config_files`. The sections of a file that have a condition are left out. */
json_t *cts_site_settings(const json_t *ucx);

/* Gives the inventory notices of wrong settings and of absent transports. */
void cts_site_examine(cts_inventory_t *inventory);

/* Makes the problem of each DUT `broken` if it opens without the user's
 * settings. */
void cts_site_blame_settings(const cts_inventory_t *inventory);

#endif
