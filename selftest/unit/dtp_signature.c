#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "dtp/content.h"
#include "dtp/signature.h"

static char error[512];

static const struct dtp_type *parse(const char *text)
{
    error[0] = '\0';
    return dtp_signature_parse(text, error, sizeof error);
}

static void a_signature_is_laid_out_like_a_struct(void **state)
{
    struct model {
        char a[3];
        double b;
        short c[2];
    };
    const struct dtp_type *type = parse("MPI_CHAR:3+MPI_DOUBLE:1+MPI_SHORT:2");

    (void)state;
    assert_int_equal(type->extent, sizeof(struct model));
    assert_int_equal(type->size, 3 + sizeof(double) + 2 * sizeof(short));
    assert_int_equal(type->fields[2].offset, offsetof(struct model, c));
    assert_ptr_equal(type, parse(type->name));
    assert_ptr_equal(parse("MPI_INT"), dtp_type_find("MPI_INT"));
}

static void fields_are_compared_and_padding_is_not(void **state)
{
    const struct dtp_content content = { .type = parse("MPI_CHAR:1+MPI_INT:1"), .key = 1 };
    unsigned char bytes[300 * 8];

    (void)state;
    dtp_generate(&content, 5, 300, bytes);
    for (size_t at = 0; at < sizeof bytes; at++) {
        bytes[at] ^= 1;
        assert_int_equal(dtp_count_wrong(&content, 5, 300, bytes, NULL),
                         at % 8 == 0 || at % 8 >= 4);
        bytes[at] ^= 1;
    }
}

static void errors_name_the_cause(void **state)
{
    static const char *const cases[][2] = {
        { "", "unknown type" },
        { "MPI_ITN", "did you mean 'MPI_INT'" },
        { "MPI_INT:4+", "unknown type ''" },
        { "MPI_INT+MPI_CHAR:1", "needs a count" },
        { "MPI_INT:0", "needs a count" },
        { "MPI_INT:-1", "needs a count" },
        { "MPI_INT:4x", "needs a count" },
        { "MPI_INT:99999999999999999999999", "more than 4096 bytes" },
    };

    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(parse(cases[i][0]));
        assert_non_null(strstr(error, cases[i][1]));
    }
}

static void any_text_gives_a_sound_type_or_an_error(void **state)
{
    static const char *const words[] = { "MPI_INT:",
                                         "MPI_LONG_DOUBLE_INT:",
                                         "MPI_CHAR:",
                                         "1+MPI_CHAR:",
                                         "3+MPI_C_BOOL:",
                                         "1",
                                         "7",
                                         "128",
                                         "0",
                                         "+",
                                         ":",
                                         " ",
                                         "\xff",
                                         "%n" };
    size_t accepted = 0;

    (void)state;
    for (uint64_t seed = 0; seed < 30000; seed++) {
        char text[1024] = "";
        unsigned char element[DTP_LARGEST_EXTENT];

        for (size_t i = 0; i <= seed % (seed % 16 == 0 ? 40 : 4); i++)
            strncat(text, words[dtp_mix(seed, i) % (sizeof words / sizeof *words)], 24);

        const struct dtp_content content = { .type = parse(text), .key = seed };

        assert_true(!content.type == (error[0] != '\0'));
        if (content.type) {
            accepted++;
            assert_in_range(content.type->size, 1, content.type->true_extent);
            assert_in_range(content.type->extent, content.type->true_extent, sizeof element);
            dtp_generate(&content, seed, 1, element);
            assert_int_equal(dtp_count_wrong(&content, seed, 1, element, NULL), 0);
        }
    }
    assert_true(accepted > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_signature_is_laid_out_like_a_struct),
        cmocka_unit_test(fields_are_compared_and_padding_is_not),
        cmocka_unit_test(errors_name_the_cause),
        cmocka_unit_test(any_text_gives_a_sound_type_or_an_error),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
