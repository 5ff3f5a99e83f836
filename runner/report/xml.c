/* JUnit's XML, and MPICH's. */
#include "runner/report/formats.h"

#include "runner/base/text.h"

#include <stdlib.h>

#define DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

static void add_element(GString *xml, const char *tag, const char *text)
{
    g_autofree char *escaped = markup_text(text);

    g_string_append_printf(xml, "<%s>%s</%s>\n", tag, escaped, tag);
}

static void add_attribute(GString *xml, const char *name, const char *text)
{
    g_autofree char *escaped = markup_text(text);

    g_string_append_printf(xml, " %s=\"%s\"", name, escaped);
}

static void add_property(GString *xml, const char *name, const char *value)
{
    g_string_append(xml, "<property");
    add_attribute(xml, "name", name);
    add_attribute(xml, "value", value);
    g_string_append(xml, "/>\n");
}

struct junit {
    GString *xml;
    guint tests, failures, skipped;
    double seconds;
};

/* `outcome` is "failure", "skipped" or null. */
static void add_case(struct junit *junit, const struct group *group, const char *outcome,
                     const char *message, const char *text)
{
    g_autofree char *escaped = markup_text(text);

    junit->tests++;
    junit->failures += g_strcmp0(outcome, "failure") == 0;
    junit->skipped += g_strcmp0(outcome, "skipped") == 0;
    junit->seconds += group->seconds;
    g_string_append(junit->xml, "<testcase");
    add_attribute(junit->xml, "classname", group->first->test);
    add_attribute(junit->xml, "name", group->name);
    g_string_append_printf(junit->xml, " time=\"%.3f\"%s>\n", group->seconds, outcome ? "" : "/");
    if (outcome) {
        g_string_append_printf(junit->xml, "<%s", outcome);
        add_attribute(junit->xml, "message", message);
        g_string_append_printf(junit->xml, ">%s</%s>\n</testcase>\n", escaped, outcome);
    }
}

static void add_group(struct junit *junit, const struct group *group)
{
    const struct totals *totals = &group->totals;
    g_autofree char *listing = group_listing(group);
    g_autofree char *known =
        g_strdup_printf("known failure: %s", group->reason ? group->reason : "");

    if (totals_new(totals) > 0)
        add_case(junit, group, "failure", group->reason, listing);
    else if (totals->known > 0)
        add_case(junit, group, "skipped", known, listing);
    else
        add_case(junit, group, totals->of[STATUS_PASS] > 0 ? NULL : "skipped", group->reason, "");
}

GString *format_junit(const struct digest *digest)
{
    g_autofree char *incomplete = digest_incomplete(digest);
    const struct platform *platform = &digest->run->platform;
    g_autoptr(GString) cases = g_string_new(NULL);
    g_autofree struct cell_id *runner = id_parse("runtests");
    struct junit junit = { .xml = cases };
    GString *xml = g_string_new(DECLARATION "<testsuites>\n<testsuite");

    for (guint i = 0; i < digest->cases->len; i++)
        add_group(&junit, digest->cases->pdata[i]);
    if (incomplete)
        add_case(&junit, &(struct group){ .first = runner, .name = "incomplete" },
                 digest_stopped_in_order(digest) ? "skipped" : "failure", incomplete, "");
    add_attribute(xml, "name", digest->platform);
    add_attribute(xml, "timestamp", digest->run->started);
    g_string_append_printf(
        xml,
        " tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\" time=\"%.3f\">\n<properties>\n",
        junit.tests, junit.failures, junit.skipped, junit.seconds);
    add_property(xml, "mpi", platform->mpi ? platform->mpi : "");
    add_property(xml, "gpu", platform->gpu);
    add_property(xml, "device", platform_device(platform));
    add_property(xml, "simulated", platform->simulated ? "true" : "false");
    add_property(xml, "complete", incomplete ? "false" : "true");
    g_string_append_printf(xml, "</properties>\n%s</testsuite>\n</testsuites>\n", cases->str);
    return xml;
}

static const struct stored_line *find_line(const struct run_info *run, const char *name)
{
    static const struct stored_line unknown = { .program = "" };
    const struct stored_line *line = stored_line_find(run->lines, g_ascii_strtoull(name, NULL, 10));

    return line ? line : &unknown;
}

static void add_mpich_test(GString *xml, const struct stored_line *line, double seconds,
                           const char *failure)
{
    g_autofree char *name = g_path_get_basename(line->program);
    g_autofree char *folder = g_path_get_dirname(line->program);
    g_autofree char *arguments = line->arguments ? words_join(line->arguments, " ") : g_strdup("");

    g_string_append(xml, "<MPITEST>\n");
    add_element(xml, "NAME", name);
    add_element(xml, "ARGS", arguments);
    g_string_append_printf(xml, "<NP>%u</NP>\n", line->ranks);
    add_element(xml, "WORKDIR", folder);
    g_string_append_printf(xml, "<STATUS>%s</STATUS>\n<TIME>%.3f</TIME>\n",
                           failure ? "fail" : "pass", seconds);
    if (failure)
        add_element(xml, "TESTDIFF", failure);
    g_string_append(xml, "</MPITEST>\n");
}

/* The format has no word for a skip, or for a failure that is known. */
GString *format_mpich_xml(const struct digest *digest, bool closed)
{
    g_autofree char *incomplete = digest_incomplete(digest);
    GString *xml = g_string_new(DECLARATION "<MPITESTRESULTS>\n");

    add_element(xml, "DATE", digest->run->started);
    add_element(xml, "MPISOURCE", digest->platform);
    if (incomplete)
        add_element(xml, "INCOMPLETE", incomplete);
    for (guint i = 0; i < digest->lines->len; i++) {
        const struct group *group = digest->lines->pdata[i];
        g_autofree char *listing = totals_failed(&group->totals) > 0 ? group_listing(group) : NULL;

        if (listing || group->totals.of[STATUS_PASS] > 0)
            add_mpich_test(xml, find_line(digest->run, group->name), group->seconds, listing);
    }
    if (incomplete && !digest_stopped_in_order(digest))
        add_mpich_test(xml, &(struct stored_line){ .program = "runtests" }, 0, incomplete);
    return g_string_append(xml, closed ? "</MPITESTRESULTS>\n" : "");
}
