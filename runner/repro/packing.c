/* Packed bytes are opaque, so the opposite call, on a plain array on the host, stands at the other
 * end. Those of external32 are worked out, where an element is one number. */
#include "runner/repro/steps.h"

#include <float.h>
#include <string.h>

#define ROOM ", SIZE - ORIGIN"

enum { X87_DIGITS = 64 };

/* `packed` is an address and a size. */
static void add_call(struct steps *steps, const char *call, bool is_tested, const char *packed,
                     const char *buffer)
{
    const bool is_external = strstr(call, "external"), has_two = id_is(steps->id, "pieces", "two");
    g_autofree char *function = is_tested
                                    ? repro_function(steps->id, call)
                                    : g_strdup_printf("MPI_%c%s", g_ascii_toupper(*call), call + 1);
    const char *position = is_tested ? "position" : "other";
    const char *wide = is_external ? "MPI_Aint" : "int";
    g_autofree char *shift = g_strdup_printf(" + piece * $%s_count * $%s_extent", buffer, buffer);
    g_autofree char *typed =
        g_strdup_printf("$%s%s, $%s_count, $%s_type", buffer, has_two ? shift : "", buffer, buffer);
    g_autofree char *bytes = g_strdup_printf("%s, &%s", packed, position);

    g_string_append_printf(steps->act, "%s %s = 0;\n%s%s(%s%s, %s%s);\n",
                           is_tested && id_is(steps->id, "large", "yes") ? "MPI_Count" : wide,
                           position, has_two ? "for (int piece = 0; piece < 2; piece++)\n    " : "",
                           function, is_external ? "\"external32\", " : "",
                           *call == 'p' ? typed : bytes, *call == 'p' ? bytes : typed,
                           is_external ? "" : ", $comm");
}

/* The C type that has the size and the format of external32, or null. */
static const char *wire_type(const struct dtp_type *type)
{
    if (type->class == DTP_MIXED || type->class == DTP_COMPLEX || dtp_is_pair(type) ||
        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)
        return NULL;
    if (type->index == DTP_INDEX_MPI_WCHAR)
        return "short";
    if (type->index == DTP_INDEX_MPI_LONG || type->index == DTP_INDEX_MPI_UNSIGNED_LONG)
        return "int";
    return type->index == DTP_INDEX_MPI_LONG_DOUBLE && LDBL_MANT_DIG == X87_DIGITS ? "__float128"
                                                                                   : "element";
}

static void add_external(const char *call, const char *wire, struct steps *steps)
{
    const bool packs = *call == 'p', has_two = id_is(steps->id, "pieces", "two");
    const char *bytes = packs ? "recv" : "send";
    g_autofree char *packed =
        g_strdup_printf("$%s, %sCOUNT * sizeof(%s)", bytes, has_two ? "2 * " : "", wire);

    steps_put(
        steps, packs ? steps->holds : steps->gets, NULL,
        (struct load){ packs ? "send" : "recv", NULL, has_two ? "2" : NULL, "0", "0", false });
    g_string_append_printf(
        packs ? steps->gets : steps->holds,
        "for (size_t i = 0, size = sizeof(%s); i < %sCOUNT * size; i++) /* the high byte first */\n"
        "    %s_image[$%s_origin + i] = ((char *)&(%s){ value(0, 0, i / size) })[size - 1 - i %% "
        "size];\n",
        wire, has_two ? "2 * " : "", bytes, bytes, wire);
    add_call(steps, call, true, packed, packs ? "send" : "recv");
}

void steps_of_packing(const char *call, struct steps *steps)
{
    const bool packs = *call == 'p';
    const char *messages = id_is(steps->id, "pieces", "two") ? "2" : NULL;
    g_autofree char *opposite =
        packs ? g_strconcat("un", call, NULL) : g_strdup(call + strlen("un"));

    steps->axes = "pieces";
    steps->blocks = 2;
    steps->is_local = steps->has_own_result = true;
    steps_reach(steps, NULL, packs ? "send" : "recv", messages);
    if (strstr(call, "external") && wire_type(id_type(steps->id))) {
        add_external(call, wire_type(id_type(steps->id)), steps);
        return;
    }
    steps_put(steps, steps->holds, NULL,
              (struct load){ packs ? "send" : "result", NULL, messages, "0", "0", false });
    steps_put(steps, steps->gets, NULL,
              (struct load){ packs ? "result" : "recv", NULL, messages, "0", "0", false });
    if (packs) {
        add_call(steps, call, true, "$recv" ROOM, "send");
        g_string_append(steps->act, "$copy(recv_image, recv, SIZE);\n");
        add_call(steps, opposite, false, "recv_image + $recv_origin" ROOM, "result");
    } else {
        add_call(steps, opposite, false, "send_image + $send_origin" ROOM, "result");
        g_string_append(steps->act, "$copy(send, send_image, SIZE);\n");
        add_call(steps, call, true, "$send" ROOM, "recv");
    }
}
