#include "runner/cell/event.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static char *sign(const char *body)
{
    g_autofree char *line = g_strconcat(MTEST_EVENT_MARK "\t", body, "\t", NULL);

    return g_strdup_printf("%s%08x", line, mtest_event_checksum(line, strlen(line)));
}

static void reads_an_event_among_noise(void **state G_GNUC_UNUSED)
{
    static const char before[] = "[0] " MTEST_EVENT_MARK "\tbegin\tcut sho";
    g_autofree char *whole = sign("end\ta/np=2\tpass\t8\t0.5\t");
    g_autofree char *line = g_strconcat(before, whole, "\r", NULL);
    struct event event;

    assert_true(event_parse(line, &event));
    assert_int_equal(event.kind, EVENT_END);
    assert_int_equal(event.offset, strlen(before));
    assert_string_equal(event.fields[0], "a/np=2");
    assert_string_equal(event.fields[3], "0.5");
    assert_string_equal(event.fields[4], "");
}

static void rejects_every_cut_and_every_changed_byte(void **state G_GNUC_UNUSED)
{
    g_autofree char *whole = sign("end\ta/np=2\tfail\t8\t0.5\twrong");
    struct event event;

    for (size_t i = 0; whole[i]; i++) {
        g_autofree char *cut = g_strndup(whole, i);
        g_autofree char *changed = g_strdup(whole);

        changed[i] ^= 1;
        assert_false(event_parse(cut, &event));
        assert_false(event_parse(changed, &event));
    }
}

static void rejects_signed_lines_that_are_no_events(void **state G_GNUC_UNUSED)
{
    g_autofree char *filler = g_strnfill(MTEST_EVENT_MAX, 'x');
    g_autofree char *too_long = g_strconcat("begin\t", filler, NULL);
    const char *const bodies[] = { "", "begin", "end\ta\tpass", "unheard\tof", too_long };
    struct event event;

    for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
        g_autofree char *line = sign(bodies[i]);

        assert_false(event_parse(line, &event));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_an_event_among_noise),
        cmocka_unit_test(rejects_every_cut_and_every_changed_byte),
        cmocka_unit_test(rejects_signed_lines_that_are_no_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
