/* Holds the catalogue's conditions against a run. Usage: catalogue_width CATALOGUE RESULTS [BUG]
 * Fails if a bug's condition holds for more than twice the cells that fail by it, unless its entry
 * says why. Cells that another bug fails say nothing, and are shown apart.
 * With BUG, it first lists the cells that pass under that condition. */
#include "runner/base/counts.h"
#include "runner/base/text.h"
#include "runner/known/catalogue.h"
#include "runner/store/journal.h"

/* Fewer cells are no measure. */
enum { FEW = 8 };

struct widths {
    const struct catalogue *catalogue;
    const char *listed;
    struct counts failed, passed, otherwise;
};

static bool take_cell(const struct verdict *verdict, void *data, GError **error G_GNUC_UNUSED)
{
    struct widths *widths = data;
    const GPtrArray *bugs = catalogue_bugs_in(widths->catalogue, verdict->id->test);
    const bool passed = verdict->status == STATUS_PASS;

    for (guint i = 0; verdict->status != STATUS_SKIP && i < bugs->len; i++) {
        const struct bug *bug = bugs->pdata[i];
        const char *name = bug->label.name;

        if (g_strcmp0(verdict->bug, name) == 0) {
            counts_add(&widths->failed, name, 1);
        } else if (bug_covers(bug, verdict)) {
            counts_add(passed ? &widths->passed : &widths->otherwise, name, 1);
            if (passed && g_strcmp0(widths->listed, name) == 0)
                print_text("%s", verdict->id->text);
        }
    }
    return true;
}

/* Returns whether it is too wide. */
static bool print_bug(const struct widths *widths, const struct bug *bug)
{
    const char *name = bug->label.name, *reason = bug->heap ? bug->heap : bug->wide;
    const guint failed = counts_of(&widths->failed, name),
                passed = counts_of(&widths->passed, name);
    const bool is_wide = passed > failed && failed + passed > FEW;

    if (failed == 0)
        return false;
    print_text("%-26s %6u %6u %9u  %s", name, failed, passed,
               (guint)counts_of(&widths->otherwise, name),
               !is_wide ? ""
               : reason ? reason
                        : "TOO WIDE");
    return is_wide && !reason;
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Catalogue) catalogue =
        argc == 3 || argc == 4 ? catalogue_read(argv[1], &error) : NULL;
    struct widths widths = { .catalogue = catalogue, .listed = argc == 4 ? argv[3] : NULL };
    bool too_wide = false;

    if (!catalogue || !journal_read(argv[2], CELLS_FILE, take_cell, &widths, NULL, &error)) {
        print_text("%s", error ? error->message : "Usage: catalogue_width CATALOGUE RESULTS [BUG]");
        return 2;
    }
    print_text("%-26s %6s %6s %9s", "bug", "failed", "passed", "otherwise");
    for (guint i = 0; i < catalogue->bugs->len; i++)
        too_wide |= print_bug(&widths, catalogue->bugs->pdata[i]);
    return too_wide;
}
