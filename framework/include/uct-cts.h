/*
 * The public interface of uct-cts: all that a case, a workload or a plugin
 * includes. The parts under uct-cts/ are not meant to be included alone.
 */
#ifndef UCT_CTS_H
#define UCT_CTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <uct/api/uct.h>

#include <uct-cts/version.h>

#include <uct-cts/util.h>

#include <uct-cts/check.h>

#include <uct-cts/resource.h>

#include <uct-cts/entity.h>

#include <uct-cts/memory.h>

#include <uct-cts/case.h>

#include <uct-cts/transfer.h>

#include <uct-cts/stream.h>

#include <uct-cts/collective.h>

#include <uct-cts/rail.h>

#include <uct-cts/gpu.h>

#include <uct-cts/pair.h>

#include <uct-cts/sockaddr.h>

#include <uct-cts/config.h>

#include <uct-cts/process.h>

#include <uct-cts/catalog.h>

#endif
