#include "runner/plan.h"

#include "runner/build.h"
#include "runner/process.h"
#include "runner/text.h"
#include "runner/transcript.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#define LISTING_SECONDS 60

struct planner {
    struct plan *plan;
    const struct options *options;
    GHashTable *wanted;
    GHashTable *used_globs;
    GHashTable *repeats; /* how often each line's id has occurred */
    guint64 seen;        /* cells, selected or not */
    char *example;       /* one of their ids */
};

struct listing {
    struct planner *planner;
    struct job *job;
    struct transcript output;
    GError *error;
};

static void test_free(void *data)
{
    struct test *test = data;

    g_free(test->name);
    g_ptr_array_unref(test->cells);
    if (test->suspicions)
        g_ptr_array_unref(test->suspicions);
    g_free(test);
}

static void job_free(void *data)
{
    struct job *job = data;

    g_free(job->id);
    g_free(job->suffix);
    g_free(job->unbuilt);
    g_ptr_array_unref(job->tests);
    g_free(job);
}

static bool matches_any(struct planner *planner, const GPtrArray *globs, const char *id)
{
    bool matches = false;

    for (guint i = 0; globs && i < globs->len; i++) {
        if (fnmatch(globs->pdata[i], id, 0) == 0) {
            g_hash_table_add(planner->used_globs, globs->pdata[i]);
            matches = true;
        }
    }
    return matches;
}

static bool passes_globs(struct planner *planner, const char *id)
{
    GPtrArray *const *values = planner->options->values;
    const bool wanted = !values[OPTION_ONLY] || matches_any(planner, values[OPTION_ONLY], id);

    return !matches_any(planner, values[OPTION_SKIP], id) && wanted;
}

static bool select_id(struct planner *planner, const char *id)
{
    if (planner->seen++ == 0)
        planner->example = g_strdup(id);
    return passes_globs(planner, id) &&
           (!planner->wanted || g_hash_table_contains(planner->wanted, id));
}

static struct test *test_of(struct job *job, const char *id)
{
    g_autofree char *name = id_test(id);

    for (guint i = job->tests->len; i-- > 0;) {
        struct test *test = job->tests->pdata[i];

        if (strcmp(test->name, name) == 0)
            return test;
    }
    struct test *test = g_new0(struct test, 1);
    test->job = job;
    test->name = g_steal_pointer(&name);
    test->cells = g_ptr_array_new();
    g_ptr_array_add(job->tests, test);
    return test;
}

static struct plan empty_plan(void)
{
    return (struct plan){ .jobs = g_ptr_array_new_with_free_func(job_free),
                          .cells = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free) };
}

static struct cell *add_cell(struct plan *plan, struct job *job, const char *id)
{
    struct cell *cell = cell_new(id);

    cell->test = test_of(job, id);
    cell->test->counts[STATUS_PENDING]++;
    g_ptr_array_add(cell->test->cells, cell);
    g_hash_table_insert(plan->cells, cell->id, cell);
    return cell;
}

static bool offer_cell(struct planner *planner, struct job *job, const char *id, guint64 index,
                       guint64 bytes, GError **error)
{
    if (!select_id(planner, id))
        return true;

    const struct cell *twin = g_hash_table_lookup(planner->plan->cells, id);
    if (twin && (job->line->lowered || twin->test->job->line->lowered))
        return true;
    if (twin)
        return set_error(error, "the cell %s is already run by %s", id,
                         twin->test->job->line->place);

    struct cell *cell = add_cell(planner->plan, job, id);
    cell->index = index;
    cell->bytes = bytes;
    planner->plan->selected++;
    planner->plan->digest = planner->plan->digest * 1000003 + mtest_event_checksum(id, strlen(id));
    return true;
}

static enum news read_listing(const char *line, void *data)
{
    struct listing *listing = data;
    struct event event;
    guint64 index, bytes;

    if (listing->error)
        return NO_NEWS;
    if (!transcript_sift(&listing->output, line, &event)) {
        if (strstr(line, MTEST_EVENT_MARK))
            set_error(&listing->error, "its listing has a broken line: %s", line);
        return NO_NEWS;
    }
    if (event.kind == EVENT_FATAL)
        set_error(&listing->error, "%s", event.fields[0]);
    if (event.kind != EVENT_CELL)
        return NO_NEWS;

