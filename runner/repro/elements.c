#include "runner/repro/elements.h"

#include <float.h>
#include <string.h>

static const char *c_type_of(const struct dtp_type *type)
{
#define AS_TEXT(name, c_type, class) #c_type,
    static const char *const names[] = { DTP_ALL_TYPES(AS_TEXT) };
#undef AS_TEXT

    return names[type->index];
}

/* In terms of `hash`. No sum or product of a few of them overflows a signed type, or is rounded. */
static const char *value_of(const struct cell_id *id, const struct dtp_type *type)
{
    const bool is_signed =
        type->class == DTP_SIGNED || type->class == DTP_MULTI_LANGUAGE || dtp_is_floating(type);

    if (dtp_is_pair(type))
        return "(element){ hash % 7, 1 + hash / 8 % 100 }";
    if (strstr(id->test, "external") && !is_signed && type->class != DTP_LOGICAL)
        return "hash % 127"; /* external32 may have fewer bytes for it */
    if (type->class == DTP_LOGICAL || g_str_has_prefix(id_value(id, "op"), "l"))
        return "hash % 2";
    if (is_signed && id_is(id, "op", "prod"))
        return "1 + hash % 2";
    if (!is_signed && id_is(id, "op", "sum"))
        return "hash % 31";
    return is_signed ? "(int)(hash % 31) - 15" : "hash * 0x100000001";
}

const char *repro_fold(const struct cell_id *id)
{
    static const char *const folds[][2] = {
        { "sum", "a + b" },
        { "sum_wrapping", "a + b" },
        { "max", "a > b ? a : b" },
        { "min", "a < b ? a : b" },
        { "land", "a && b" },
        { "lor", "a || b" },
        { "lxor", "!a != !b" },
        { "band", "a & b" },
        { "bor", "a | b" },
        { "bxor", "a ^ b" },
        { "replace", FOLD_TO_LAST },
        { "user", "mix(a, b)" },
        { "maxloc", "a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b" },
        { "minloc", "a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b" },
    };

    for (size_t i = 0; i < G_N_ELEMENTS(folds); i++) {
        if (id_is(id, "op", folds[i][0]))
            return folds[i][1];
    }
    if (id_is(id, "op", "prod"))
        return id_type(id)->class == DTP_UNSIGNED ? "1ULL * a * b" : "a * b";
    return FOLD_TO_FIRST;
}

void repro_append_value(GString *source, const struct cell_id *id, bool has_turns)
{
    const struct dtp_type *type = id_type(id);

    if (type->class == DTP_MIXED)
        g_string_append_printf(source, "typedef struct { char bytes[%zu]; } element;\n",
                               type->extent);
    else
        g_string_append_printf(source,
                               dtp_is_pair(type)
                                   ? "typedef struct { %s value; int index; } element;\n"
                                   : "typedef %s element;\n",
                               c_type_of(type));
    g_string_append_printf(
        source,
        "\nstatic element value(int from, int to, int i) { /* what one rank has for another */\n"
        "    unsigned hash = (1 + i + 1009u * (from + 16 * to%s)) * 2654435761u >> 8;\n",
        has_turns ? " + 256 * turn" : "");
    if (type->class == DTP_MIXED)
        g_string_append(source, "    return *(element *)memset(&(element){ { 0 } }, hash % 251, "
                                "sizeof(element));\n}\n");
    else
        g_string_append_printf(source, "    return %s;\n}\n", value_of(id, type));
}

void repro_append_mix(GString *source)
{
    g_string_append(
        source,
        "static element mix(element a, element b) { /* associative, but it does not commute */\n"
        "    for (size_t i = 0; i < sizeof a; i++)\n"
        "        ((char *)&a)[i] ^= ((char *)&b)[i] & 15;\n"
        "    return a;\n}\n");
}

void repro_append_reduced(GString *source, const struct cell_id *id)
{
    g_string_append_printf(
        source,
        "static element reduced(int last, int to, int i) { /* over the ranks up to the last */\n"
        "    element a = value(0, to, i), b;\n"
        "    for (int from = 1; from <= last; from++)\n"
        "        b = value(from, to, i), a = %s;\n"
        "    return a;\n}\n",
        repro_fold(id));
}

static void add_piece(GString *text, const char *to, const char *from, size_t offset, size_t size)
{
    g_autofree char *shift = offset > 0 ? g_strdup_printf(" + %zu", offset) : g_strdup("");

    g_string_append_printf(text, "%smemcpy(%s%s, %s%s, %zu)", text->len > 0 ? ", " : "", to, shift,
                           from, shift, size);
}

char *repro_element_copy(const struct cell_id *id, const char *to, const char *from)
{
    const struct dtp_type *type = id_type(id);
    GString *text = g_string_new(NULL);

    if (type->size == type->extent) {
        add_piece(text, to, from, 0, type->size);
    } else if (dtp_is_pair(type)) {
        add_piece(text, to, from, 0, type->scalar_size);
        add_piece(text, to, from, type->second_offset, sizeof(int));
    } else {
        for (const struct dtp_field *field = type->fields; field < type->fields + type->field_count;
             field++)
            add_piece(text, to, from, field->offset, field->count * field->type->extent);
    }
    return g_string_free(text, FALSE);
}

const char *repro_byte_counts(const struct cell_id *id)
{
    enum { X87_DIGITS = 64 };
    const struct dtp_type *type = id_type(id);

    return LDBL_MANT_DIG == X87_DIGITS && type->class != DTP_MIXED &&
                   strstr(c_type_of(type), "long double")
               ? " && i % 16 < 10 /* the rest of a long double is padding */"
               : "";
}
