#include "explore/run.h"

#include "entity/memory/kinds.h"
#include "model/registry.h"
#include "runner/launch.h"

#include <ctype.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

const cts_memory_t *cts_explore_memory(const cts_inventory_t *inventory,
                                       const cts_resource_t *resource)
{
    uint64_t gpu_types = resource->md_attr.cap.access_mem_types &
                         ~CTS_BIT(UCS_MEMORY_TYPE_HOST);

    if (gpu_types == 0) {
        return &cts_host_memory;
    }
    for (size_t i = 0; cts_memory_kinds[i] != NULL; ++i) {
        if ((gpu_types & CTS_BIT(cts_memory_kinds[i]->type)) &&
            (inventory->memory_absent[i] == NULL)) {
            return cts_memory_kinds[i];
        }
    }
    return NULL;
}

/* Prints it with and without the transport's prefix. UCX ignores the name that
 * it does not know. */
static void print_setting(FILE *out, const cts_resource_t *resource,
                          const char *setting)
{
    fprintf(out, "UCX_%s\nUCX_", setting);
    for (const char *c = resource->tl; *c != '\0'; ++c) {
        fputc(toupper((unsigned char)*c), out);
    }
    fprintf(out, "_%s%s\n",
            (resource->resource_type == CTS_RESOURCE_CM) ? "CM_" : "", setting);
}

static void print_config(FILE *out, const cts_resource_t *resource,
                         const cts_setting_t *config)
{
    for (const cts_setting_t *s = config; s->key != NULL; ++s) {
        char *setting = cts_format("%s=%s", s->key, s->value);

        print_setting(out, resource, setting);
        free(setting);
    }
}

char *cts_explore_settings(const cts_options_t *options, const cts_dut_t *dut)
{
    char *lines;
    size_t size;
    FILE *out = open_memstream(&lines, &size);

    print_config(out, &dut->resource, cts_failure_config(&dut->resource));
    for (size_t i = 0; i < options->settings.count; ++i) {
        print_setting(out, &dut->resource, options->settings.items[i]);
    }
    if (dut->variant != NULL) {
        print_config(out, &dut->resource, dut->variant->config);
    }
    fclose(out);
    return lines;
}

void cts_explore_address(const cts_resource_t *resource, char *text,
                         size_t size)
{
    const struct sockaddr_storage *address =
            (resource->ipv4.ss_family != 0) ? &resource->ipv4 : &resource->ipv6;

    if (getnameinfo((const struct sockaddr *)address, sizeof(*address), text,
                    size, NULL, 0, NI_NUMERICHOST) != 0) {
        text[0] = '\0';
    }
}

unsigned cts_explore_jobs(const cts_inventory_t *inventory)
{
    return CTS_MIN(cts_inventory_jobs(inventory), CTS_EXPLORE_JOBS_MAX);
}

static cts_job_t *start(const cts_inventory_t *inventory, const cts_dut_t *dut,
                        const cts_sequence_t *sequence, double wait_timeout)
{
    const cts_case_t *player = cts_case_find("explore", "play_sequence");
    cts_instance_t instance  = cts_instance_default(inventory, player, dut);
    char *settings           = cts_explore_settings(inventory->options, dut);
    char *steps              = cts_sequence_format(sequence);
    char address[CTS_NAME_MAX], *arguments;
    cts_job_t *job;

    cts_explore_address(&dut->resource, address, sizeof(address));
    arguments      = cts_format("%g\n%s\n%s\n%s",
                                wait_timeout * inventory->options->time_scale,
                                address, settings, steps);
    instance.local = instance.remote =
            cts_explore_memory(inventory, &dut->resource);
    job = cts_launch_prepare(inventory, player, dut, &instance, arguments);
    CTS_COPY(((cts_task_t *)job->task)->rules, player->rules);
    free(arguments);
    free(steps);
    free(settings);

    cts_pool_start(inventory->pool, job);
    return job;
}

bool cts_explore_run(const cts_inventory_t *inventory, const cts_dut_t *dut,
                     cts_explore_run_t *runs, unsigned count,
                     double wait_timeout)
{
    cts_job_t *finished[CTS_EXPLORE_JOBS_MAX];
    unsigned done = 0;

    for (unsigned i = 0; (i < count) && (cts_pool_interrupted() == 0); ++i) {
        runs[i].job = start(inventory, dut, &runs[i].sequence, wait_timeout);
    }
    while ((done < count) &&
           ((finished[done] = cts_pool_wait(inventory->pool)) != NULL)) {
        ++done;
    }
    for (unsigned i = 0; (done < count) && (i < done); ++i) {
        cts_job_free(finished[i]);
    }
    return done == count;
}
