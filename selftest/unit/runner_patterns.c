#include "dtp/traits.h"
#include "runner/base/text.h"
#include "runner/known/pattern.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define CELL "rma/put/np=2/even=host/odd=device/type=MPI_DOUBLE/count=2048/layout=random/profile=a"

static bool read_pattern(struct pattern *pattern, const char *text, GError **error)
{
    g_auto(GStrv) words = split_words(text);
    char *const *rest = words;

    return pattern_read(pattern, &rest, error);
}

static bool matches(const char *text, const struct verdict *failure)
{
    struct pattern pattern;

    assert_true(read_pattern(&pattern, text, NULL));

    const bool result = pattern_matches(&pattern, failure);
    pattern_clear(&pattern);
    return result;
}

static void holds_clauses_and_symptoms_against_a_failure(void **state G_GNUC_UNUSED)
{
    static const char *const hold[] = {
        "fail",
        "error",
        "payload,error:MPI_ERR_WIN",
        "error:MPI_Win_*",
        "bytes>=16384 fail",
        "bytes>16383 bytes<16385 np<=2 fail",
        "test=rma/*,io/* memory=device pair=host/device fail",
        "layout!=default sync=default profile=a fail",
        "trait=gaps recv_trait=gaps send_trait!=gaps fail",
        "layout_pieces>=64 bug=old fail",
    };
    static const char *const miss[] = {
        "crash,timeout",       "data,status",
        "error:MPI_ERR_OP",    "bytes>=16385 fail",
        "bytes<16384 fail",    "memory!=device fail",
        "layout=default fail", "sync=* sync!=default fail",
        "depth>=0 fail",       "send_trait=gaps fail",
        "trait=struct fail",   "layout_pieces>=65 fail",
        "bug=other fail",
    };
    g_autofree struct cell_id *id = id_parse(CELL);
    const struct verdict failure = { STATUS_FAIL,
                                     id,
                                     { MTEST_ERROR_RETURN, "MPI_ERR_WIN",
                                       .call = "MPI_Win_create" },
                                     .traits = { .other = 1U << DTP_GAPS, .pieces = 64 },
                                     .bug = "old" };

    for (size_t i = 0; i < G_N_ELEMENTS(hold); i++)
        assert_true(matches(hold[i], &failure));
    for (size_t i = 0; i < G_N_ELEMENTS(miss); i++)
        assert_false(matches(miss[i], &failure));
}

static void tells_a_touch_from_other_crashes(void **state G_GNUC_UNUSED)
{
    g_autofree struct cell_id *id = id_parse(CELL);
    const struct verdict touch = { STATUS_CRASH, id, .symptom.kind = MTEST_CPU_TOUCH };
    const struct verdict death = { STATUS_CRASH, id, .symptom.kind = MTEST_OTHER_CRASH };
    g_autofree char *word = symptom_word(&death);

    assert_true(matches("crash", &touch) && matches("touch", &touch) && matches(word, &death));
    assert_false(matches(word, &touch) || matches("touch", &death));
}

static void relies_on_no_trait_of_a_cell_that_has_not_run(void **state G_GNUC_UNUSED)
{
    g_autofree struct cell_id *id = id_parse(CELL);
    struct pattern pattern;

    assert_true(read_pattern(&pattern, "trait!=gaps crash", NULL));
    assert_true(condition_may_hold(pattern.condition, id));
    assert_false(condition_holds(pattern.condition, id));
    pattern_clear(&pattern);
}

static void names_what_is_wrong(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        { "byte>=1 fail", "did you mean 'bytes'" },
        { "bytes >= 1 fail", "no blanks" },
        { "bytes≥1 fail", "with >= or <=" },
        { "bytes>=16K fail", "'16K'" },
        { "bytes=4 fail", "compare bytes" },
        { "op==sum fail", "a clause is one word" },
        { "op=sum, max fail", "no blanks" },
        { "trait=gap fail", "did you mean 'gaps'" },
        { "memory=gpu fail", "no kind of memory" },
        { "paylod", "did you mean 'payload'" },
        { "op=sum", "must follow" },
        { "fail:x", "takes no detail" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        struct pattern pattern;

        assert_false(read_pattern(&pattern, cases[i][0], &error));
        if (!strstr(error->message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], error->message);
        pattern_clear(&pattern);
    }
}

static guint64 traits_of(const struct dtp_node *root, const char *type, size_t *pieces)
{
    const struct dtp_layout layout =
        dtp_layout_repeated(&(struct dtp_layout){ .base = dtp_type_find(type), .root = root }, 2);

    *pieces = dtp_layout_pieces(&layout);
    return dtp_layout_traits(&layout);
}

static void finds_a_layouts_traits(void **state G_GNUC_UNUSED)
{
    struct dtp_tree tree = { 0 };
    const struct dtp_node *base = dtp_base_node();
    const struct dtp_node *back = dtp_vector(&tree, DTP_VECTOR, 3, 1, -1, base);
    const struct dtp_node *spaced = dtp_resized(&tree, 0, 9, dtp_contiguous(&tree, 4, base));
    const guint64 backwards = 1U << DTP_BASE | 1U << DTP_VECTOR | 1U << DTP_GAPS |
                              1U << DTP_NEGATIVE_STRIDE | 1U << DTP_LOWER_BOUND |
                              1U << DTP_BELOW_ZERO;
    size_t pieces;

    assert_int_equal(traits_of(base, "MPI_INT", &pieces), 0);
    assert_int_equal(traits_of(back, "MPI_INT", &pieces), backwards);
    assert_int_equal(traits_of(back, "MPI_BYTE", &pieces), backwards | 1U << DTP_STRIDE_MINUS_ONE);
    assert_int_equal(pieces, 6);
    assert_int_equal(traits_of(spaced, "MPI_INT", &pieces),
                     1U << DTP_BASE | 1U << DTP_CONTIGUOUS | 1U << DTP_RESIZED | 1U << DTP_GAPS |
                         1U << DTP_LOOSE_EXTENT | 1U << DTP_SPACED_RUNS);
    assert_int_equal(pieces, 2);
    dtp_tree_free(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_clauses_and_symptoms_against_a_failure),
        cmocka_unit_test(tells_a_touch_from_other_crashes),
        cmocka_unit_test(relies_on_no_trait_of_a_cell_that_has_not_run),
        cmocka_unit_test(names_what_is_wrong),
        cmocka_unit_test(finds_a_layouts_traits),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
