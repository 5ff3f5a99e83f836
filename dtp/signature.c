#include "dtp/signature.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dtp/masks.h"
#include "dtp/spelling.h"

enum { LONGEST_SIGNATURE = 255 };

struct signature {
    struct dtp_type type;
    struct dtp_field fields[DTP_MOST_FIELDS];
    char name[LONGEST_SIGNATURE + 1];
    struct signature *older;
};

static struct signature *_Atomic newest;

static size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static const struct dtp_type *find_predefined(const char *name, char *error, size_t size)
{
    const struct dtp_type *type = dtp_type_find(name);

    if (!type)
        snprintf(error, size, "unknown type '%s'; did you mean '%s'?", name,
                 dtp_nearest(name, dtp_type_names()));
    return type;
}

static bool add_field(struct signature *signature, char *text, char *error, size_t size)
{
    struct dtp_type *whole = &signature->type;
    const struct dtp_type *type = find_predefined(strsep(&text, ":"), error, size);
    char *end = NULL;
    const unsigned long long count =
        text && isdigit((unsigned char)*text) ? strtoull(text, &end, 10) : 0;

    if (!type)
        return false;

    const size_t offset = round_up(whole->extent, type->alignment);

    if (count == 0 || *end) {
        snprintf(error, size, "in '%s', %s needs a count of 1 or more, as in %s:4", whole->name,
                 type->name, type->name);
    } else if (whole->field_count == DTP_MOST_FIELDS) {
        snprintf(error, size, "'%s' has more than %d fields", whole->name, DTP_MOST_FIELDS);
    } else if (count > (DTP_LARGEST_EXTENT - offset) / type->extent) {
        snprintf(error, size, "one element of '%s' has more than %d bytes", whole->name,
                 DTP_LARGEST_EXTENT);
    } else {
        signature->fields[whole->field_count++] = (struct dtp_field){ type, count, offset };
        whole->extent = offset + count * type->extent;
        whole->true_extent = offset + dtp_array_bytes(type, count);
        whole->size += count * type->size;
        if (type->alignment > whole->alignment)
            whole->alignment = type->alignment;
        return true;
    }
    return false;
}

static bool complete(struct signature *signature, const char *text, char *error, size_t size)
{
    struct dtp_type *type = &signature->type;
    char copy[sizeof signature->name];
    char *rest = copy;

    snprintf(signature->name, sizeof signature->name, "%s", text);
    memcpy(copy, signature->name, sizeof copy);
    *type = (struct dtp_type){
        .name = signature->name, .class = DTP_MIXED, .alignment = 1, .fields = signature->fields
    };
    while (rest) {
        if (!add_field(signature, strsep(&rest, "+"), error, size))
            return false;
    }
    type->extent = round_up(type->extent, type->alignment);
    type->pattern = dtp_pattern_mix(type);
    if (!type->pattern)
        snprintf(error, size, "out of memory");
    return type->pattern != NULL;
}

const struct dtp_type *dtp_signature_parse(const char *text, char *error, size_t error_size)
{
    if (strnlen(text, LONGEST_SIGNATURE + 1) > LONGEST_SIGNATURE) {
        snprintf(error, error_size, "a signature has at most %d characters", LONGEST_SIGNATURE);
        return NULL;
    }
    if (!strpbrk(text, ":+"))
        return find_predefined(text, error, error_size);
    for (const struct signature *known = newest; known; known = known->older) {
        if (strcmp(known->name, text) == 0)
            return &known->type;
    }

    struct signature *signature = calloc(1, sizeof *signature);

    if (!signature)
        snprintf(error, error_size, "out of memory");
    if (!signature || !complete(signature, text, error, error_size)) {
        free(signature);
        return NULL;
    }
    signature->older = newest;
    while (!atomic_compare_exchange_weak(&newest, &signature->older, signature))
        continue;
    return &signature->type;
}
