#include "runner/cell/calls.h"
#include "runner/cell/first_release.h"
#include "runner/cell/id.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void parses_an_id_once(void **state G_GNUC_UNUSED)
{
    g_autofree struct cell_id *id = id_parse("a/b/np=3/even=host/type=MPI_DOUBLE/count=5/env=A=1");
    g_autofree struct cell_id *plain = id_parse("runtests");

    assert_string_equal(id->test, "a/b");
    assert_int_equal(id->axis_count, 5);
    assert_int_equal(id_number(id, "np"), 3);
    assert_int_equal(id_bytes(id), 40);
    assert_string_equal(id_value(id, "env"), "A=1");
    assert_false(id_has(id, "layout"));
    assert_string_equal(plain->test, "runtests");
    assert_false(id_has_pair(plain));
}

static void changes_adds_and_drops_an_axis(void **state G_GNUC_UNUSED)
{
    g_autofree struct cell_id *id = id_parse("a/np=2/x=1/y=2");
    g_autofree struct cell_id *changed = id_with(id, "x", "7"), *added = id_with(id, "z", "3");
    g_autofree struct cell_id *dropped = id_with(id, "x", NULL);

    assert_string_equal(changed->text, "a/np=2/x=7/y=2");
    assert_string_equal(added->text, "a/np=2/x=1/y=2/z=3");
    assert_string_equal(dropped->text, "a/np=2/y=2");
}

static void tells_calls_from_scenarios(void **state G_GNUC_UNUSED)
{
    assert_int_equal(call_of("coll/neighbor_alltoallw_init").family, CALL_COLLECTIVE);
    assert_string_equal(call_of("rma/rget").name, "rget");
    assert_int_equal(call_of("rma/lock_contention").family, NO_CALL);
    assert_int_equal(call_of("coll/my_own").family, NO_CALL);
}

static void reads_symptoms_from_the_first_releases_words(void **state G_GNUC_UNUSED)
{
    static const struct {
        enum status status;
        enum mtest_symptom kind;
        const char *message;
    } examples[] = {
        { STATUS_FAIL, MTEST_WRONG_PAYLOAD, "rank 1: receive buffer (host): payload element 0: " },
        { STATUS_FAIL, MTEST_CHANGED_INPUT, "rank 0: send buffer (device): input element 3: " },
        { STATUS_FAIL, MTEST_WRONG_STATUS, "rank 1: status: source is 7, not 0" },
        { STATUS_FAIL, MTEST_ERROR_RETURN, "rank 1: MPI_Put returned an error: MPI_ERR_WIN: bad" },
        { STATUS_FAIL, MTEST_OTHER_CHECK, "rank 1: the position is 3, not 4" },
        { STATUS_CRASH, MTEST_CPU_TOUCH, "rank 0: SIGSEGV: the CPU read or wrote device memory" },
        { STATUS_CRASH, MTEST_OTHER_CRASH, "rank 0: SIGABRT; the job exited with status 6" },
        { STATUS_TIMEOUT, MTEST_HANG, "the job made no progress for 180 s" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        const struct verdict verdict = { examples[i].status, .message = examples[i].message };

        assert_int_equal(first_release_symptom(&verdict).kind, examples[i].kind);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parses_an_id_once),
        cmocka_unit_test(changes_adds_and_drops_an_axis),
        cmocka_unit_test(tells_calls_from_scenarios),
        cmocka_unit_test(reads_symptoms_from_the_first_releases_words),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
