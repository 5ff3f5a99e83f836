#include "runner/known/catalogue.h"

#include "runner/base/text.h"

#include <string.h>

#define FILE_IN_SUITE "known/catalogue.txt"

enum key { TITLE, CLASS, UPSTREAM, WHEN, TRACE, HEAP, WIDE, SEEN, ORDINARY, NOTE };
static const char *const keys[] = { "title", "class", "upstream", "when", "trace", "heap",
                                    "wide",  "seen",  "ordinary", "note", NULL };

struct reading {
    struct catalogue *catalogue;
    const char *folder;
    struct bug *bug; /* the latest */
};

static void clear_pattern(void *pattern)
{
    pattern_clear(pattern);
}

static void bug_free(void *data)
{
    struct bug *bug = data;

    bug_label_clear(&bug->label);
    g_array_unref(bug->patterns);
    g_ptr_array_unref(bug->arguments);
    g_free(bug->program);
    g_free(bug->heap);
    g_free(bug->wide);
    g_free(bug);
}

static bool begin_bug(struct reading *reading, const char *line, GError **error)
{
    GPtrArray *bugs = reading->catalogue->bugs;

    if (!g_regex_match_simple("^\\[\\w+]$", line, G_REGEX_RAW, 0))
        return set_error(error, "an entry begins with [NAME], of letters, digits and _");

    struct bug *bug = reading->bug = g_new(struct bug, 1);
    *bug = (struct bug){ .label.name = g_strndup(line + 1, strlen(line) - 2),
                         .patterns = g_array_new(FALSE, TRUE, sizeof(struct pattern)),
                         .arguments = words_new() };
    g_array_set_clear_func(bug->patterns, clear_pattern);
    g_ptr_array_add(bugs, bug);
    for (guint i = 0; i + 1 < bugs->len; i++) {
        if (strcmp(((struct bug *)bugs->pdata[i])->label.name, bug->label.name) == 0)
            return set_error(error, "there is an entry %s already", line);
    }
    return true;
}

static bool read_when(struct bug *bug, char *const *words, GError **error)
{
    g_array_set_size(bug->patterns, bug->patterns->len + 1);
    if (!pattern_read(&g_array_index(bug->patterns, struct pattern, bug->patterns->len - 1), &words,
                      error))
        return false;
    return !*words || set_error(error, "'%s' follows the symptoms", *words);
}

static bool read_trace(const struct reading *reading, char *const *words, GError **error)
{
    struct bug *bug = reading->bug;
    guint64 ranks;

    if (!words[1] || bug->program)
        return set_error(error, "an entry has one line 'trace PROGRAM RANKS [ARGUMENT...]'");
    if (!parse_number("the trace's ranks", words[1], 1, MAX_RANKS, &ranks, error))
        return false;
    bug->program = path_from(reading->folder, words[0]);
    bug->ranks = ranks;
    words_add_all(bug->arguments, words + 2);
    return true;
}

static bool read_class(struct bug *bug, const char *word, GError **error)
{
    int class;

    if (!choose_word("class", word, bug_class_names, &class, error))
        return false;
    bug->label.class = class;
    return true;
}

/* A key that is repeated goes on with its text. */
static void add_words(char **text, char *const *words)
{
    g_autofree char *before = *text, *more = g_strjoinv(" ", (char **)words);

    *text = before ? g_strjoin(" ", before, more, NULL) : g_steal_pointer(&more);
}

static bool read_line(const char *line, const char *place G_GNUC_UNUSED, void *data, GError **error)
{
    struct reading *reading = data;
    struct bug *bug = reading->bug;
    int key;

    if (*line == '#')
        return true;
    if (*line == '[' || !bug)
        return begin_bug(reading, line, error);

    g_auto(GStrv) words = split_words(line);
    if (!choose_word("key", words[0], keys, &key, error))
        return false;
    if (!words[1])
        return set_error(error, "%s needs a value", words[0]);
    if (key == WHEN)
        return read_when(bug, words + 1, error);
    if (key == TRACE)
        return read_trace(reading, words + 1, error);
    if (key == CLASS)
        return read_class(bug, words[1], error);

    char **const texts[] = { [TITLE] = &bug->label.title,
                             [UPSTREAM] = &bug->label.upstream,
                             [HEAP] = &bug->heap,
                             [WIDE] = &bug->wide };
    /* The rest are for the manual. */
    if (key <= WIDE)
        add_words(texts[key], words + 1);
    return true;
}

