#include "runner/repro/constructors.h"

#include "runner/base/text.h"

struct writer {
    GString *source;
    ptrdiff_t extent; /* of the base type */
    int types;
};

enum column { LENGTHS, DISPLACEMENTS, OFFSETS };

static void append_column(GString *call, const struct writer *writer, const struct dtp_node *node,
                          enum column column)
{
    g_string_append(call, column == OFFSETS ? "(MPI_Aint[]){" : "(int[]){");
    for (const struct dtp_part *part = node->parts; part < node->parts + node->part_count; part++)
        g_string_append_printf(call, "%s %td", part == node->parts ? "" : ",",
                               column == LENGTHS   ? (ptrdiff_t)part->times
                               : column == OFFSETS ? part->offset * writer->extent
                                                   : part->offset / part->node->extent);
    g_string_append(call, " }, ");
}

static void append_array(GString *call, const struct dtp_node *node)
{
    GString *lists[6];
    size_t processes = 1, rank = 0;

    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        lists[list] = g_string_new(NULL);
    for (size_t i = 0; i < node->dimension_count; i++) {
        const struct dtp_dimension *d =
            &node->dimensions[node->fortran_order ? i : node->dimension_count - 1 - i];

        g_string_append_printf(lists[0], " %zu,", d->size);
        g_string_append_printf(lists[1], " %zu,", d->taken);
        g_string_append_printf(lists[2], " %zu,", d->start);
        g_string_append_printf(lists[3], " MPI_DISTRIBUTE_%s,",
                               d->cycle > 0       ? "CYCLIC"
                               : d->processes > 1 ? "BLOCK"
                                                  : "NONE");
        g_string_append_printf(lists[4], d->cycle > 0 ? " %zu," : " MPI_DISTRIBUTE_DFLT_DARG,",
                               d->cycle);
        g_string_append_printf(lists[5], " %zu,", d->processes);
        processes *= d->processes;
        rank = rank * d->processes + d->start;
    }
    if (node->constructor == DTP_SUBARRAY)
        g_string_append_printf(call,
                               "create_subarray(%zu, (int[]){%s }, (int[]){%s }, (int[]){%s }, ",
                               node->dimension_count, lists[0]->str, lists[1]->str, lists[2]->str);
    else
        g_string_append_printf(
            call,
            "create_darray(%zu, %zu, %zu, (int[]){%s }, (int[]){%s }, (int[]){%s }, (int[]){%s }, ",
            processes, rank, node->dimension_count, lists[0]->str, lists[3]->str, lists[4]->str,
            lists[5]->str);
    g_string_append(call, node->fortran_order ? "MPI_ORDER_FORTRAN, " : "MPI_ORDER_C, ");
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        g_string_free(lists[list], TRUE);
}

static void append_blocks(GString *call, const struct writer *writer, const struct dtp_node *node)
{
    const enum dtp_constructor kind = node->constructor;

    g_string_append_printf(call, "%s%s(%zu, ", kind == DTP_INDEXED ? "" : "create_",
                           dtp_constructor_name(kind), node->part_count);
    if (kind == DTP_INDEXED_BLOCK || kind == DTP_HINDEXED_BLOCK)
        g_string_append_printf(call, "%zu, ", node->parts->times);
    else
        append_column(call, writer, node, LENGTHS);
    append_column(call, writer, node,
                  kind == DTP_INDEXED || kind == DTP_INDEXED_BLOCK ? DISPLACEMENTS : OFFSETS);
}

/* Returns the name of the variable that holds the node's type. */
static char *append_node(struct writer *writer, const struct dtp_node *node)
{
    const struct dtp_part *part = node->parts;
    g_autoptr(GString) call = g_string_new(NULL), children = g_string_new(NULL);

    if (node->constructor == DTP_BASE)
        return g_strdup("$base");
    for (size_t i = 0; i < (node->child ? 1 : node->part_count); i++) {
        g_autofree char *child = append_node(writer, node->child ? node->child : part[i].node);

        g_string_append_printf(children, "%s%s", i > 0 ? ", " : "", child);
    }
    if (node->constructor == DTP_CONTIGUOUS)
        g_string_printf(call, "contiguous(%zu, ", part->times);
    else if (node->constructor == DTP_VECTOR && node->child)
        g_string_printf(call, "vector(%zu, %zu, %td, ", part->times, part->node->parts->times,
                        part->stride / node->child->extent);
    else if (node->constructor == DTP_HVECTOR)
        g_string_printf(call, "create_hvector(%zu, %zu, %td, ", part->times,
                        part->node->parts->times, part->stride * writer->extent);
    else if (node->constructor == DTP_RESIZED || node->constructor == DTP_DUP)
        g_string_assign(call, node->constructor == DTP_DUP ? "dup(" : "create_resized(");
    else if (node->dimension_count > 0)
        append_array(call, node);
    else
        append_blocks(call, writer, node);
    g_string_append_printf(call, node->child ? "%s, " : "(MPI_Datatype[]){ %s }, ", children->str);
    if (node->constructor == DTP_RESIZED)
        g_string_append_printf(call, "%td, %td, ", node->lb * writer->extent,
                               node->extent * writer->extent);
    writer->types++;
    g_string_append_printf(writer->source, "MPI_Type_%s&type%d);\n", call->str, writer->types);
    return g_strdup_printf("type%d", writer->types);
}

static void append_base(GString *source, const struct dtp_type *type)
{
    g_autoptr(GString) counts = g_string_new(NULL), offsets = g_string_new(NULL),
                       types = g_string_new(NULL);

    for (const struct dtp_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        g_string_append_printf(counts, " %zu,", field->count);
        g_string_append_printf(offsets, " %zu,", field->offset);
        g_string_append_printf(types, " %s,", field->type->name);
    }
    g_string_append_printf(
        source,
        "MPI_Datatype base;\nMPI_Type_create_struct(%zu, (int[]){%s }, (MPI_Aint[]){%s }, "
        "(MPI_Datatype[]){%s }, &base);\nMPI_Type_commit(&base);\n",
        type->field_count, counts->str, offsets->str, types->str);
}

GPtrArray *repro_append_types(GString *source, const struct cell_id *id, const GPtrArray *layouts)
{
    g_autoptr(GString) calls = g_string_new(NULL);
    struct writer writer = { calls, (ptrdiff_t)id_type(id)->extent, 0 };
    GPtrArray *names = words_new();

    for (guint i = 0; i < layouts->len; i++) {
        const struct dtp_node *root = ((const struct dtp_layout *)layouts->pdata[i])->root;
        char *name = append_node(&writer, root);

        g_ptr_array_add(names, name);
        if (root->constructor != DTP_BASE)
            g_string_append_printf(calls, "MPI_Type_commit(&%s);\n", name);
    }
    if (id_type(id)->field_count > 0)
        append_base(source, id_type(id));
    for (int type = 1; type <= writer.types; type++)
        g_string_append_printf(source, type == 1 ? "MPI_Datatype type%d" : ", type%d", type);
    if (writer.types > 0)
        g_string_append_printf(source, ";\n%s", calls->str);
    return names;
}
