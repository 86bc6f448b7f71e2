#include "workload/collective/number.h"

#include <math.h>
#include <string.h>

#define BATCH ((size_t)256)

#define DOUBLE_FRACTION_BITS 52
#define DOUBLE_BIAS          1023

static const cts_type_info_t types[CTS_TYPE_LAST] = {
        [CTS_INT8]     = {"int8", 1, true},
        [CTS_UINT8]    = {"uint8", 1, false},
        [CTS_INT32]    = {"int32", 4, true},
        [CTS_UINT32]   = {"uint32", 4, false},
        [CTS_INT64]    = {"int64", 8, true},
        [CTS_UINT64]   = {"uint64", 8, false},
        [CTS_HALF]     = {"half", 2, true, 10},
        [CTS_BFLOAT16] = {"bfloat16", 2, true, 7},
        [CTS_FLOAT]    = {"float", 4, true, 23},
        [CTS_DOUBLE]   = {"double", 8, true, DOUBLE_FRACTION_BITS},
        [CTS_FP8_E4M3] = {"fp8_e4m3", 1, true, 3},
        [CTS_FP8_E5M2] = {"fp8_e5m2", 1, true, 2}};

const cts_type_info_t *cts_type_info(cts_type_t type)
{
    return &types[type];
}

const char *cts_type_name(cts_type_t type)
{
    return types[type].name;
}

size_t cts_type_size(cts_type_t type)
{
    return types[type].size;
}

const char *cts_reduction_name(cts_reduction_t reduction)
{
    static const char *const names[] = {"sum", "prod", "min", "max", "avg"};

    return names[reduction];
}

/* A float of 8 or 16 bits is a double with fewer bits and another bias, so a
 * shift and a power of two convert it, subnormal or not. */
typedef struct narrow {
    unsigned sign_bit;
    unsigned shift;
    double scale;
} narrow_t;

static narrow_t narrow_of(cts_type_t type)
{
    unsigned sign_bit = (8 * types[type].size) - 1;
    int bias          = (1 << (sign_bit - types[type].fraction_bits - 1)) - 1;

    return (narrow_t){sign_bit,
                      DOUBLE_FRACTION_BITS - types[type].fraction_bits,
                      ldexp(1, DOUBLE_BIAS - bias)};
}

static double widen(const narrow_t *narrow, uint64_t bits)
{
    uint64_t sign       = CTS_BIT(narrow->sign_bit);
    cts_number_t number = {.whole = ((bits & (sign - 1)) << narrow->shift) |
                                    ((bits >> narrow->sign_bit) << 63)};

    return number.real * narrow->scale;
}

static uint64_t shorten(const narrow_t *narrow, double value)
{
    cts_number_t number = {.real = value / narrow->scale};

    return ((number.whole >> narrow->shift) & (CTS_BIT(narrow->sign_bit) - 1)) |
           ((number.whole >> 63) << narrow->sign_bit);
}

/* Runs a statement for each element, with `element` of the C type. */
#define EACH(_c_type, _statement) \
    for (size_t i = 0; i < count; ++i) { \
        _c_type element; \
        _statement; \
    }
#define LOAD(_c_type, _member, _value) \
    EACH(_c_type, \
         memcpy(&element, (const _c_type *)data + i, sizeof(element)); \
         numbers[i]._member = (_value))
#define STORE(_c_type, _value) \
    EACH(_c_type, element = (_c_type)(_value); \
         memcpy((_c_type *)data + i, &element, sizeof(element)))

void cts_numbers_load(cts_type_t type, cts_number_t *numbers, const void *data,
                      size_t count)
{
    const cts_type_info_t *info = &types[type];

    if (info->size == sizeof(*numbers)) {
        memcpy(numbers, data, count * info->size);
    } else if (type == CTS_FLOAT) {
        LOAD(float, real, element)
    } else if (info->fraction_bits > 0) {
        narrow_t narrow = narrow_of(type);

        if (info->size == 1) {
            LOAD(uint8_t, real, widen(&narrow, element))
        } else {
            LOAD(uint16_t, real, widen(&narrow, element))
        }
    } else {
        /* Flipping the sign bit and taking it away extends the sign. */
        uint64_t sign = info->is_signed ? CTS_BIT((8 * info->size) - 1) : 0;

        if (info->size == 1) {
            LOAD(uint8_t, whole, (element ^ sign) - sign)
        } else {
            LOAD(uint32_t, whole, (element ^ sign) - sign)
        }
    }
}

