/* The functions before a reproducer's main. It gets only those that it calls. */
#include "runner/base/text.h"
#include "runner/repro/elements.h"
#include "runner/repro/places.h"
#include "runner/repro/writing.h"

#define PLAIN_PLACE "i * (long)sizeof(element)"

/* Of element i in `image`. */
static char *place_of(const struct buffers *buffers, const GPtrArray *places)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    g_autofree char *last = NULL;

    for (int buffer = BUFFER_COUNT - 1; buffer >= 0; buffer--) {
        g_autofree char *place = buffers_choose(buffers, buffer, places, PLAIN_PLACE);

        if (buffers->is_used[buffer] && !last)
            last = g_steal_pointer(&place);
        else if (buffers->is_used[buffer] && !g_str_equal(place, last))
            g_string_append_printf(choices, "image == %s_image ? %s : ", buffer_names[buffer],
                                   place);
    }
    return choices->len > 0 ? g_strdup_printf("(%s%s)", choices->str, last)
                            : g_steal_pointer(&last);
}

/* The byte of `image` whose address the MPI gets. */
static const char *origin_in(const struct repro *repro)
{
    return repro->steps.has_origins ? "*origin(image)" : "ORIGIN";
}

static void append_origins(GString *source, const struct repro *repro, const char *place)
{
    buffers_add_statement(repro->buffers, source, "static int ", "@_origin");
    g_string_append(source, "static int *origin(const char *image) { return ");
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (repro->buffers->is_used[buffer])
            g_string_append_printf(source,
                                   "image == %s_image ? &%s_origin : ", buffer_names[buffer],
                                   buffer_names[buffer]);
    }
    g_string_append_printf(
        source,
        "NULL; }\n"
        "static void reach(const char *image, int count) { /* the lowest element begins the "
        "allocation */\n"
        "    for (long i = 0, at; i < count; i++)\n"
        "        at = %s, *origin(image) = -at > *origin(image) ? -at : *origin(image);\n}\n",
        place);
}

static void append_put(GString *source, const struct repro *repro, const char *place)
{
    g_autofree char *to = g_strconcat("image + ", origin_in(repro), " + ", place, NULL);
    g_autofree char *copy = repro_element_copy(repro->request.id, to, "(char *)&one");

    g_string_append_printf(source,
                           "static void put(char *image, int first, int count, element what(int, "
                           "int, int), int from, int to) {\n"
                           "    element one;\n"
                           "    for (int i = first; i < first + count; i++)\n"
                           "        one = what(from, to, i - first), %s;\n}\n",
                           copy);
}

static const char *found_in(const struct repro *repro)
{
    return repro->request.vendor->name ? "const char *buffer" : "const char *found";
}

static const char *fetching(const struct repro *repro)
{
    return repro->request.vendor->name
               ? "    static char found[SIZE];\n    copy(found, buffer, SIZE);\n"
               : "";
}

static void append_check(GString *source, const struct repro *repro)
{
    g_string_append_printf(
        source,
        "static void check(const char *name, %s, const char *image) {\n%s"
        "    for (int i = 0; i < SIZE && !wrong; i++)\n"
        "        if (found[i] != image[i]%s)\n"
        "            wrong = printf(\"rank %%d: the %%s" REPRO_WRONG_DATA
        "%%d: expected %%d, found %%d\\n\", rank, name, i - %s, image[i], found[i]);\n}\n",
        found_in(repro), fetching(repro), repro_byte_counts(repro->request.id), origin_in(repro));
}

static void append_excuse(GString *source, const struct repro *repro, const char *place)
{
    g_string_append_printf(
        source,
        "static void excuse(%s, char *image, int first, int end) { /* these are undefined */\n%s"
        "    for (int i = first; i < end; i++)\n"
        "        memcpy(image + %s + %s, found + %s + %s, sizeof(element));\n}\n",
        found_in(repro), fetching(repro), origin_in(repro), place, origin_in(repro), place);
}

/* A reduction has one layout. An MPI may hand an op device memory, so with a GPU it works on
 * copies. */
static void append_op(GString *source, const struct repro *repro, const char *place)
{
    const struct cell_id *id = repro->request.id;
    const struct dtp_layout *layout = repro->buffers->layouts[RECV_BUFFER]->pdata[0];
    const bool copies = repro->request.vendor->name;
    g_autofree char *left = g_strconcat(copies ? "left - low + " : "(char *)in + ", place, NULL);
    g_autofree char *right =
        g_strconcat(copies ? "right - low + " : "(char *)inout + ", place, NULL);
    g_autofree char *get_left = repro_element_copy(id, "(char *)&a", left);
    g_autofree char *get_right = repro_element_copy(id, "(char *)&b", right);
    g_autofree char *put = repro_element_copy(id, right, "(char *)&a");

    g_string_append_printf(
        source,
        "static void apply_mix(void *in, void *inout, int *count, MPI_Datatype *type) {\n"
        "    const int elements = type ? *count * %zu : 0;\n"
        "    element a = { 0 }, b = { 0 };\n",
        layout ? layout->root->elements : 1);
    if (copies)
        g_string_append_printf(
            source,
            "    static char left[SIZE], right[SIZE]; /* the operands may be on the device */\n"
            "    long low = 0, high = 0;\n"
            "    for (long i = 0, at; i < elements; i++)\n"
            "        at = %s, low = i && low < at ? low : at, high = i && high > at + %zu ? high : "
            "at + %zu;\n"
            "    copy(left, (char *)in + low, high - low), copy(right, (char *)inout + low, high - "
            "low);\n",
            place, id_type(id)->true_extent, id_type(id)->true_extent);
    g_string_append_printf(
        source, "    for (int i = 0; i < elements; i++)\n        %s, %s, a = mix(a, b), %s;\n%s}\n",
        get_left, get_right, put,
        copies ? "    copy((char *)inout + low, right, high - low);\n" : "");
}

void repro_append_helpers(GString *source, const struct repro *repro, const char *body)
{
    const struct cell_id *id = repro->request.id;
    const struct vendor *vendor = repro->request.vendor;

    repro_append_value(source, id, code_uses(body, "turn"));
    if (code_uses(body, "apply_mix"))
        repro_append_mix(source);
    if (code_uses(body, "reduced"))
        repro_append_reduced(source, id);
    if (code_uses(body, "messages"))
        g_string_append(source,
                        "static int messages(int from, int to) { return (int[]){ 1, 2, 0, 1 "
                        "}[(from + to) & 3]; }\n");

    g_autoptr(GPtrArray) places = repro_append_places(source, repro->buffers->derived);
    g_autofree char *place = place_of(repro->buffers, places);
    if (vendor->name)
        g_string_append_printf(
            source, "static void copy(void *to, const void *from, size_t size) { MUST(%s); }\n",
            vendor->copy);
    if (code_uses(body, "apply_mix"))
        append_op(source, repro, place);
    if (repro->steps.has_origins)
        append_origins(source, repro, place);
    append_put(source, repro, place);
    append_check(source, repro);
    if (code_uses(body, "excuse"))
        append_excuse(source, repro, place);
}