static bool check_entries(const GPtrArray *bugs, const char *path, GError **error)
{
    for (guint i = 0; i < bugs->len; i++) {
        const struct bug *bug = bugs->pdata[i];

        if (!bug->label.title || !bug->program || bug->patterns->len == 0)
            return set_error(error, "%s: [%s] needs a title, a when and a trace", path,
                             bug->label.name);
    }
    return true;
}

struct catalogue *catalogue_read(const char *path, GError **error)
{
    g_autofree char *here = g_get_current_dir(), *whole = path_from(here, path ? path : "");
    g_autofree char *folder = g_path_get_dirname(whole);
    struct catalogue *catalogue = g_new(struct catalogue, 1);

    *catalogue =
        (struct catalogue){ g_ptr_array_new_with_free_func(bug_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, array_free) };
    if (!path ||
        (read_lines(path, read_line, &(struct reading){ catalogue, folder, NULL }, error) &&
         check_entries(catalogue->bugs, path, error)))
        return catalogue;
    catalogue_free(catalogue);
    return NULL;
}

struct catalogue *catalogue_open(const struct options *options, const struct suite *suite,
                                 GError **error)
{
    const char *chosen = option_value(options, OPTION_CATALOGUE);
    g_autofree char *ours = g_build_filename(suite->folder, FILE_IN_SUITE, NULL);

    if (g_strcmp0(chosen, CATALOGUE_OFF) == 0)
        return catalogue_read(NULL, error);
    return catalogue_read(chosen ? chosen : ours, error);
}

void catalogue_free(struct catalogue *catalogue)
{
    g_hash_table_unref(catalogue->by_test);
    g_ptr_array_unref(catalogue->bugs);
    g_free(catalogue);
}

static const struct pattern *pattern_at(const struct bug *bug, guint place)
{
    return &g_array_index(bug->patterns, struct pattern, place);
}

static bool may_strike_in(const struct bug *bug, const char *test)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        if (condition_may_hold_in(pattern_at(bug, i)->condition, test))
            return true;
    }
    return false;
}

const GPtrArray *catalogue_bugs_in(const struct catalogue *catalogue, const char *test)
{
    GPtrArray *bugs = g_hash_table_lookup(catalogue->by_test, test);

    if (bugs)
        return bugs;
    bugs = g_ptr_array_new();
    for (guint i = 0; i < catalogue->bugs->len; i++) {
        if (may_strike_in(catalogue->bugs->pdata[i], test))
            g_ptr_array_add(bugs, catalogue->bugs->pdata[i]);
    }
    g_hash_table_insert(catalogue->by_test, g_strdup(test), bugs);
    return bugs;
}

bool bug_covers(const struct bug *bug, const struct verdict *verdict)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        if (condition_holds_for(pattern_at(bug, i)->condition, verdict))
            return true;
    }
    return false;
}

bool bug_matches(const struct bug *bug, const struct verdict *failure)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        if (pattern_matches(pattern_at(bug, i), failure))
            return true;
    }
    return false;
}

bool bug_may_strike(const struct bug *bug, const struct cell_id *id, enum status status)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        const struct pattern *pattern = pattern_at(bug, i);

        if ((status == STATUS_PENDING || pattern_expects_status(pattern, status)) &&
            condition_may_hold(pattern->condition, id))
            return true;
    }
    return false;
}

bool bug_has_status(const struct bug *bug, enum status status)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        if (pattern_expects_status(pattern_at(bug, i), status))
            return true;
    }
    return false;
}

bool bug_has_symptom(const struct bug *bug, enum mtest_symptom kind)
{
    for (guint i = 0; i < bug->patterns->len; i++) {
        if (pattern_names_symptom(pattern_at(bug, i), kind))
            return true;
    }
    return false;
}
