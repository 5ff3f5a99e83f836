#include "runner/base/text.h"
#include "runner/known/globs.h"

#include <fnmatch.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static char *random_text(GRand *random, const char *const *pieces, int count)
{
    GString *text = g_string_new(NULL);

    for (int left = g_rand_int_range(random, 1, 7); left > 0; left--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, FALSE);
}

static void finds_what_trying_each_glob_finds(void **state G_GNUC_UNUSED)
{
    static const char *const pieces[] = { "a", "ab", "/", "b=",   "\xc3\xa9",
                                          "*", "*",  "?", "[ab]", "\\a" };
    enum { PLAIN_PIECES = 5 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) globs = words_new();
    guint matches = 0;

    while (globs->len < 500)
        g_ptr_array_add(globs, random_text(random, pieces, G_N_ELEMENTS(pieces)));

    struct glob_index *index = glob_index_new(globs);
    for (int round = 0; round < 300; round++) {
        g_autofree char *text = random_text(random, pieces, PLAIN_PIECES);
        g_autoptr(GArray) found = glob_index_match(index, text);
        guint next = 0;

        for (guint place = 0; place < globs->len; place++) {
            if (fnmatch(globs->pdata[place], text, 0) != 0)
                continue;
            assert_true(next < found->len);
            assert_int_equal(g_array_index(found, guint, next++), place);
        }
        assert_int_equal(found->len, next);
        matches += next;
    }
    assert_true(matches > 1000);
    glob_index_free(index);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_what_trying_each_glob_finds),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
