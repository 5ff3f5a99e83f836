#include "runner/base/values.h"

#include "runner/base/text.h"

json_t *text_value(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

    return valid ? json_string(valid) : json_null();
}

json_t *words_value(const GPtrArray *words)
{
    json_t *array = json_array();

    for (guint i = 0; i < words->len; i++)
        json_array_append_new(array, text_value(words->pdata[i]));
    return array;
}

void set_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, text_value(text));
}

void set_number(json_t *object, const char *key, guint64 number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static const char *text_in(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

const char *text_at(const json_t *array, size_t index)
{
    return text_in(json_array_get(array, index));
}

const char *text_of(const json_t *object, const char *key)
{
    return text_in(json_object_get(object, key));
}

guint64 number_of(const json_t *object, const char *key)
{
    return (guint64)json_integer_value(json_object_get(object, key));
}

gboolean flag_of(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

char *copy_of(const json_t *object, const char *key)
{
    return g_strdup(json_string_value(json_object_get(object, key)));
}

GPtrArray *words_of(const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    GPtrArray *words = words_new();

    for (size_t i = 0; i < json_array_size(array); i++)
        words_add(words, "%s", text_at(array, i));
    return words;
}

json_t *value_load(const char *path, GError **error)
{
    json_error_t problem;
    json_t *value = json_load_file(path, 0, &problem);

    if (!value && problem.line > 0)
        set_error(error, "%s:%d: %s", path, problem.line, problem.text);
    else if (!value)
        set_error(error, "%s", problem.text);
    return value;
}

gboolean value_save(const json_t *value, const char *path, GError **error)
{
    g_autofree char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(6));

    if (!text)
        return set_error(error, "no memory to write %s", path);

    g_autofree char *file = g_strconcat(text, "\n", NULL);
    return g_file_set_contents(path, file, -1, error);
}
