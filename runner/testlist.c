#include "runner/testlist.h"

#include "runner/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_RANKS 2
#define MAX_RANKS 1000000

struct walk {
    char *const *names; /* as given to -tests */
    GHashTable *found;  /* the file names of the lists that were read */
    GHashTable *read;   /* the real paths of their folders, with the file name */
    GPtrArray *lines;
};

/* One list, while it is being read. */
struct list {
    struct walk *walk;
    const struct list *parent;
    const char *folder, *real_folder;
    const char *prefix; /* the folder's path from the top list's folder */
    unsigned entries;
};

static bool read_list(struct walk *walk, const struct list *parent, const char *path,
                      const char *prefix, GError **error);

struct list_line *list_line_new(const char *program, const char *name, const char *place)
{
    struct list_line *line = g_new0(struct list_line, 1);

    line->place = g_strdup(place);
    line->name = g_strdup(name);
    line->program = g_strdup(program);
    line->folder = g_path_get_dirname(program);
    line->ranks = DEFAULT_RANKS;
    line->arguments = words_new();
    line->environment = words_new();
    line->launcher_arguments = words_new();
    return line;
}

void list_line_free(void *data)
{
    struct list_line *line = data;

    g_free(line->place);
    g_free(line->name);
    g_free(line->program);
    g_free(line->folder);
    g_ptr_array_unref(line->arguments);
    g_ptr_array_unref(line->environment);
    g_ptr_array_unref(line->launcher_arguments);
    g_free(line);
}

static bool read_key(struct list_line *line, const char *word, GError **error)
{
    enum { KEY_ARG, KEY_ENV, KEY_MPIEXECARG, KEY_TIME_LIMIT };
    static const char *const keys[] = { "arg", "env", "mpiexecarg", "timeLimit", NULL };
    g_auto(GStrv) parts = g_strsplit(word, "=", 2);
    const char *value = parts[1];
    int key;

    if (!value || word[0] == '-')
        return set_error(error, "'%s' is not KEY=VALUE; to pass it to the program, write arg=%s",
                         word, word);
    if (!choose_word("key", parts[0], keys, &key, error))
        return false;
    if (key == KEY_TIME_LIMIT)
        return parse_number("timeLimit", value, 1, MAX_SECONDS, &line->time_limit, error);
    if (!*value)
        return true;
    if (key == KEY_ENV && (value[0] == '=' || !strchr(value, '=')))
        return set_error(error, "'%s' is not env=NAME=VALUE", word);

    GPtrArray *const values[] = { [KEY_ARG] = line->arguments,
                                  [KEY_ENV] = line->environment,
                                  [KEY_MPIEXECARG] = line->launcher_arguments };
    words_add(values[key], "%s", value);
    return true;
}

static bool read_settings(struct list_line *line, char *const *words, GError **error)
{
    if (*words && !strchr(*words, '=')) {
        guint64 ranks;

        if (!parse_number("the rank count", *words++, 1, MAX_RANKS, &ranks, error))
            return false;
        line->ranks = ranks;
    }
    for (; *words; words++) {
        if (!read_key(line, *words, error))
            return false;
    }
    return true;
}

static bool enter_folder(const struct list *list, const char *folder, const char *prefix,
                         GError **error)
{
    g_autofree char *real = realpath(folder, NULL);
    bool has_list = false;

    for (const struct list *outer = list; outer; outer = outer->parent) {
        if (g_strcmp0(outer->real_folder, real) == 0)
            return set_error(error, "folder cycle: %s is already being read", real);
    }
    for (char *const *name = list->walk->names; *name; name++) {
        g_autofree char *file = g_path_get_basename(*name);
        g_autofree char *path = g_build_filename(folder, file, NULL);

        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        has_list = true;
        if (!read_list(list->walk, list, path, prefix, error))
            return false;
    }
    if (!has_list) {
        g_autofree char *file = g_path_get_basename(list->walk->names[0]);
        return set_error(error, "the folder %s has no list named %s", folder, file);
    }
    return true;
}

static bool read_entry(const char *text, const char *place, void *data, GError **error)
{
    struct list *list = data;
    g_autofree char *code = g_strndup(text, strcspn(text, "#"));
    g_auto(GStrv) words = split_words(code);

    if (!words[0])
        return true;
    list->entries++;

    const char *entry = words[0] + (g_str_has_prefix(words[0], "./") ? 2 : 0);
    g_autofree char *path = path_from(list->folder, entry);
    g_autofree char *name = path_from(list->prefix, entry);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        if (words[1])
            return set_error(error, "%s is a folder, so '%s' cannot follow it", path, words[1]);
        return enter_folder(list, path, name, error);
    }

    g_autofree char *program = path_from(list->real_folder, entry);
    struct list_line *line = list_line_new(program, name, place);
    g_ptr_array_add(list->walk->lines, line);
    if (!read_settings(line, words + 1, error))
        return false;
    if (!g_file_test(program, G_FILE_TEST_EXISTS))
        return set_error(error, "there is no program or folder '%s'; has it been built?", path);
    if (!g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
        return set_error(error, "%s is not executable", path);
    return true;
}

static bool read_list(struct walk *walk, const struct list *parent, const char *path,
                      const char *prefix, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    struct list list = { walk, parent, folder, real_folder, prefix, 0 };

    if (!real_folder)
        return set_error(error, "%s: %s", folder, g_strerror(errno));
    g_hash_table_add(walk->found, g_strdup(file));
    if (!g_hash_table_add(walk->read, g_build_filename(real_folder, file, NULL)))
        return true;
    if (!read_lines(path, read_entry, &list, error))
        return false;
    if (list.entries == 0 && !parent)
        return set_error(error, "the list %s is empty", path);
    return true;
}

GPtrArray *testlist_read(char *const *names, const struct suite *suite, GError **error)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(list_line_free);
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    struct walk walk = { names, found, read, lines };

    for (char *const *name = names; *name; name++) {
        g_autofree char *path = suite_find_list(suite, *name);

        if (!path)
            g_ptr_array_add(missing, *name);
        else if (!read_list(&walk, NULL, path, "", error))
            return NULL;
    }
    /* A second list, such as testlist.gpu, may exist only in some of the folders. */
    for (guint i = 0; i < missing->len; i++) {
        if (!g_hash_table_contains(found, missing->pdata[i])) {
            set_error(error, "there is no list '%s', here or in %s", (char *)missing->pdata[i],
                      suite->folder);
            return NULL;
        }
    }
    if (lines->len == 0) {
        set_error(error, "the lists are empty: they name no program");
        return NULL;
    }
    return g_steal_pointer(&lines);
}
