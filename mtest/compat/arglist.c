#include "mtest/compat/arglist.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mtest/compat/memtypes.h"
#include "mtest/fatal.h"
#include "mtest/parse.h"

static const char blanks[] = " \t\r\n";

static void append(MTestArgList *list, const char *word, size_t length)
{
    const size_t size = length + sizeof "=1";

    if (length == 0)
        return;
    if (*word != '-')
        mtest_usage_error("'%.*s' is not an option of the form -key=value", (int)length, word);

    const size_t dashes = length > 1 && word[1] == '-' ? 2 : 1;
    char *text = mtest_resize(NULL, size, 1);

    snprintf(text, size, "%.*s%s", (int)(length - dashes), word + dashes,
             memchr(word, '=', length) ? "" : "=1");
    list->args = mtest_resize(list->args, list->count + 1, sizeof *list->args);
    list->args[list->count].key = strsep(&text, "=");
    list->args[list->count++].value = text;
}

MTestArgList *MTestArgListCreate(int argc, char *argv[])
{
    MTestArgList *list = mtest_resize(NULL, 1, sizeof *list);

    *list = (MTestArgList){ 0 };
    for (int i = 1; i < argc; i++)
        append(list, argv[i], strlen(argv[i]));
    return list;
}

MTestArgList *MTestArgListCreate_arg(const char *words)
{
    MTestArgList *list = MTestArgListCreate(0, NULL);

    while (words && *words) {
        const size_t length = strcspn(words, blanks);

        append(list, words, length);
        words += length + strspn(words + length, blanks);
    }
    return list;
}

void MTestArgListDestroy(MTestArgList *list)
{
    if (!list)
        return;
    for (size_t i = 0; i < list->count; i++)
        free(list->args[i].key);
    free(list->args);
    free(list);
}

char *MTestArgListSearch(MTestArgList *list, const char *key)
{
    for (size_t i = list ? list->count : 0; i-- > 0;) {
        if (strcmp(list->args[i].key, key) == 0)
            return list->args[i].value;
    }
    return NULL;
}

long mtest_arg_number(const char *key, const char *text, long least, long most)
{
    char *end = NULL;

    errno = 0;
    const long value = strtol(text, &end, 10);

    if (end == text || *end || errno || value < least || value > most)
        mtest_usage_error("%s%s needs a whole number from %ld to %ld, not '%s'", key ? "-" : "",
                          key ? key : "each item of a list", least, most, text);
    return value;
}

char *MTestArgListGetString(MTestArgList *list, const char *key)
{
    char *value = MTestArgListSearch(list, key);

    if (!value)
        mtest_usage_error("this test needs the option -%s=VALUE", key);
    return value;
}

int MTestArgListGetInt(MTestArgList *list, const char *key)
{
    return (int)mtest_arg_number(key, MTestArgListGetString(list, key), INT_MIN, INT_MAX);
}

long MTestArgListGetLong(MTestArgList *list, const char *key)
{
    return mtest_arg_number(key, MTestArgListGetString(list, key), LONG_MIN, LONG_MAX);
}

const char *MTestArgListGetString_with_default(MTestArgList *list, const char *key,
                                               const char *otherwise)
{
    const char *value = MTestArgListSearch(list, key);

    return value ? value : otherwise;
}

int MTestArgListGetInt_with_default(MTestArgList *list, const char *key, int otherwise)
{
    return MTestArgListSearch(list, key) ? MTestArgListGetInt(list, key) : otherwise;
}

long MTestArgListGetLong_with_default(MTestArgList *list, const char *key, long otherwise)
{
    return MTestArgListSearch(list, key) ? MTestArgListGetLong(list, key) : otherwise;
}

mtest_mem_type_e MTestArgListGetMemType(MTestArgList *list, const char *key)
{
    return mtest_parse_memtype(MTestArgListGetString_with_default(list, key, "host"));
}

char **MTestParseStringList(const char *text, int *count)
{
    size_t found = 0;
    char **words = mtest_split(text, &found);

    *count = (int)found;
    return words;
}

void MTestFreeStringList(char **list, int count)
{
    (void)count;
    free(list);
}

int *MTestParseIntList(const char *text, int *count)
{
    char **words = MTestParseStringList(text, count);
    int *numbers = mtest_resize(NULL, *count, sizeof *numbers);

    for (int i = 0; i < *count; i++)
        numbers[i] = (int)mtest_arg_number(NULL, words[i], INT_MIN, INT_MAX);
    free(words);
    return numbers;
}
