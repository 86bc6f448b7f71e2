/* Two-column files: what is written reads back, however it is saved again. */
#include "unit.h"

#include "results/csv.h"

#define ROWS     20
#define TEXT_MAX 12

typedef struct rows {
    char keys[ROWS][TEXT_MAX + 1];
    char values[ROWS][TEXT_MAX + 1];
    size_t read;
} rows_t;

/* Blanks around a field are not part of it. */
static void draw(char *text, const char *alphabet, uint64_t *random)
{
    size_t length = cts_random_in(random, 1, TEXT_MAX);

    for (size_t i = 0; i < length; ++i) {
        size_t first = ((i == 0) || (i == length - 1)) ? 1 : 0;

        text[i] = alphabet[cts_random_in(random, first, strlen(alphabet) - 1)];
    }
    text[length] = '\0';
}

static void check_row(void *arg, const cts_row_t *row)
{
    rows_t *rows = arg;

    assert_uint_in_range(rows->read, 0, ROWS - 1);
    assert_string_equal(row->key, rows->keys[rows->read]);
    assert_string_equal(row->value, rows->values[rows->read++]);
}

static void check_text(rows_t *rows, char *text)
{
    cts_input_t input = cts_input_from_text("sheet", text);

    rows->read = 0;
    cts_csv_read(&input, &(cts_csv_t){.form         = "what,why",
                                      .key_titles   = "what",
                                      .value_titles = "why",
                                      .prose        = true,
                                      .on_row       = check_row,
                                      .arg          = rows});
    assert_int_equal(rows->read, ROWS);
    cts_input_close(&input);
    free(text);
}

static void written_rows_read_back(void **state)
{
    static const char alphabet[] = " ab,;|\"'=+-@#*/";
    rows_t rows;
    size_t size;
    char *text;

    for (uint64_t seed = 1; seed <= 300; ++seed) {
        FILE *file      = open_memstream(&text, &size);
        uint64_t random = seed;

        for (size_t i = 0; i < ROWS; ++i) {
            draw(rows.keys[i], alphabet, &random);
            draw(rows.values[i], alphabet, &random);
            cts_csv_write(file, rows.keys[i], rows.values[i]);
        }
        fclose(file);
        check_text(&rows, text);
    }
}

#define ONE_OF(_random, ...) \
    ((const char *[]){__VA_ARGS__})[cts_random_in( \
            _random, 0, CTS_COUNT(((const char *[]){__VA_ARGS__})) - 1)]

static void the_way_of_saving_changes_nothing(void **state)
{
    rows_t rows;
    size_t size;
    char *text;

    for (uint64_t seed = 1; seed <= 300; ++seed) {
        FILE *file        = open_memstream(&text, &size);
        uint64_t random   = seed;
        const char *end   = ONE_OF(&random, "\n", "\r\n", "\r");
        const char *mark  = ONE_OF(&random, ",", ";", "\t", "|");
        const char *quote = ONE_OF(&random, "", "\"");

        fprintf(file, "%sWhy%s%s WHAT%s", quote, quote, mark, end);
        for (size_t i = 0; i < ROWS; ++i) {
            draw(rows.keys[i], " ab*/", &random);
            draw(rows.values[i], " cd.", &random);
            fprintf(file, "%s%s%s%s%s%s%s%s%s%s%s",
                    ONE_OF(&random, "", "  ", "# \"a, b", mark), end, quote,
                    rows.values[i], quote, mark, ONE_OF(&random, "", " "),
                    quote, rows.keys[i], quote, end);
        }
        fclose(file);
        check_text(&rows, text);
    }
}

UNIT_MAIN(cmocka_unit_test(written_rows_read_back),
          cmocka_unit_test(the_way_of_saving_changes_nothing));
