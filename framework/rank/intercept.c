/*
 * A library calls what it imports through a table of addresses, which its
 * relocations describe. This rewrites entries of that table.
 */
#include "rank/rank.h"

#include "model/resource.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <uct-cts/intercept.h>

typedef struct library {
    uintptr_t base;
    uintptr_t dynamic[DT_NUM]; /* By tag */
} library_t;

/* On some processors the loader leaves these addresses relative. */
static const void *address_of(const library_t *library, int tag)
{
    uintptr_t value = library->dynamic[tag];

    return (const void *)(value +
                          ((value < library->base) ? library->base : 0));
}

static void rewrite(void **entry, void *function)
{
    size_t page = cts_page_size();

    if (mprotect((void *)((uintptr_t)entry / page * page), page,
                 PROT_READ | PROT_WRITE) != 0) {
        cts_skip("no-interception",
                 "cannot intercept the calls of UCX on this host: %m");
    }
    *entry = function;
}

static void rewrite_all(const library_t *library, int tag, int size_tag,
                        const cts_intercept_t *list)
{
    const Elf64_Rela *relocations = address_of(library, tag);
    const Elf64_Sym *symbols      = address_of(library, DT_SYMTAB);
    const char *names             = address_of(library, DT_STRTAB);

    for (size_t i = 0; i < library->dynamic[size_tag] / sizeof(*relocations);
         ++i) {
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];

        for (const cts_intercept_t *item = list;
             (symbol->st_name != 0) && (item->name != NULL); ++item) {
            if (strcmp(names + symbol->st_name, item->name) == 0) {
                rewrite((void **)(library->base + relocations[i].r_offset),
                        item->function);
            }
        }
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *list)
{
    library_t library = {info->dlpi_addr};

    if (!cts_is_ucx_library("libuc[st]", info->dlpi_name) &&
        !cts_is_ucx_library("libuct_*", info->dlpi_name)) {
        return 0;
    }
    for (const Elf64_Phdr *part = info->dlpi_phdr;
         part < info->dlpi_phdr + info->dlpi_phnum; ++part) {
        for (const Elf64_Dyn *entry = (void *)(library.base + part->p_vaddr);
             (part->p_type == PT_DYNAMIC) && (entry->d_tag != DT_NULL);
             ++entry) {
            if (entry->d_tag < DT_NUM) {
                library.dynamic[entry->d_tag] = entry->d_un.d_val;
            }
        }
    }
    rewrite_all(&library, DT_JMPREL, DT_PLTRELSZ, list);
    rewrite_all(&library, DT_RELA, DT_RELASZ, list);
    return 0;
}

void cts_intercept(const cts_intercept_t *list)
{
    dl_iterate_phdr(visit, (void *)list);
}
