#include "runner/repro/source.h"

#include "mtest/protocol.h"
#include "runner/base/text.h"
#include "runner/cell/calls.h"
#include "runner/repro/writing.h"

#include <limits.h>
#include <string.h>

enum { GUARD_BYTES = 256, SLICE_BYTES = 768 << 10 };

/* Those that every family writes. */
#define SHARED_AXES                                                                                \
    "np even odd type count op buffers position alloc comm layout large " MTEST_KEY_AXIS           \
    " " MTEST_SHAPE_AXIS

const struct vendor *repro_vendor_of(const char *gpu)
{
    return vendor_named(gpu + (g_str_has_prefix(gpu, "sim-") ? strlen("sim-") : 0));
}

const struct vendor *repro_vendor(const struct cell_id *id, const char *gpu)
{
    const bool on_host = id_is(id, "even", "host") && id_is(id, "odd", "host") &&
                         (!id_has(id, "result") || id_is(id, "result", "host"));

    return repro_vendor_of(on_host ? "" : gpu);
}

static bool is_among(const char *word, const char *words)
{
    g_auto(GStrv) split = g_strsplit(words, " ", -1);

    return g_strv_contains((const char *const *)split, word);
}

/* Values that no family writes, on axes that it does. */
static bool is_beyond_us(const struct repro *repro, const struct axis *axis)
{
    const struct cell_id *id = repro->request.id;
    const enum call_family family = call_of(id->test).family;
    g_autofree char *both = g_strjoin("=", axis->name, axis->value, NULL);

    if (g_str_equal(axis->name, "layout") && !g_str_equal(axis->value, "sparse"))
        return !id_is_empty(id) && repro->buffers->of_id.dealt->len == 0;
    if (g_str_equal(axis->name, "type"))
        return dtp_is_half(id_type(id));
    if (g_str_equal(axis->name, "comm") && !g_str_equal(axis->value, "reversed"))
        return family == CALL_FILE || (family == CALL_EXCHANGE && id_is(id, "comm", "inter") &&
                                       id_number(id, "np") % 2 == 1);
    return is_among(both,
                    "peer=null window=allocated op=user_commuting position=page_end layout=sparse");
}

static bool check_axes(const struct repro *repro, GError **error)
{
    const struct cell_id *id = repro->request.id;

    for (const struct axis *axis = id->axes; axis < id->axes + id->axis_count; axis++) {
        if (is_beyond_us(repro, axis) ||
            !(axis_is_of_job(axis->name) || is_among(axis->name, SHARED_AXES) ||
              is_among(axis->name, repro->steps.axes)))
            return set_error(error, "%s=%s cannot be written%s", axis->name, axis->value,
                             g_str_equal(axis->name, "layout") && !id_is_special(id)
                                 ? ", since it is not known which datatypes were drawn"
                                 : "");
    }
    return true;
}

static bool find_steps(struct steps *steps, GError **error)
{
    static void (*const families[])(const char *, struct steps *) = {
        [CALL_EXCHANGE] = steps_of_exchange, [CALL_COLLECTIVE] = steps_of_collective,
        [CALL_ACCESS] = steps_of_access,     [CALL_FILE] = steps_of_file,
        [CALL_PACKING] = steps_of_packing,
    };
    const struct call call = call_of(steps->id->test);

    if (call.family == NO_CALL)
        return set_error(error, REPRO_NO_CALL);
    families[call.family](call.name, steps);
    return true;
}

static bool append_sizes(const struct repro *repro, const char *body, GString *source,
                         GError **error)
{
    const struct cell_id *id = repro->request.id;
    const guint64 count = id_has(id, "count") ? id_number(id, "count") : 1;
    const struct dtp_type *type = id_type(id);
    const guint64 room = id_is(id, "position", "slice") ? SLICE_BYTES : GUARD_BYTES;
    ptrdiff_t low = 0, high = (ptrdiff_t)(count * type->extent * repro->steps.blocks);

    for (guint i = 0; i < repro->buffers->derived->len; i++) {
        const struct dtp_layout *layout = repro->buffers->derived->pdata[i];
        const struct dtp_layout all =
            dtp_layout_repeated(layout, layout->repeat * repro->steps.blocks);

        low = MIN(low, all.low);
        high = MAX(high, all.high);
    }

    const guint64 origin = (id_is(id, "position", "base") ? 0 : room) +
                           (id_is(id, "position", "element") ? type->alignment : 0) - low;
    const guint64 size = origin + high + room;
    g_string_append_printf(
        source,
        "\n/* A message has COUNT elements. An allocation has SIZE bytes, and MPI "
        "gets the address of byte ORIGIN%s. */\nenum { ",
        repro->steps.has_origins ? " at most" : "");
    if (code_uses(body, "RANKS"))
        g_string_append_printf(source, "RANKS = %s, ", id_value(id, "np"));
    g_string_append_printf(source,
                           "COUNT = %" G_GUINT64_FORMAT ", ORIGIN = %" G_GUINT64_FORMAT
                           ", SIZE = %" G_GUINT64_FORMAT " };\n",
                           count, origin, size);
    return size < INT_MAX / 8 || set_error(error, "its buffers are too large");
}

