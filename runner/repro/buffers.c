#include "runner/repro/buffers.h"

#include "runner/base/text.h"

const char *const buffer_names[BUFFER_COUNT] = { "send", "recv", "result" };

static const struct dtp_layout *layout_on(const struct buffers *buffers, const struct steps *steps,
                                          enum buffer buffer, guint rank)
{
    const bool is_replaced = buffer == RECV_BUFFER && steps->replaces;
    const bool receives = buffer == RECV_BUFFER && !(is_replaced && rank % 2 == 0);
    const struct dtp_layout *layout =
        layouts_at(&buffers->of_id, rank,
                   receives && !is_replaced ? MTEST_RECEIVING_SIDE : MTEST_SENDING_SIDE);

    if (buffer == RESULT_BUFFER && steps->has_own_result)
        return buffers->of_file;
    return id_is(steps->id, "layout", receives ? "random_send" : "random_recv") ? NULL : layout;
}

struct buffers buffers_of(const struct steps *steps)
{
    g_autofree char *all = g_strconcat(steps->before->str, steps->act->str, NULL);
    struct buffers buffers = { .derived = g_ptr_array_new(),
                               .of_id = layouts_of(steps->id),
                               .of_file = file_layout_of(steps->id) };

    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        buffers.is_used[buffer] = code_uses(all, buffer_names[buffer]);
        buffers.layouts[buffer] = g_ptr_array_new();
        for (guint rank = 0; rank < id_number(steps->id, "np"); rank++) {
            const bool has_data = buffers.is_used[buffer] && !id_is_empty(steps->id);
            void *layout = has_data ? (void *)layout_on(&buffers, steps, buffer, rank) : NULL;

            g_ptr_array_add(buffers.layouts[buffer], layout);
            if (layout && !g_ptr_array_find(buffers.derived, layout, NULL))
                g_ptr_array_add(buffers.derived, layout);
        }
    }
    return buffers;
}

void buffers_clear(struct buffers *buffers)
{
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++)
        g_ptr_array_unref(buffers->layouts[buffer]);
    g_ptr_array_unref(buffers->derived);
    layouts_clear(&buffers->of_id);
    layout_free(buffers->of_file);
}

char *buffers_choose(const struct buffers *buffers, enum buffer buffer, const GPtrArray *derived,
                     const char *plain)
{
    const GPtrArray *layouts = buffers->layouts[buffer];
    g_autoptr(GPtrArray) values = words_new();
    g_autoptr(GString) choices = g_string_new(NULL);

    for (guint rank = 0, place; rank < layouts->len; rank++) {
        const bool is_derived = g_ptr_array_find(buffers->derived, layouts->pdata[rank], &place);

        words_add(values, "%s", is_derived ? (char *)derived->pdata[place] : plain);
    }

    const char *last = values->len > 0 ? values->pdata[values->len - 1] : plain;
    for (guint rank = 0; rank < values->len; rank++) {
        if (!g_str_equal(values->pdata[rank], last))
            g_string_append_printf(choices, "world == %u ? %s : ", rank,
                                   (char *)values->pdata[rank]);
    }
    return choices->len > 0 ? g_strdup_printf("(%s%s)", choices->str, last) : g_strdup(last);
}

bool buffers_differ_by_rank(const struct buffers *buffers)
{
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const GPtrArray *layouts = buffers->layouts[buffer];

        for (guint rank = 1; rank < layouts->len; rank++) {
            if (layouts->pdata[rank] != layouts->pdata[0])
                return true;
        }
    }
    return false;
}

void buffers_add_statement(const struct buffers *buffers, GString *text, const char *lead,
                           const char *format)
{
    g_autoptr(GPtrArray) items = words_new();

    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (buffers->is_used[buffer])
            g_ptr_array_add(items, g_strdelimit(with_replaced(format, "@", buffer_names[buffer]),
                                                "#", (char)('1' + buffer)));
    }

    g_autofree char *list = words_join(items, ", ");
    g_string_append_printf(text, "%s%s;\n", lead, list);
}
