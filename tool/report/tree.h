/* Prints the resources of a manifest as a tree, in the words of ucx_info. */
#ifndef CTS_TREE_H
#define CTS_TREE_H

#include "results/result.h"

void cts_print_resources(const json_t *resources);

#endif
