#include "unit.h"

#include "model/resource.h"

#include <jansson.h>
#include <locale.h>

static void random_text(char *text, size_t size, uint64_t *random)
{
    static const char awkward[] =
            "'\"\\$`*? \n;&|<>#~\x1b\xc3\xa9\xed\xa0\x80\xf4\x90";
    size_t length = cts_random_in(random, 0, size - 1);

    for (size_t i = 0; i < length; ++i) {
        text[i] = (cts_random(random) % 2) ?
                          awkward[cts_random(random) % (sizeof(awkward) - 1)] :
                          (char)cts_random_in(random, 1, 255);
    }
    text[length] = '\0';
}

static void any_bytes_become_printable_utf8(void **state)
{
    uint64_t random = 1;
    char text[40], *printable;

    setlocale(LC_CTYPE, "C.UTF-8");
    for (unsigned round = 0; round < 5000; ++round) {
        json_t *string;

        random_text(text, sizeof(text), &random);
        printable = cts_printable(text, strlen(text));
        string    = json_string(printable);
        assert_non_null(string);
        assert_null(strpbrk(printable, "\x1b\r\a\x7f"));
        json_decref(string);
        free(printable);
    }
    printable = cts_printable("caf\xc3\xa9\t\0\xc3", 8);
    assert_string_equal(printable, "caf\xc3\xa9\t\\x00\\xc3");
    free(printable);
}

static void a_shell_reads_a_quoted_word_back(void **state)
{
    uint64_t random = 2;

    for (unsigned round = 0; round < 100; ++round) {
        char text[60], echoed[sizeof(text)] = "", *quoted, *command;
        FILE *shell;

        random_text(text, sizeof(text), &random);
        quoted  = cts_shell_quote(text);
        command = cts_format("printf %%s %s", quoted);
        shell   = popen(command, "r");
        assert_int_equal(fread(echoed, 1, sizeof(echoed) - 1, shell),
                         strlen(text));
        assert_int_equal(pclose(shell), 0);
        assert_string_equal(echoed, text);
        free(command);
        free(quoted);
    }
}

static void word_lists(void **state)
{
    char *list = NULL;

    cts_add_word(&list, ", ", "AM-1");
    cts_add_word(&list, ", ", "AM-10");
    cts_add_word(&list, ", ", "AM-1");
    assert_string_equal(list, "AM-1, AM-10");
    assert_false(cts_has_word(list, "AM"));
    assert_false(cts_has_word(NULL, "AM"));
    assert_true(cts_matches("x tcp/*/short", "tcp/lo/am/short"));
    assert_false(cts_matches("tcp/*/short", "tcp/lo/am/short_iov"));
    free(list);
}

static void releases_are_ordered_by_number(void **state)
{
    assert_int_equal(cts_version_compare("1.18.1", "1.18"), 0);
    assert_int_equal(cts_version_compare("1.18", "1.18.0"), 0);
    assert_int_equal(cts_version_compare("1.18.1", "1.18.0"), 1);
    assert_int_equal(cts_version_compare("1.9.0", "1.12"), -1);
    assert_int_equal(cts_version_compare("2.0.0", "1.22"), 1);
    assert_int_equal(cts_version_compare("1.23.0-rc1", "1.23"), 0);
}

UNIT_MAIN(cmocka_unit_test(any_bytes_become_printable_utf8),
          cmocka_unit_test(a_shell_reads_a_quoted_word_back),
          cmocka_unit_test(word_lists),
          cmocka_unit_test(releases_are_ordered_by_number));