    g_autofree char *id = g_strconcat(event.fields[0], listing->job->suffix, NULL);
    const bool is_taken =
        parse_number("an index", event.fields[1], 0, G_MAXUINT32, &index, &listing->error) &&
        parse_number("a size", event.fields[2], 0, G_MAXUINT64, &bytes, &listing->error) &&
        offer_cell(listing->planner, listing->job, id, index, bytes, &listing->error);
    return is_taken ? PROGRESS : NO_NEWS;
}

static bool listing_is_sound(void *data)
{
    return !((struct listing *)data)->error;
}

static bool list_cells(struct planner *planner, struct job *job, GError **error)
{
    const struct list_line *line = job->line;
    struct command command = command_new(line->folder, line->environment);
    struct listing listing = { planner, job, transcript_new(), NULL };
    struct ending ending;

    words_add(command.words, "%s", line->program);
    words_extend(command.words, line->arguments);
    words_add(command.words, "-events");
    options_for_program(planner->options, planner->options->gpu, line->ranks, command.words);
    words_add(command.words, "-list");
    bool ok =
        process_run(&command, MAX(LISTING_SECONDS, job->time_limit),
                    &(struct observer){ read_listing, listing_is_sound, &listing }, &ending, error);
    if (ok && listing.error) {
        ok = set_error(error, "%s", listing.error->message);
    } else if (ok && (ending.how != ENDING_EXITED || ending.status != 0)) {
        g_autofree char *how = ending_describe(&ending);
        g_autoptr(GString) message = g_string_new(how);

        transcript_quote(&listing.output, message);
        ok = set_error(error, "asked for its cells, it %s", message->str);
    }
    g_clear_error(&listing.error);
    transcript_clear(&listing.output);
    command_clear(&command);
    return ok;
}

static bool holds(GMappedFile *file, const char *mark)
{
    return g_mapped_file_get_length(file) > 0 &&
           memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), mark,
                  strlen(mark));
}

static bool detect_matrix(struct job *job, GError **error)
{
    if (!g_file_test(job->line->program, G_FILE_TEST_EXISTS))
        return true;

    g_autoptr(GMappedFile) file = g_mapped_file_new(job->line->program, FALSE, error);
    if (!file)
        return false;
    job->is_matrix = holds(file, MTEST_MATRIX_MARK);
    job->restarts = job->is_matrix && holds(file, MTEST_RESTARTS_MARK);
    return true;
}

/* Escaping keeps slashes, blanks and glob characters out of the value. */
static void append_axis(GString *id, const char *key, const GPtrArray *values)
{
    for (guint i = 0; i < values->len; i++) {
        if (i == 0)
            g_string_append_printf(id, "/%s=", key);
        else
            g_string_append_c(id, '+');
        g_string_append_uri_escaped(id, values->pdata[i], "=,:", FALSE);
    }
}

static void name_job(struct planner *planner, struct job *job)
{
    const struct list_line *line = job->line;
    GString *suffix = g_string_new(NULL);
    GString *id = g_string_new(NULL);

    append_axis(suffix, "env", line->environment);
    append_axis(suffix, "mpiexecarg", line->launcher_arguments);
    if (*job->profile->name)
        g_string_append_printf(suffix, "/profile=%s", job->profile->name);
    g_string_append_uri_escaped(id, line->name, "/+", FALSE);
    g_string_append_printf(id, "/np=%u", line->ranks);
    append_axis(id, "arg", line->arguments);
    g_string_append(id, suffix->str);

    guint repeat = GPOINTER_TO_UINT(g_hash_table_lookup(planner->repeats, id->str)) + 1;
    g_hash_table_insert(planner->repeats, g_strdup(id->str), GUINT_TO_POINTER(repeat));
    if (repeat > 1)
        g_string_append_printf(id, "/repeat=%u", repeat);
    job->id = g_string_free(id, FALSE);
    job->suffix = g_string_free(suffix, FALSE);
}

