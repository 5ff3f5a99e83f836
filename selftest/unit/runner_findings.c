#include "runner/base/text.h"
#include "runner/findings/causes.h"
#include "runner/findings/grouping.h"
#include "runner/findings/refutation.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char *const kinds[] = { "host", "reg_host", "device", "managed" };
static const char *const ops[] = { "sum", "max", "min", "user" };

/* Gives a cell's status and symptom. */
typedef struct verdict fate(const struct cell_id *id);

static void take(struct evidence *evidence, fate *fate_of, const char *text, const char *near)
{
    g_autofree struct cell_id *id = id_parse(text);
    struct verdict verdict = fate_of(id);

    verdict.id = id;
    verdict.near = near;
    (near ? evidence_take_variation : evidence_take)(evidence, &verdict);
}

static void experiment(struct evidence *evidence, fate *fate_of)
{
    for (guint done = 1; done > 0;) {
        done = 0;
        for (guint c = 0; c < evidence->clusters->len; c++) {
            g_auto(Causes) causes = causes_of(evidence, evidence->clusters->pdata[c]);

            for (guint i = 0; i < causes.wanted->len; i++, done++) {
                const struct variation *wanted = &g_array_index(causes.wanted, struct variation, i);

                take(evidence, fate_of, wanted->id, wanted->example->id->text);
            }
        }
    }
}

/* Of a run with every combination. */
static GPtrArray *findings_with(fate *fate_of)
{
    g_auto(Evidence) evidence = { 0 };

    evidence_open(&evidence);
    for (int cell = 0; cell < 2 * 16 * 4 * 4; cell++) {
        g_autofree char *text = g_strdup_printf(
            "coll/%s/np=2/even=%s/odd=%s/type=MPI_INT/count=%d/op=%s", cell & 1 ? "scan" : "reduce",
            kinds[cell >> 1 & 3], kinds[cell >> 3 & 3], 1 << 4 * (cell >> 5 & 3), ops[cell >> 7]);

        take(&evidence, fate_of, text, NULL);
    }
    experiment(&evidence, fate_of);
    return findings_of(&evidence, &(GPtrArray){ NULL, 0 });
}

/* Of a few random cells, in which each one that is in place has doubles too. */
static GPtrArray *findings_of_sample(fate *fate_of, fate *in_experiments, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_auto(Evidence) evidence = { 0 };

    evidence_open(&evidence);
    for (int cell = 0; cell < 120; cell++) {
        const guint32 draw = g_rand_int(random);
        const bool in_place = draw % 5 == 0;
        g_autofree char *text =
            g_strdup_printf("coll/reduce/np=2/even=%s/odd=%s/type=%s/count=%d/op=%s%s%s",
                            kinds[draw >> 4 & 3], kinds[draw >> 6 & 3],
                            in_place ? "MPI_DOUBLE" : "MPI_INT", 20 + cell, ops[draw >> 8 & 3],
                            draw >> 10 & 3 ? "" : "/root=last", in_place ? "/in_place=yes" : "");

        take(&evidence, fate_of, text, NULL);
    }
    if (in_experiments)
        experiment(&evidence, in_experiments);
    return findings_of(&evidence, &(GPtrArray){ NULL, 0 });
}

static const char *summary_at(const GPtrArray *findings, guint place)
{
    return ((struct finding *)findings->pdata[place])->summary;
}

static struct verdict wrong_if(bool fails)
{
    return (struct verdict){ fails ? STATUS_FAIL : STATUS_PASS, .symptom.kind = MTEST_WRONG_PAYLOAD,
                             .message = "its wording plays no part" };
}

static struct verdict wrong_maximum(const struct cell_id *id)
{
    return wrong_if(id_is(id, "op", "max"));
}

static struct verdict wrong_when_large(const struct cell_id *id)
{
    return wrong_if(strcmp(id->test, "coll/scan") == 0 && id_bytes(id) >= 1024);
}

static struct verdict also_touches(const struct cell_id *id)
{
    if (id_is(id, "even", "device") || id_is(id, "odd", "device"))
        return (struct verdict){ STATUS_CRASH, .symptom = { MTEST_CPU_TOUCH, .function = "sum" } };
    return wrong_maximum(id);
}

static struct verdict known_maximum(const struct cell_id *id)
{
    struct verdict verdict = wrong_maximum(id);

    verdict.known_reason = verdict.status == STATUS_FAIL ? "known" : NULL;
    return verdict;
}