void cts_numbers_store(cts_type_t type, void *data, const cts_number_t *numbers,
                       size_t count)
{
    const cts_type_info_t *info = &types[type];

    if (info->size == sizeof(*numbers)) {
        memcpy(data, numbers, count * info->size);
    } else if (type == CTS_FLOAT) {
        STORE(float, numbers[i].real)
    } else if (info->fraction_bits > 0) {
        narrow_t narrow = narrow_of(type);

        if (info->size == 1) {
            STORE(uint8_t, shorten(&narrow, numbers[i].real))
        } else {
            STORE(uint16_t, shorten(&narrow, numbers[i].real))
        }
    } else if (info->size == 1) {
        STORE(uint8_t, numbers[i].whole)
    } else {
        STORE(uint32_t, numbers[i].whole)
    }
}

/* Over a whole batch, so that the compiler can use vectors. */
#define COMBINE(_member, _c_type, _value) \
    for (size_t i = 0; i < BATCH; ++i) { \
        _c_type a = total[i]._member, b = next[i]._member; \
        total[i]._member = (_value); \
    }

static void combine(const cts_type_info_t *info, cts_reduction_t reduction,
                    cts_number_t *restrict total,
                    const cts_number_t *restrict next)
{
    bool is_real = info->fraction_bits > 0, lowest = reduction == CTS_MINIMUM;

    if ((reduction == CTS_SUM) || (reduction == CTS_AVERAGE)) {
        if (is_real) {
            COMBINE(real, double, a + b)
        } else {
            COMBINE(whole, uint64_t, a + b)
        }
    } else if (reduction == CTS_PRODUCT) {
        if (is_real) {
            COMBINE(real, double, (a) * (b))
        } else {
            COMBINE(whole, uint64_t, (a) * (b))
        }
    } else if (is_real) {
        COMBINE(real, double, ((b < a) == lowest) ? b : a)
    } else if (info->is_signed) {
        COMBINE(whole, int64_t, ((b < a) == lowest) ? b : a)
    } else {
        COMBINE(whole, uint64_t, ((b < a) == lowest) ? b : a)
    }
}

static void divide(const cts_type_info_t *info, cts_number_t *total,
                   size_t count, unsigned ranks)
{
    for (size_t i = 0; i < count; ++i) {
        if (info->fraction_bits > 0) {
            total[i].real /= ranks;
        } else if (info->is_signed) {
            total[i].whole = (int64_t)total[i].whole / (int64_t)ranks;
        } else {
            total[i].whole /= ranks;
        }
    }
}

void cts_reduce(cts_type_t type, cts_reduction_t reduction, void *result,
                const void *rows, unsigned ranks, size_t count)
{
    const cts_type_info_t *info = &types[type];
    cts_number_t total[BATCH] = {0}, next[BATCH] = {0};

    for (size_t done = 0; done < count; done += BATCH) {
        const uint8_t *column = (const uint8_t *)rows + (done * info->size);
        size_t batch          = CTS_MIN(BATCH, count - done);

        cts_numbers_load(type, total, column, batch);
        for (unsigned rank = 1; rank < ranks; ++rank) {
            cts_numbers_load(type, next, column + (rank * count * info->size),
                             batch);
            combine(info, reduction, total, next);
        }
        if (reduction == CTS_AVERAGE) {
            divide(info, total, batch, CTS_MAX(ranks, 1));
        }
        cts_numbers_store(type, (uint8_t *)result + (done * info->size), total,
                          batch);
    }
}

void cts_element_format(cts_type_t type, const void *element, char *text,
                        size_t size)
{
    cts_number_t number;

    cts_numbers_load(type, &number, element, 1);
    if (types[type].fraction_bits > 0) {
        snprintf(text, size, "%.15g", number.real);
    } else if (types[type].is_signed) {
        snprintf(text, size, "%jd", (intmax_t)number.whole);
    } else {
        snprintf(text, size, "%ju", (uintmax_t)number.whole);
    }
}
