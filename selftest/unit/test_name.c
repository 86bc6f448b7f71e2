/* Parsing the name of a random instance gives back what it was built from. */
#include "unit.h"

#include "entity/memory/kinds.h"
#include "model/name.h"

#define PICK(_random, _array) \
    ((_array)[cts_random_in(_random, 0, CTS_COUNT(_array) - 1)])

static const cts_memory_t *pick_memory(uint64_t *random)
{
    size_t count = 1;

    while (cts_memory_kinds[count] != NULL) {
        ++count;
    }
    return cts_memory_kinds[cts_random_in(random, 0, count - 1)];
}

static void check_one(uint64_t random)
{
    /* Some of these look like a kind of memory, and are not. */
    static const char *const words[]  = {"rocm", "cuda_ipc", "mlx5_0:1",
                                         "a_to_b"};
    static const char *const params[] = {"", "host", "ep_to_iface", "cudas"};
    static const uint64_t axes[] = {0, CTS_EACH_MEMORY, CTS_EACH_GPU_MEMORY};
    cts_case_t test_case         = {0};
    cts_resource_t resource      = {0};
    cts_instance_t instance      = {.resource = &resource};
    cts_name_t parsed;
    bool named;
    char *name;

    test_case.area = PICK(&random, words);
    test_case.name = PICK(&random, words);
    test_case.each = PICK(&random, axes);
    CTS_COPY(resource.tl, PICK(&random, words));
    CTS_COPY(resource.device, PICK(&random, words));
    CTS_COPY(instance.param, PICK(&random, params));
    CTS_COPY(instance.variant, PICK(&random, params));
    instance.mode   = cts_random_in(&random, 0, 1) ? CTS_TO_EP : CTS_TO_IFACE;
    instance.ipv6   = cts_random_in(&random, 0, 1);
    instance.local  = pick_memory(&random);
    instance.remote = (test_case.each == CTS_EACH_MEMORY) ?
                              pick_memory(&random) :
                              instance.local;
    named           = (test_case.each != 0) &&
            ((instance.local->gpu != NULL) || (instance.remote->gpu != NULL));

    name = cts_name_build(&test_case, &instance, CTS_TO_IFACE);
    cts_name_parse(name, cts_memory_find, &parsed);
    assert_string_equal(parsed.tl, resource.tl);
    assert_string_equal(parsed.device, resource.device);
    assert_string_equal(parsed.area, test_case.area);
    assert_string_equal(parsed.test_case, test_case.name);
    assert_string_equal(parsed.local_memory, named ? instance.local->name : "");
    assert_string_equal(parsed.remote_memory,
                        named ? instance.remote->name : "");
    assert_int_equal(parsed.memory != NULL, named);
    assert_ptr_equal(cts_name_rest(name), cts_name_after(name, &resource) + 1);
    free(name);
}

static void names_round_trip(void **state)
{
    for (uint64_t seed = 0; seed < 2000; ++seed) {
        check_one(seed);
    }
}

UNIT_MAIN(cmocka_unit_test(names_round_trip));
