/*
 * All that most cases need. Each other header of this folder serves one area,
 * and includes this one.
 */
#ifndef UCT_CTS_CORE_H
#define UCT_CTS_CORE_H

#include <uct-cts/call.h>
#include <uct-cts/case.h>
#include <uct-cts/check.h>
#include <uct-cts/entity.h>
#include <uct-cts/memory.h>
#include <uct-cts/rank.h>
#include <uct-cts/resource.h>
#include <uct-cts/stream.h>
#include <uct-cts/transfer.h>
#include <uct-cts/util.h>

#endif
