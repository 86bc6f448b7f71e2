#include "reproduce/reproduce.h"

#include "explore/explore.h"
#include "explore/program.h"
#include "results/catalog.h"
#include "results/embedded.h"
#include "results/folder.h"
#include "results/former.h"

#include <stdlib.h>
#include <string.h>

/* The files ID.c and ID.seq of the folders transports/FAMILY/reproducers. */
extern const cts_embedded_t cts_reproducers[];

/* NULL if there is none. */
static const char *stored(const char *id, const char *suffix)
{
    const cts_embedded_t *file = cts_reproducers;
    char *name                 = cts_format("%s%s", id, suffix);

    while ((file->name != NULL) && (strcmp(file->name, name) != 0)) {
        ++file;
    }
    free(name);
    return file->text;
}

static const char *present_id(const json_t *catalog, const char *wanted)
{
    const cts_former_defect_t *former = cts_former_defect(wanted);
    const char *id                    = (former != NULL) ? former->now : wanted;

    if ((id == NULL) || (json_object_get(catalog, id) == NULL)) {
        cts_die("there is no known defect '%s'; `uct-cts defects` lists them",
                wanted);
    }
    return id;
}

static char *make_program(const cts_reproduction_t *own, const char *source)
{
    char *made = NULL, *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    if (own->sequence != NULL) {
        source = made = cts_source_of(
                own->inventory,
                cts_explore_dut(own->inventory, own->sequence, own->id),
                own->sequence,
                (cts_watch_t){.data = cts_matches(
                                      "*-data",
                                      cts_json_get_text(own->defect, "harm"))});
    }
    cts_write_program(
            out,
            (const char *[]){cts_json_get_text(own->defect, "summary"), NULL},
            source);
    fclose(out);
    free(made);
    return text;
}

static void write_text(const char *folder, const char *name, const char *text)
{
    FILE *file;

    if (text == NULL) {
        cts_folder_remove(folder, name);
        return;
    }
    file = cts_folder_begin(folder, name);
    fputs(text, file);
    cts_folder_commit(folder, name, file);
    printf("%s/%s\n", folder, name);
}

/* Another defect's program must not stay beside this report, but a file that
 * this command did not write is not its to remove. */
static void require_own_folder(const char *folder)
{
    if (!cts_folder_has(folder, CTS_REPORT_FILE) &&
        (cts_folder_has(folder, CTS_PROGRAM_FILE) ||
         cts_folder_has(folder, CTS_SEQUENCE_FILE))) {
        cts_die("%s has a reproducer that uct-cts did not write; choose "
                "another --output",
                folder);
    }
}

void cts_reproduce(const char *id, cts_options_t *options, unsigned runs)
{
    static cts_sequence_t sequence;
    json_t *catalog        = cts_catalog_defects();
    cts_reproduction_t own = {.id = present_id(catalog, id)};
    const char *steps = stored(own.id, ".seq"), *source = stored(own.id, ".c"),
               *error;
    cts_inventory_t *inventory;
    FILE *report;

    require_own_folder(options->output);
    own.defect = json_object_get(catalog, own.id);
    if (steps != NULL) {
        error = cts_sequence_parse(steps, &sequence);
        if (error != NULL) {
            cts_die("%s.seq:%s", own.id, error);
        }
        own.sequence = &sequence;
        cts_sequence_apply_settings(&sequence, options);
    }
    own.inventory = inventory = cts_inventory_take(options);
    own.program               = ((steps != NULL) || (source != NULL)) ?
                                        make_program(&own, source) :
                                        NULL;
    cts_reproduction_observe(&own, runs);

    cts_folder_make(options->output);
    report = cts_folder_begin(options->output, CTS_REPORT_FILE);
    cts_reproduction_write_report(report, &own);
    cts_folder_commit(options->output, CTS_REPORT_FILE, report);
    printf("%s/" CTS_REPORT_FILE "\n", options->output);
    write_text(options->output, CTS_PROGRAM_FILE, own.program);
    write_text(options->output, CTS_SEQUENCE_FILE, steps);

    if (own.result != NULL) {
        cts_result_free(own.result);
    }
    free(own.name);
    free(own.program);
    cts_inventory_free(inventory);
    json_decref(catalog);
}
