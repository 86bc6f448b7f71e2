/*
 * Text files that are built into the program, by scripts/embed.py.
 */
#ifndef CTS_EMBEDDED_H
#define CTS_EMBEDDED_H

/* A table of them ends with a NULL name. */
typedef struct cts_embedded {
    const char *name;
    const char *text;
} cts_embedded_t;

#endif
