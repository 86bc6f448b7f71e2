/*
 * A stand-in for the HSA runtime, as far as UCX uses it. GPU memory is host
 * memory that is mapped twice: where the program sees it, and where the copy
 * engine does.
 */
#ifndef ROCM_SIM_H
#define ROCM_SIM_H

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>
#include <sys/types.h>

/* The handles of agents; UCX reads 0 as "none". Each has one pool, with the
 * same handle. */
#define SIM_CPU       1
#define SIM_FIRST_GPU 2

/* Set in the address at which a GPU sees locked host memory. UCX unlocks only
 * if the two differ, and the CPU faults on this one. */
#define SIM_LOCKED_BIT ((uintptr_t)1 << 54)

typedef enum sim_fault {
    SIM_FAULT_NONE,
    SIM_FAULT_DROP_BYTE,    /* A copy leaves out its last byte */
    SIM_FAULT_EXTRA_BYTE,   /* A copy writes one byte too many */
    SIM_FAULT_EARLY_SIGNAL, /* A copy runs only after its signal has fired */
    SIM_FAULT_SAME_HANDLE,  /* An address that is reused keeps its IPC handle */
    SIM_FAULT_KEEP_MAPPING, /* Detaching leaves the memory mapped */
    SIM_FAULT_WRONG_GPU,    /* Copies between two GPUs move nothing */
    SIM_FAULT_SECOND_IFACE, /* As DROP_BYTE, once a signal has been destroyed */
    SIM_FAULT_LAST
} sim_fault_t;

typedef struct sim_settings {
    unsigned gpus;
    bool large_bar; /* The CPU can touch GPU memory */
    sim_fault_t fault;
} sim_settings_t;

typedef struct sim_region {
    hsa_amd_pointer_type_t type;
    uint64_t owner;
    char *address; /* As the program sees it */
    char *backing; /* As the copy engine does */
    size_t length;
    off_t offset;   /* In the owner's file of GPU memory */
    unsigned users; /* A host address can be locked several times */
} sim_region_t;

/* From the environment. A bad value ends the process. */
const sim_settings_t *sim_settings(void);

_Noreturn void sim_die(const char *format, ...)
        __attribute__((format(printf, 1, 2)));

/* Adds a region, or a user and perhaps some length to the one at its address.
 */
void sim_region_add(const sim_region_t *region);

/* Takes a user from the region that starts at the address, and copies it. */
bool sim_region_remove(const void *address, hsa_amd_pointer_type_t type,
                       sim_region_t *removed);

/* Copies the oldest region that holds the whole range. */
bool sim_region_find(const void *address, size_t length, sim_region_t *found);

/* Where the copy engine finds a range, or NULL if a GPU cannot reach it. */
char *sim_reach(const void *address, size_t length);

/* The headers of ROCm 5.2 lack this one. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
hsa_status_t hsa_amd_portable_export_dmabuf(const void *ptr, size_t size,
                                            int *dmabuf, uint64_t *offset);

#endif
