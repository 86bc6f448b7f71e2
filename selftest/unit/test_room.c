#include "unit.h"

#include "results/folder.h"
#include "util/room.h"

#include <ftw.h>

#define DEPTH 4

static void write_file(const char *folder, const char *name, char *text)
{
    FILE *file;

    cts_folder_make(folder);
    file = cts_folder_begin(folder, name);
    fputs(text, file);
    cts_folder_commit(folder, name, file);
    free(text);
}

static int remove_entry(const char *path, const struct stat *file, int type,
                        struct FTW *place)
{
    return remove(path);
}

/* Gives some of the nested cgroups a limit, and the least room among them. */
static size_t make_cgroups(const char *root, bool is_v2, uint64_t *dice)
{
    static const char path[] = "/a/b/c/d";
    size_t least             = SIZE_MAX;

    write_file(
            root, "list",
            cts_format("7:cpu:/x\n%s:%s\n", is_v2 ? "0:" : "4:memory", path));
    for (int depth = 0; depth <= DEPTH; ++depth) {
        char *folder   = cts_format("%s/%s%.*s", root, is_v2 ? "" : "memory",
                                    2 * depth, path);
        size_t limit   = cts_random_in(dice, 1000, 2000),
               used    = cts_random_in(dice, 100, 1000);
        size_t cache   = cts_random_in(dice, 0, 100);
        bool has_limit = cts_random_in(dice, 0, 1);

        write_file(folder, is_v2 ? "memory.max" : "memory.limit_in_bytes",
                   has_limit ? cts_format("%zu\n", limit) :
                               cts_format("max\n"));
        write_file(folder, is_v2 ? "memory.current" : "memory.usage_in_bytes",
                   cts_format("%zu\n", used));
        write_file(folder, "memory.stat",
                   cts_format("anon 1\n%sinactive_file %zu\n",
                              is_v2 ? "" : "total_", cache));
        least = has_limit ? CTS_MIN(least, limit - used + cache) : least;
        free(folder);
    }
    return least;
}

static void the_tightest_cgroup_decides(void **state)
{
    uint64_t dice = 1;

    for (unsigned round = 0; round < 12; ++round) {
        char root[]     = "/tmp/uct-cts-XXXXXX";
        size_t expected = make_cgroups(mkdtemp(root), round % 2, &dice);
        char *list      = cts_format("%s/list", root);

        assert_int_equal(cts_cgroup_memory_room(list, root), expected);
        nftw(root, remove_entry, DEPTH, FTW_DEPTH | FTW_PHYS);
        free(list);
    }
}

UNIT_MAIN(cmocka_unit_test(the_tightest_cgroup_decides));
