/* The nearest valid spelling. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <string.h>

#include "dtp/spelling.h"

static void each_slip_costs_one(void **state)
{
    (void)state;
    assert_int_equal(dtp_edit_distance("device", "DEVICE"), 0);
    assert_int_equal(dtp_edit_distance("devce", "device"), 1);
    assert_int_equal(dtp_edit_distance("devicee", "device"), 1);
    assert_int_equal(dtp_edit_distance("devise", "device"), 1);
    assert_int_equal(dtp_edit_distance("devcie", "device"), 1);
    assert_int_equal(dtp_edit_distance("edvise", "device"), 2);
    assert_int_equal(dtp_edit_distance("", "host"), 4);
    assert_int_equal(dtp_edit_distance("host", ""), 4);
}

static void the_closest_choice_wins(void **state)
{
    const char *const kinds[] = { "host", "reg_host", "device", "managed", NULL };
    const char *const none[] = { NULL };

    (void)state;
    assert_string_equal(dtp_nearest("hots", kinds), "host");
    assert_string_equal(dtp_nearest("reg-host", kinds), "reg_host");
    assert_string_equal(dtp_nearest("Manged", kinds), "managed");
    assert_null(dtp_nearest("host", none));
}

static void a_long_word_is_judged_by_its_beginning(void **state)
{
    const char *const choices[] = { "host", "device", NULL };
    char word[1000] = "device";

    (void)state;
    memset(word + strlen(word), '\xe9', 900);
    assert_string_equal(dtp_nearest(word, choices), "device");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_slip_costs_one),
        cmocka_unit_test(the_closest_choice_wins),
        cmocka_unit_test(a_long_word_is_judged_by_its_beginning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