static void build_if_missing(struct planner *planner, struct job *job)
{
    const struct options *options = planner->options;
    g_autofree char *skipped = list_line_skip_reason(job->line, options, NULL);

    if (!skipped && !option_value(options, OPTION_LIST) &&
        !g_file_test(job->line->program, G_FILE_TEST_EXISTS) && select_id(planner, job->id))
        job->unbuilt = build_line(job->line);
}

/* What needs the target will fail by itself. */
static void make_target(const struct planner *planner, const struct list_line *line)
{
    g_autofree char *problem =
        option_value(planner->options, OPTION_LIST) ? NULL : build_line(line);

    if (problem)
        print_warning("%s: %s", line->place, problem);
}

static bool add_job(struct planner *planner, const struct list_line *line,
                    const struct list_line *profile, guint number, GError **error)
{
    struct job *job = g_new0(struct job, 1);

    job->line = line;
    job->profile = profile;
    job->number = number;
    job->time_limit = list_line_time_limit(line, planner->options);
    job->limit_is_given = line->time_limit > 0 || planner->options->limit_is_given;
    job->tests = g_ptr_array_new_with_free_func(test_free);
    g_ptr_array_add(planner->plan->jobs, job);
    name_job(planner, job);
    build_if_missing(planner, job);
    if (!detect_matrix(job, error) ||
        !(job->is_matrix ? list_cells(planner, job, error)
                         : offer_cell(planner, job, job->id, 0, 0, error))) {
        g_prefix_error(error, "%s: %s: ", line->place, line->name);
        return false;
    }
    if (job->tests->len == 0)
        g_ptr_array_remove_index(planner->plan->jobs, planner->plan->jobs->len - 1);
    return true;
}

static void warn_of_unused(const struct planner *planner, const char *option,
                           const GPtrArray *globs)
{
    for (guint i = 0; globs && i < globs->len; i++) {
        if (!g_hash_table_contains(planner->used_globs, globs->pdata[i]))
            print_warning("%s=%s matches no cell", option, (char *)globs->pdata[i]);
    }
}

static bool check_wanted(struct planner *planner, GError **error)
{
    g_autoptr(GList) ids = g_hash_table_get_keys(planner->wanted);

    for (const GList *id = ids; id; id = id->next) {
        if (!g_hash_table_contains(planner->plan->cells, id->data) &&
            passes_globs(planner, id->data))
            return set_error(error, "some cells that failed are no longer in the lists, such as %s",
                             (char *)id->data);
    }
    return true;
}

static bool check_selection(struct planner *planner, GError **error)
{
    if (planner->wanted && !check_wanted(planner, error))
        return false;
    warn_of_unused(planner, "-only", planner->options->values[OPTION_ONLY]);
    warn_of_unused(planner, "-skip", planner->options->values[OPTION_SKIP]);
    if (planner->seen == 0)
        return set_error(error, "the programs in the lists have no cells with these options");
    if (planner->plan->jobs->len == 0)
        return set_error(error,
                         "none of the %" G_GUINT64_FORMAT " cells is selected. A glob must match "
                         "a whole id, such as %s",
                         planner->seen, planner->example);
    return true;
}

bool plan_make(struct plan *plan, const GPtrArray *lines, const GPtrArray *profiles,
               GHashTable *wanted, const struct options *options, GError **error)
{
    g_autoptr(GHashTable) used_globs = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) repeats = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct planner planner = { plan, options, wanted, used_globs, repeats, 0, NULL };
    bool ok = true;

    *plan = empty_plan();
    for (guint i = 0; ok && i < lines->len * profiles->len; i++) {
        const struct list_line *line = lines->pdata[i % lines->len];

        if (process_interrupt())
            ok = set_error(error, "interrupted before any cell had run");
        else if (!line->target)
            ok = add_job(&planner, line, profiles->pdata[i / lines->len], i, error);
        else if (i < lines->len)
            make_target(&planner, line);
    }
    ok = ok && check_selection(&planner, error);
    g_free(planner.example);
    return ok;
}