static struct verdict wrong_in_place(const struct cell_id *id)
{
    return wrong_if(id_has(id, "in_place"));
}

static struct verdict wrong_in_three_ways(const struct cell_id *id)
{
    return wrong_if(id_has(id, "in_place") || id_is(id, "op", "min") || id_has(id, "root"));
}

static struct verdict never_wrong(const struct cell_id *id G_GNUC_UNUSED)
{
    return wrong_if(false);
}

static struct verdict exotic_and_everyday(const struct cell_id *id)
{
    if (id_is(id, "op", "sum") && id_is(id, "even", "device") && id_is(id, "odd", "device"))
        return (struct verdict){ STATUS_TIMEOUT, .symptom.kind = MTEST_HANG };
    return wrong_if(id_is(id, "op", "user"));
}

static void names_the_cause_and_not_what_goes_with_it(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_of_sample(wrong_in_place, wrong_in_place, 1);

    assert_int_equal(findings->len, 1);
    assert_string_equal(summary_at(findings, 0),
                        "Reduce gives wrong data when the call is in place.");
}

static void claims_no_cause_without_experiments(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_of_sample(wrong_in_place, NULL, 1);

    assert_int_equal(findings->len, 1);
    assert_true(g_pattern_match_simple("Reduce gives wrong data, in * of 120 cells.",
                                       summary_at(findings, 0)));
}

static void claims_no_cause_for_a_failure_that_does_not_repeat(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_of_sample(wrong_in_place, never_wrong, 1);

    assert_int_equal(findings->len, 1);
    assert_null(strstr(summary_at(findings, 0), "when"));
}

static void tells_three_faults_with_one_symptom_apart(void **state G_GNUC_UNUSED)
{
    for (guint32 seed = 1; seed <= 20; seed++) {
        g_autoptr(GPtrArray) findings =
            findings_of_sample(wrong_in_three_ways, wrong_in_three_ways, seed);
        g_autoptr(GPtrArray) said = words_new();

        assert_int_equal(findings->len, 3);
        for (guint i = 0; i < findings->len; i++)
            words_add(said, "%s", summary_at(findings, i));
        assert_true(words_have(said, "Reduce gives wrong data when the call is in place."));
        assert_true(words_have(said, "Reduce gives wrong data when op is min."));
        assert_true(words_have(said, "Reduce gives wrong data when the root is the last rank."));
    }
}

static struct verdict wrong_with_a_type_each(const struct cell_id *id)
{
    return wrong_if(
        id_is(id, "type", g_str_has_prefix(id->test, "rma/") ? "MPI_INT64_T" : "MPI_LONG_DOUBLE"));
}

static void keeps_unrelated_calls_apart_that_fail_with_other_values(void **state G_GNUC_UNUSED)
{
    static const char *const tests[] = { "datatype/unpack_external", "rma/fetch_and_op" };
    static const char *const types[] = { "MPI_INT", "MPI_INT64_T", "MPI_LONG_DOUBLE" };
    g_auto(Evidence) evidence = { 0 };

    evidence_open(&evidence);
    for (int cell = 0; cell < 2 * 3 * 4; cell++) {
        g_autofree char *text =
            g_strdup_printf("%s/np=2/even=%s/odd=host/type=%s/count=20", tests[cell % 2],
                            kinds[cell / 6], types[cell / 2 % 3]);
        g_autofree struct cell_id *id = id_parse(text);

        /* Neither has met the other's type. */
        if (id_is(id, "type", "MPI_INT") || wrong_with_a_type_each(id).status == STATUS_FAIL)
            take(&evidence, wrong_with_a_type_each, text, NULL);
    }
    experiment(&evidence, wrong_with_a_type_each);

    g_autoptr(GPtrArray) findings = findings_of(&evidence, &(GPtrArray){ NULL, 0 });
    assert_int_equal(findings->len, 2);
}

/* One bug strikes a few device cells of one call. Another strikes each with long doubles there. */
static struct verdict wrong_loosely_and_exactly(const struct cell_id *id)
{
    const bool is_struck = g_str_equal(id->test, "io/file_iread")
                               ? id_number(id, "count") % 16 == 4
                               : id_is(id, "type", "MPI_LONG_DOUBLE");

    return wrong_if(is_struck && (id_is(id, "even", "device") || id_is(id, "odd", "device")));
}

