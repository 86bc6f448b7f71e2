#include "explore/sequence.h"

#include <stdlib.h>
#include <string.h>

#define KIND_ROW(_name, _word, _fields) {#_word, _fields},

static const struct {
    const char *word;
    unsigned fields;
} kinds[] = {CTS_STEP_KINDS(KIND_ROW)};

const char *cts_step_word(cts_step_kind_t kind)
{
    return kinds[kind].word;
}

unsigned cts_step_fields(cts_step_kind_t kind)
{
    return kinds[kind].fields;
}

void cts_step_print(FILE *out, const cts_step_t *step)
{
    unsigned fields = kinds[step->kind].fields;

    fputs(kinds[step->kind].word, out);
    if (fields & CTS_FIELD_EP) {
        fprintf(out, " ep=%u", step->ep);
    }
    if (fields & CTS_FIELD_RANK) {
        fprintf(out, " rank=%u", step->rank);
    }
    if (fields & CTS_FIELD_PEER) {
        fprintf(out, " peer=%u", step->peer);
    }
    if (fields & CTS_FIELD_OP) {
        fprintf(out, " op=%s length=%zu", cts_op_info(step->op)->name,
                step->length);
    }
    if (fields & CTS_FIELD_COUNT) {
        fprintf(out, " count=%u", step->count);
    }
}

void cts_sequence_remove(cts_sequence_t *sequence, unsigned first,
                         unsigned count)
{
    sequence->count -= count;
    memmove(&sequence->steps[first], &sequence->steps[first + count],
            (sequence->count - first) * sizeof(cts_step_t));
}

cts_resource_type_t cts_sequence_resource_type(const cts_sequence_t *sequence)
{
    for (unsigned i = 0; i < sequence->count; ++i) {
        if (sequence->steps[i].kind > CTS_STEP_EXIT) {
            return CTS_RESOURCE_CM;
        }
    }
    return CTS_RESOURCE_IFACE;
}

char *cts_sequence_shape(const cts_sequence_t *sequence)
{
    char *shape;
    size_t size;
    FILE *out = open_memstream(&shape, &size);

    fputs((sequence->count == 0) ? "nothing" : "", out);
    for (unsigned i = 0; i < sequence->count; ++i) {
        const cts_step_t *step = &sequence->steps[i];

        fputs((i == 0) ? "" : "+", out);
        if (step->kind != CTS_STEP_POST) {
            fprintf(out, "%s%s", kinds[step->kind].word,
                    (step->op != CTS_OP_NONE) ? "_" : "");
        }
        if (step->op != CTS_OP_NONE) {
            fputs(cts_op_info(step->op)->name, out);
        }
    }
    fclose(out);
    return shape;
}

char *cts_sequence_format(const cts_sequence_t *sequence)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);

    fprintf(out, "uct-cts-sequence %d\ntransport %s\ndevice %s\n",
            (sequence->settings[0] != '\0') ? CTS_SEQUENCE_FORMAT : 1,
            sequence->transport, sequence->device);
    if (sequence->variant[0] != '\0') {
        fprintf(out, "variant %s\n", sequence->variant);
    }
    fprintf(out, "%sranks %u\n", sequence->settings, sequence->ranks);
    for (unsigned i = 0; i < sequence->count; ++i) {
        cts_step_print(out, &sequence->steps[i]);
        fputc('\n', out);
    }
    fputs("end\n", out);
    fclose(out);
    return text;
}
