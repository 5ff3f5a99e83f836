#include "selftest/faults/proof.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define CELL "a/b/np=2"

/* One test that must catch `flip`, and has one cell. */
struct example {
    enum status clean, faulty; /* the second is pending if the cell is not run with the fault */
    bool was_injected, may_be_hidden;
    guint64 passed, failed;
    const char *words;
};

static void check(const struct example *example)
{
    g_auto(Proof) proof = proof_new();
    g_autofree struct cell_id *id = id_parse(CELL);
    g_autoptr(GString) text = g_string_new(NULL);

    proof_demand(proof_add_test(&proof, "a/b"), "flip")->may_be_hidden = example->may_be_hidden;
    proof_take_clean(&proof,
                     &(struct verdict){ example->clean, id, .message = "this MPI has no b" });
    assert_int_equal(g_hash_table_contains(proof.sound, CELL), example->clean == STATUS_PASS);
    if (example->faulty != STATUS_PENDING)
        proof_take_faulty(&proof, "flip", &(struct verdict){ .status = example->faulty, .id = id },
                          example->was_injected);

    const struct totals totals = proof_conclude(&proof, text);
    assert_int_equal(totals.of[STATUS_PASS], example->passed);
    assert_int_equal(totals.of[STATUS_FAIL], example->failed);
    assert_non_null(strstr(text->str, example->words));
}

static void fails_if_the_catalogue_excuses_more_than_one_in_a_hundred(void **state G_GNUC_UNUSED)
{
    for (int planted = 99; planted <= 100; planted++) {
        g_auto(Proof) proof = proof_new();
        g_autofree struct cell_id *id = id_parse(CELL);
        g_autoptr(GString) text = g_string_new(NULL);

        proof_demand(proof_add_test(&proof, "a/b"), "flip");
        for (int i = 0; i < planted; i++)
            proof_take_faulty(&proof, "flip",
                              &(struct verdict){ STATUS_FAIL, id, .bug = "old",
                                                 .known_reason = i == 0 ? "old" : NULL },
                              true);
        assert_int_equal(proof_conclude(&proof, text).of[STATUS_FAIL], planted < 100);
    }
}

static void passes_only_a_fault_that_was_injected_and_caught(void **state G_GNUC_UNUSED)
{
    static const struct example examples[] = {
        { STATUS_PASS, STATUS_FAIL, true, false, 1, 0, "  1\n" },
        { STATUS_PASS, STATUS_PASS, true, false, 0, 1, "flip was missed in " CELL },
        { STATUS_PASS, STATUS_SKIP, true, false, 0, 1, "flip was missed in " CELL },
        { STATUS_PASS, STATUS_CRASH, true, false, 0, 1, "flip killed the job" },
        { STATUS_PASS, STATUS_FAIL, false, false, 0, 1, "flip was not injected" },
        { STATUS_PASS, STATUS_PASS, false, false, 0, 1, "flip was never injected" },
        { STATUS_FAIL, STATUS_PENDING, false, false, 0, 1, "flip was never injected" },
        { STATUS_FAIL, STATUS_PENDING, false, true, 0, 0, "k: not proved here" },
        { STATUS_PASS, STATUS_PASS, true, true, 0, 1, "flip was missed in " CELL },
        { STATUS_SKIP, STATUS_PENDING, false, false, 0, 0, "skipped: this MPI has no b" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)
        check(&examples[i]);
}

static void fails_a_test_with_no_fault(void **state G_GNUC_UNUSED)
{
    g_auto(Proof) proof = proof_new();
    g_autoptr(GString) text = g_string_new(NULL);

    proof_add_test(&proof, "a/b");
    assert_int_equal(proof_conclude(&proof, text).of[STATUS_FAIL], 1);
    assert_non_null(strstr(text->str, "no fault is planted"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fails_if_the_catalogue_excuses_more_than_one_in_a_hundred),
        cmocka_unit_test(passes_only_a_fault_that_was_injected_and_caught),
        cmocka_unit_test(fails_a_test_with_no_fault),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
