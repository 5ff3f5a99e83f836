#include "runner/base/secrets.h"

#include <string.h>

/* A shorter value would be found in innocent text. */
#define SHORTEST_HIDDEN 8

static GHashTable *values;

bool is_secret(const char *setting)
{
    static GRegex *pattern;

    /* By a word of its name, or by a password in a URL. */
    if (!pattern)
        pattern = g_regex_new(
            "^[^=]*(TOKEN|SECRET|PASSW|PASSPHRASE|CREDENTIAL|COOKIE|APIKEY|"
            "ACCESSKEY|AUTHKEY|_(KEYS?|PASS|AUTH)(?=[_=]))[^=]*=.|://[^/\\s]*:[^/\\s]*@",
            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    return strchr(setting, '=') && g_regex_match(pattern, setting, 0, NULL);
}

char *secret_masked(const char *setting)
{
    if (!is_secret(setting))
        return g_strdup(setting);
    return g_strdup_printf("%.*s=" SECRET_MASK, (int)strcspn(setting, "="), setting);
}

void secrets_note(const char *setting)
{
    if (!is_secret(setting) || strlen(strchr(setting, '=') + 1) < SHORTEST_HIDDEN)
        return;
    if (!values)
        values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(values, g_strdup(strchr(setting, '=') + 1));
}

void secrets_note_environment(void)
{
    g_auto(GStrv) environment = g_get_environ();

    for (char **setting = environment; *setting; setting++)
        secrets_note(*setting);
}

void secrets_hide(char *text)
{
    GHashTableIter each;
    void *value;

    if (!values)
        return;
    for (g_hash_table_iter_init(&each, values); g_hash_table_iter_next(&each, &value, NULL);) {
        for (char *place = text; (place = strstr(place, value)); place += strlen(value))
            memset(place, '*', strlen(value));
    }
}
