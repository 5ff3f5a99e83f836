/* The C library writes and reads the file, so that a wrong write and a wrong read cannot cancel. */
#include "runner/repro/source.h"
#include "runner/repro/steps.h"

#include <string.h>

#define PATH "\"" REPRO_DATA_FILE "\""

enum { ROWS = 2 }; /* of an interleaved file, each with a message of every rank */

static void add_view(struct steps *steps)
{
    const struct dtp_type *type = id_type(steps->id);

    if (id_is(steps->id, "view", "interleaved"))
        g_string_append(steps->act, "MPI_Datatype row, filetype;\nMPI_Aint lb, extent;\n"
                                    "MPI_Type_contiguous($result_count, $result_type, &row), "
                                    "MPI_Type_get_extent(row, &lb, &extent);\n"
                                    "MPI_Type_create_resized(row, lb, RANKS * extent, &filetype), "
                                    "MPI_Type_commit(&filetype);\n"
                                    "MPI_File_set_view(file, rank * extent, $base, filetype, "
                                    "\"native\", MPI_INFO_NULL);\n");
    else if (!id_is(steps->id, "view", "bytes") || type->size != type->extent)
        g_string_append(
            steps->act,
            "MPI_File_set_view(file, 0, $base, $result_type, \"native\", MPI_INFO_NULL);\n");
}

static const char *offset_of(const struct cell_id *id)
{
    if (id_is(id, "view", "interleaved"))
        return "0";
    return id_is(id, "view", "bytes") && id_type(id)->size == id_type(id)->extent
               ? "rank * COUNT * sizeof(element)"
               : "rank * COUNT";
}

static void add_call(const char *call, const char *buffer, struct steps *steps)
{
    const struct cell_id *id = steps->id;
    const bool has_offset = strstr(call, "_at"), is_split = g_str_has_suffix(call, "_begin");
    const bool is_shared = strstr(call, "_shared"),
               is_nonblocking = g_str_has_prefix(call, "file_i");
    g_autofree char *function = repro_function(id, call);
    g_autoptr(GString) text = g_string_new(NULL);

    if (!has_offset && !is_shared && !strstr(call, "_ordered"))
        g_string_append_printf(steps->act, "MPI_File_seek(file, %s, MPI_SEEK_SET);\n",
                               offset_of(id));
    g_string_printf(text, "%s(file, %s%s$%s, %s$%s_count, $%s_type", function,
                    has_offset ? offset_of(id) : "", has_offset ? ", " : "", buffer,
                    id_is(id, "view", "interleaved") ? "2 * " : "", buffer, buffer);
    if (is_split)
        g_string_append_printf(text, ");\nMPI_F%.*send(file, $%s, &status)",
                               (int)(strlen(call + 1) - strlen("begin")), call + 1, buffer);
    else
        g_string_append(text,
                        is_nonblocking ? ", &request), MPI_Wait(&request, &status)" : ", &status)");
    if (is_shared && !id_is(id, "order", "racing"))
        g_string_append_printf(steps->act,
                               "for (int next = 0; next < RANKS; next++, MPI_Barrier($comm))\n"
                               "    if (next == rank)\n        %s;\n",
                               text->str);
    else
        g_string_append_printf(steps->act, "%s;\n", text->str);
}

void steps_of_file(const char *call, struct steps *steps)
{
    const struct cell_id *id = steps->id;
    const bool writes = strstr(call, "write"), has_rows = id_is(id, "view", "interleaved");
    const bool races = id_is(id, "order", "racing");
    const char *buffer = writes ? "send" : "recv", *own = races ? "0" : "rank";
    GString *of_file = writes ? steps->gets : steps->holds;

    steps->axes = "view order filetype";
    steps->has_own_result = true;
    steps->blocks = id_number(id, "np") * (has_rows ? ROWS : 1);
    steps_reach(steps, NULL, buffer, has_rows ? "2" : NULL);
    steps_put(
        steps, writes ? steps->holds : steps->gets,
        has_rows ? "for (int row = 0; row < 2; row++)" : NULL,
        (struct load){ buffer, has_rows ? "row" : NULL, NULL, own, has_rows ? "row" : "0", false });
    steps_put(steps, of_file,
              has_rows ? "for (int i = 0; i < 2 * RANKS; i++)" : "for (int i = 0; i < RANKS; i++)",
              (struct load){ "result", "i", NULL, races ? "0" : "i % RANKS", "i / RANKS", false });

    g_string_append(steps->act,
                    "FILE *stream = rank == 0 ? fopen(" PATH
                    ", \"w\") : NULL; /* `result` stands for the file */\n"
                    "MUST(rank == 0 && (!stream || !fwrite($result, SIZE - ORIGIN, 1, stream) || "
                    "fclose(stream)));\n"
                    "MPI_File file;\nMPI_Barrier($comm);\n"
                    "MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);\n"
                    "MPI_File_open($comm, " PATH ", MPI_MODE_RDWR, MPI_INFO_NULL, &file);\n");
    add_view(steps);
    add_call(call, buffer, steps);
    if (writes)
        steps_reuse_input(steps, "");
    g_string_append(steps->act, "MPI_File_close(&file);\n");
    if (writes)
        g_string_append(steps->act, "MPI_Barrier($comm);\nMUST(!(stream = fopen(" PATH
                                    ", \"r\")) || !fread($result, SIZE - ORIGIN, 1, stream) || "
                                    "fclose(stream));\nMPI_Barrier($comm);\n");
}