static void append_head(const struct repro *repro, GString *source)
{
    const struct vendor *vendor = repro->request.vendor;
    g_autofree char *comment = g_strdelimit(printable(repro->request.summary), "*\n\\", ' ');

    g_string_append_printf(
        source,
        "/* %s\n * Exits non-zero while the bug is there: mpicc repro.c %s%s&& "
        "mpiexec -n %s ./a.out */\n"
        "%s#include <mpi.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n",
        comment, vendor->usual_flags, *vendor->usual_flags ? " " : "",
        id_value(repro->request.id, "np"), vendor->header);
}

static GString *write_source(struct repro *repro, GError **error)
{
    static const char *const headers[][2] = { { "bool", "stdbool" },
                                              { "u?int\\d+_t", "stdint" },
                                              { "ptrdiff_t", "stddef" } };
    g_autofree char *body = repro_body(repro);
    g_autoptr(GString) source = g_string_new(NULL), code = g_string_new(NULL);

    if (!append_sizes(repro, body, code, error))
        return NULL;
    buffers_add_statement(repro->buffers, code, "static char ", "*@, @_image[SIZE]");
    g_string_insert(code, (gssize)code->len - 1, " /* an image has what its buffer should */");
    g_string_append_printf(code,
                           "static int rank, wrong%s%s;\n%s"
                           "#define MUST(error) if (error) puts(\"" REPRO_OWN_ERROR
                           "\"), exit(2)\n",
                           buffers_differ_by_rank(repro->buffers) ? ", world" : "",
                           code_uses(body, "turn") ? ", turn" : "", repro->request.vendor->globals);
    repro_append_helpers(code, repro, body);
    append_head(repro, source);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        if (code_uses(code->str, headers[i][0]))
            g_string_append_printf(source, "#include <%s.h>\n", headers[i][1]);
    }
    g_string_append_printf(source, "%s\nint main(void) { /* MPI's errors are fatal */\n%s}\n",
                           code->str, body);
    return g_steal_pointer(&source);
}

/* Whether the data must begin its allocation, though some of it lies below its buffer's address. */
static bool needs_origins(const struct cell_id *id)
{
    if (!id_is(id, "position", "base") || id_is_empty(id))
        return false;

    g_auto(Layouts) layouts = layouts_of(id);
    for (guint i = 0; i < layouts.distinct->len; i++) {
        const struct dtp_layout *layout = layouts.distinct->pdata[i];

        if (layout->low < 0 || layout->extent < 0)
            return true;
    }
    return false;
}

GString *repro_source(struct repro_request request, GError **error)
{
    g_autoptr(GString) before = g_string_new(NULL), holds = g_string_new(NULL),
                       gets = g_string_new(NULL), act = g_string_new(NULL),
                       after = g_string_new(NULL);
    g_autoptr(GPtrArray) offers = words_new();
    const bool is_persistent = g_str_has_suffix(request.id->test, "_init");
    struct repro repro = {
        request,
        .steps = { request.id, offers, before, holds, gets, act, after, .blocks = 1,
                   .turns = is_persistent ? 3 : 1, .is_persistent = is_persistent,
                   .has_origins = needs_origins(request.id), .axes = "" },
    };

    if (!find_steps(&repro.steps, error))
        return NULL;

    g_auto(Buffers) buffers = buffers_of(&repro.steps);
    repro.buffers = &buffers;
    return check_axes(&repro, error) ? write_source(&repro, error) : NULL;
}