static void lets_no_loose_condition_take_the_failures_of_an_exact_one(void **state G_GNUC_UNUSED)
{
    static const char *const tests[] = { "coll/bcast", "io/file_iread", "io/file_read" };
    g_auto(Evidence) evidence = { 0 };

    evidence_open(&evidence);
    for (int cell = 0; cell < 3 * 4 * 16; cell++) {
        const int test = cell % 3, count = 1 + cell / 12;
        g_autofree char *text =
            g_strdup_printf("%s/np=2/even=%s/odd=%s/type=%s/count=%d", tests[test],
                            kinds[cell / 3 % 4], test == 1 ? "device" : "host",
                            count == 2 && test != 1 ? "MPI_LONG_DOUBLE" : "MPI_INT", count);

        take(&evidence, wrong_loosely_and_exactly, text, NULL);
    }
    experiment(&evidence, wrong_loosely_and_exactly);

    g_autoptr(GPtrArray) findings = findings_of(&evidence, &(GPtrArray){ NULL, 0 });
    assert_int_equal(findings->len, 2);
    for (guint i = 0; i < findings->len; i++) {
        const GPtrArray *failing = ((struct finding *)findings->pdata[i])->tests;

        assert_int_equal(failing->len, words_have(failing, "io/file_iread") ? 1 : 2);
    }
}

static void puts_everyday_use_before_more_cells(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(exotic_and_everyday);

    assert_int_equal(findings->len, 2);
    assert_non_null(strstr(summary_at(findings, 0), "hang"));
}

static void names_the_value_that_failures_share(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(wrong_maximum);

    assert_int_equal(findings->len, 1);
    assert_string_equal(summary_at(findings, 0),
                        "Reduce and Scan give wrong data when op is max, at every size.");
}

static void names_the_size_from_which_a_test_fails(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(wrong_when_large);

    assert_int_equal(findings->len, 1);
    assert_string_equal(summary_at(findings, 0), "Scan gives wrong data, from 1024 bytes on.");
}

static void keeps_two_symptoms_apart_and_puts_wrong_data_first(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(also_touches);

    assert_int_equal(findings->len, 2);
    assert_non_null(strstr(summary_at(findings, 1), "crash when any rank's buffer is device"));
    assert_non_null(strstr(summary_at(findings, 1), "the CPU touches device memory in sum"));
    assert_non_null(strstr(summary_at(findings, 0), "wrong data when op is max"));
}

static void leaves_known_failures_out(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(known_maximum);

    assert_int_equal(findings->len, 0);
}

static struct verdict wrong_unless_minimum(const struct cell_id *id)
{
    return wrong_if(!id_is(id, "op", "min"));
}

static void a_failure_outside_a_condition_refutes_it(void **state G_GNUC_UNUSED)
{
#define CELL "coll/reduce/np=2/even=host/odd=host/type=MPI_INT/count=1/op="
    g_auto(Evidence) evidence = { 0 };
    g_autoptr(GPtrArray) ids = words_new(), condition = condition_new(), other = condition_new();
    g_autoptr(GPtrArray) rivals = g_ptr_array_new();

    evidence_open(&evidence);
    take(&evidence, wrong_unless_minimum, CELL "max", NULL);
    words_add(ids, CELL "max");
    words_add(condition_add(condition, "op"), "max");
    take(&evidence, wrong_unless_minimum, CELL "min", CELL "max");
    assert_null(refuted_clause(&evidence, ids, condition, rivals));
    take(&evidence, wrong_unless_minimum, CELL "sum", CELL "max");
    assert_ptr_equal(refuted_clause(&evidence, ids, condition, rivals), condition->pdata[0]);
    words_add(condition_add(other, "op"), "sum");
    g_ptr_array_add(rivals, other);
    assert_null(refuted_clause(&evidence, ids, condition, rivals));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_cause_and_not_what_goes_with_it),
        cmocka_unit_test(claims_no_cause_without_experiments),
        cmocka_unit_test(claims_no_cause_for_a_failure_that_does_not_repeat),
        cmocka_unit_test(tells_three_faults_with_one_symptom_apart),
        cmocka_unit_test(keeps_unrelated_calls_apart_that_fail_with_other_values),
        cmocka_unit_test(lets_no_loose_condition_take_the_failures_of_an_exact_one),
        cmocka_unit_test(puts_everyday_use_before_more_cells),
        cmocka_unit_test(names_the_value_that_failures_share),
        cmocka_unit_test(names_the_size_from_which_a_test_fails),
        cmocka_unit_test(keeps_two_symptoms_apart_and_puts_wrong_data_first),
        cmocka_unit_test(a_failure_outside_a_condition_refutes_it),
        cmocka_unit_test(leaves_known_failures_out),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
