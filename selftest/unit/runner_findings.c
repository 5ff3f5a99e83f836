#include "runner/base/text.h"
#include "runner/findings/grouping.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char *const kinds[] = { "host", "reg_host", "device", "managed" };
static const char *const ops[] = { "sum", "max", "min", "user" };

/* Gives a cell's status and symptom. */
typedef struct verdict fate(const struct cell_id *id);

static GPtrArray *findings_with(fate *fate_of)
{
    struct evidence evidence;

    evidence_open(&evidence);
    for (int cell = 0; cell < 2 * 16 * 4 * 4; cell++) {
        g_autofree char *text = g_strdup_printf(
            "coll/%s/np=2/even=%s/odd=%s/type=MPI_INT/count=%d/op=%s", cell & 1 ? "scan" : "reduce",
            kinds[cell >> 1 & 3], kinds[cell >> 3 & 3], 1 << 4 * (cell >> 5 & 3), ops[cell >> 7]);
        g_autofree struct cell_id *id = id_parse(text);
        struct verdict verdict = fate_of(id);

        verdict.id = id;
        evidence_take(&evidence, &verdict);
    }

    GPtrArray *findings = findings_of(&evidence, &(GPtrArray){ NULL, 0 });
    evidence_clear(&evidence);
    return findings;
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

static void keeps_two_symptoms_apart_and_puts_the_larger_first(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(also_touches);

    assert_int_equal(findings->len, 2);
    assert_non_null(strstr(summary_at(findings, 0), "crash when any rank's buffer is device"));
    assert_non_null(strstr(summary_at(findings, 0), "the CPU touches device memory in sum"));
    assert_non_null(strstr(summary_at(findings, 1), "wrong data when op is max"));
}

static void leaves_known_failures_out(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) findings = findings_with(known_maximum);

    assert_int_equal(findings->len, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_value_that_failures_share),
        cmocka_unit_test(names_the_size_from_which_a_test_fails),
        cmocka_unit_test(keeps_two_symptoms_apart_and_puts_the_larger_first),
        cmocka_unit_test(leaves_known_failures_out),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