void plan_make_named(struct plan *plan, const struct job *model, const struct list_line *line,
                     const GPtrArray *ids)
{
    struct job *job = g_new(struct job, 1);

    *job = *model;
    job->line = line;
    job->by_id = job->limit_is_given = true;
    job->id = g_strdup(model->id);
    job->suffix = g_strdup(model->suffix);
    job->tests = g_ptr_array_new_with_free_func(test_free);
    *plan = empty_plan();
    g_ptr_array_add(plan->jobs, job);
    for (guint i = 0; i < ids->len; i++) {
        g_autofree char *id = g_strconcat(ids->pdata[i], job->suffix, NULL);

        if (!g_hash_table_contains(plan->cells, id))
            add_cell(plan, job, id);
    }
}

static void filter_test(struct plan *plan, struct test *test,
                        bool (*keep)(const struct cell *cell, void *data), void *data)
{
    guint kept = 0;

    for (guint i = 0; i < test->cells->len; i++) {
        struct cell *cell = test->cells->pdata[i];

        if (keep(cell, data))
            test->cells->pdata[kept++] = cell;
        else
            g_hash_table_remove(plan->cells, cell->id);
    }
    g_ptr_array_set_size(test->cells, (int)kept);
    test->counts[STATUS_PENDING] = kept;
}

void plan_filter(struct plan *plan, bool (*keep)(const struct cell *cell, void *data), void *data)
{
    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];

        for (guint t = 0; t < job->tests->len; t++)
            filter_test(plan, job->tests->pdata[t], keep, data);
    }
}

void cell_set_status(struct cell *cell, enum status status, bool known)
{
    if (cell->test) {
        cell->test->counts[cell->status]--;
        cell->test->counts[status]++;
        cell->test->known += known - cell->known;
    }
    cell->status = status;
    cell->known = known;
}

void plan_clear(struct plan *plan)
{
    g_clear_pointer(&plan->jobs, g_ptr_array_unref);
    g_clear_pointer(&plan->cells, g_hash_table_unref);
}

struct cell *plan_find(const struct plan *plan, const struct job *job, const char *id)
{
    g_autofree char *full = g_strconcat(id, job->suffix, NULL);
    struct cell *cell = g_hash_table_lookup(plan->cells, full);

    return cell && cell->test && cell->test->job == job ? cell : NULL;
}

struct cell *plan_add_outside(struct plan *plan, const struct job *job, const char *phase)
{
    g_autoptr(GString) id = g_string_new(NULL);

    g_string_printf(id, "%s/phase=%s", job->id, phase);
    for (unsigned time = 2; g_hash_table_contains(plan->cells, id->str); time++)
        g_string_printf(id, "%s/phase=%s/time=%u", job->id, phase, time);

    struct cell *cell = cell_new(id->str);
    g_hash_table_insert(plan->cells, cell->id, cell);
    return cell;
}

bool plan_has_matrix(const struct plan *plan)
{
    for (guint i = 0; i < plan->jobs->len; i++) {
        if (((struct job *)plan->jobs->pdata[i])->is_matrix)
            return true;
    }
    return false;
}

bool plan_has_pending(const struct plan *plan)
{
    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];

        for (guint t = 0; t < job->tests->len; t++) {
            if (((struct test *)job->tests->pdata[t])->counts[STATUS_PENDING] > 0)
                return true;
        }
    }
    return false;
}

bool plan_has_file_tests(const struct plan *plan)
{
    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];

        for (guint t = 0; t < job->tests->len && job->is_matrix; t++) {
            if (g_str_has_prefix(((struct test *)job->tests->pdata[t])->name, "io/"))
                return true;
        }
    }
    return false;
}

void plan_print(const struct plan *plan)
{
    for (guint j = 0; j < plan->jobs->len; j++) {
        const struct job *job = plan->jobs->pdata[j];

        for (guint t = 0; t < job->tests->len; t++) {
            const struct test *test = job->tests->pdata[t];

            for (guint c = 0; c < test->cells->len; c++)
                puts(((struct cell *)test->cells->pdata[c])->id);
        }
    }
}
