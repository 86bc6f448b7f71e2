/* Writes reproducers: short programs that need nothing but UCX. */
#ifndef CTS_PROGRAM_H
#define CTS_PROGRAM_H

#include "explore/sequence.h"
#include "runner/inventory.h"

/* What a program of a sequence looks for, beside crashes, hangs and errors. */
typedef struct cts_watch {
    bool data;
    bool log;
    bool descriptors;
    bool failures; /* Of endpoints whose peers are healthy */
} cts_watch_t;

cts_watch_t cts_watch_for(const char *rule, const char *finding);

/* A source is definitions, this line, and a function steps(). */
#define CTS_PARTS_LINE "#include \"reproducer.h\"\n"

/* For free(): the source of a sequence. */
char *cts_source_of(const cts_inventory_t *inventory, const cts_dut_t *dut,
                    const cts_sequence_t *sequence, cts_watch_t watch);

/* Prints a line of steps() to the `out` of a writer. */
#define LINE(_writer, ...) \
    (fputs("    ", (_writer)->out), fprintf((_writer)->out, __VA_ARGS__), \
     fputc('\n', (_writer)->out))

/* The steps of such a source, for ifaces and for connection managers. The first
 * writes the functions that they need to `before`. */
void cts_write_iface_steps(FILE *before, FILE *out,
                           const cts_inventory_t *inventory,
                           const cts_dut_t *dut, const cts_sequence_t *sequence,
                           cts_watch_t watch);
void cts_write_cm_steps(FILE *out, const cts_dut_t *dut,
                        const cts_sequence_t *sequence);

/* Writes the source with the parts of reproducer.h that it uses, under a
 * comment with the texts. These end with NULL. */
void cts_write_program(FILE *out, const char *const *texts, const char *source);

#endif
