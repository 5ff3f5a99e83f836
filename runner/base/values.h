/* Text in and out of JSON, for the code that reads or writes a file. */
#ifndef RUNNER_BASE_VALUES_H
#define RUNNER_BASE_VALUES_H

#include <glib.h>
#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Valid UTF-8, or JSON's null for a null pointer. */
json_t *text_value(const char *text);
json_t *words_value(const GPtrArray *words);
/* Text that is null is left out. */
void set_text(json_t *object, const char *key, const char *text);
void set_number(json_t *object, const char *key, guint64 number);

/* Each gives "", 0 or false for what is missing. */
const char *text_at(const json_t *array, size_t index);
const char *text_of(const json_t *object, const char *key);
guint64 number_of(const json_t *object, const char *key);
gboolean flag_of(const json_t *object, const char *key);
/* Null for what is missing. */
char *copy_of(const json_t *object, const char *key);
GPtrArray *words_of(const json_t *object, const char *key);

json_t *value_load(const char *path, GError **error);
/* Replaces the file in one step. */
gboolean value_save(const json_t *value, const char *path, GError **error);

#endif
