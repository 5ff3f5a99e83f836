#include "runner/base/text.h"
#include "runner/explain/conclusion.h"
#include "runner/explain/narrow.h"
#include "runner/explain/shape.h"
#include "runner/repro/drawn_layout.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define EXAMPLE "coll/scan/np=4/even=device/odd=managed/type=MPI_INT/count=5000/op=max/root=last"

/* An MPI that is wrong for `max` on device memory, from 1000 elements on. */
struct bench {
    guint launches, most_launches;
};

static void run_points(struct lab *lab, const GPtrArray *points, void *data)
{
    ((struct bench *)data)->launches++;
    for (guint i = 0; i < points->len; i++) {
        const struct cell_id *id = points->pdata[i];
        const bool fails = (id_is(id, "even", "device") || id_is(id, "odd", "device")) &&
                           id_is(id, "op", "max") && id_number(id, "count") >= 1000;

        lab_record(lab, id,
                   &(struct verdict){ fails ? STATUS_FAIL : STATUS_PASS, id,
                                      .symptom.kind = MTEST_WRONG_PAYLOAD });
    }
}

static bool has_time(void *data)
{
    const struct bench *bench = data;

    return bench->launches < bench->most_launches;
}

/* Returns the simplest cell's id. */
static char *narrow(struct finding *finding, guint most_launches)
{
    static const char *const values[][2] = {
        { "even", "host" }, { "even", "device" }, { "even", "managed" }, { "op", "sum" },
        { "op", "max" },    { "op", "min" },      { "root", "first" },   { "root", "last" },
    };
    struct bench bench = { 0, most_launches };
    struct lab lab = lab_new((struct apparatus){ run_points, has_time, &bench }, finding);

    finding->min_bytes = 20000;
    finding->ranks = 4;
    words_add(finding->tests, "coll/scan");
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        lab_add_value(&lab, values[i][0], values[i][1], strcmp(values[i][1], "first") == 0);

    char *simplest = g_strdup(narrow_down(&lab, lab_point(&lab, EXAMPLE), finding).simplest->text);
    lab_clear(&lab);
    return simplest;
}

static struct finding *wrong_data(void)
{
    return finding_new(STATUS_FAIL, (struct symptom){ .kind = MTEST_WRONG_PAYLOAD });
}

static void finds_the_simplest_cell_and_what_matters(void **state G_GNUC_UNUSED)
{
    struct finding *finding = wrong_data();
    g_autofree char *simplest = narrow(finding, 100);

    assert_string_equal(simplest,
                        "coll/scan/np=2/even=device/odd=host/type=MPI_INT/count=1000/op=max");
    assert_int_equal(finding->size, SIZE_FROM);
    assert_int_equal(finding->min_bytes, 4000);
    assert_int_equal(finding->when->len, 2);
    assert_string_equal(condition_clause(finding->when, FACT_MEMORY)->values->pdata[0], "device");
    assert_string_equal(condition_clause(finding->when, "op")->values->pdata[0], "max");
    finding_free(finding);
}

static void claims_nothing_when_the_time_runs_out(void **state G_GNUC_UNUSED)
{
    struct finding *finding = wrong_data();

    g_free(narrow(finding, 3));
    assert_int_equal(finding->when->len, 0);
    assert_string_equal(finding->caveat, NOT_NARROWED);
    finding_free(finding);
}

static void takes_another_symptom_for_no_evidence(void **state G_GNUC_UNUSED)
{
    struct finding *finding = finding_new(STATUS_FAIL, (struct symptom){ .kind = MTEST_LEAK });
    g_autofree char *simplest = narrow(finding, 100);

    assert_string_equal(simplest, EXAMPLE);
    finding_free(finding);
}

/* Each rank draws a layout for each side. The MPI is wrong if rank 0 sends in other units than
 * rank 2 does. */
static void run_with_layouts(struct lab *lab, const GPtrArray *points, void *data G_GNUC_UNUSED)
{
    static const char *const drawn[] = { "1.2.3.1", "2.3.1.1.2", "1.2.3.1", "0", "2.4.1.2", "0" };

    for (guint i = 0; i < points->len; i++) {
        const struct cell_id *id = points->pdata[i];
        g_auto(Layouts) layouts = layouts_of(id);
        const bool is_fixed = id_has(id, MTEST_SHAPE_AXIS);
        const bool fails = is_fixed ? layouts_at(&layouts, 0, MTEST_SENDING_SIDE)->repeat !=
                                          layouts_at(&layouts, 2, MTEST_SENDING_SIDE)->repeat
                                    : id_has(id, "layout");

        for (guint seat = 0; !is_fixed && seat < G_N_ELEMENTS(drawn); seat++)
            lab_record_draw(lab, id, seat, drawn[seat]);
        lab_record(lab, id,
                   &(struct verdict){ fails ? STATUS_FAIL : STATUS_PASS, id,
                                      .symptom.kind = MTEST_WRONG_PAYLOAD });
    }
}

static void keeps_two_datatypes_where_the_failure_needs_them(void **state G_GNUC_UNUSED)
{
    struct finding *finding = wrong_data();
    struct bench bench = { 0, 1 };
    struct lab lab = lab_new((struct apparatus){ run_with_layouts, has_time, &bench }, finding);
    const struct cell_id *point = lab_point(
        &lab, "coll/allgatherv/np=3/even=host/odd=host/type=MPI_INT/count=12/layout=random");

    assert_int_equal(lab_try(&lab, point), FAILS);
    shape_shrink(&lab, &point);

    g_auto(Layouts) layouts = layouts_of(point);
    assert_int_equal(lab_try(&lab, point), FAILS);
    assert_int_equal(layouts.distinct->len, 2);
    assert_int_equal(shape_constructors(point), 0);
    lab_clear(&lab);
    finding_free(finding);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_the_simplest_cell_and_what_matters),
        cmocka_unit_test(claims_nothing_when_the_time_runs_out),
        cmocka_unit_test(takes_another_symptom_for_no_evidence),
        cmocka_unit_test(keeps_two_datatypes_where_the_failure_needs_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
