/* A reproducer's main: the family's steps, and around them what all families share. */
#include "gpu/gpu.h"
#include "runner/base/text.h"
#include "runner/repro/constructors.h"
#include "runner/repro/writing.h"

#include <string.h>

static void append_lines(GString *source, const char *indent, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line && line[1]; line++)
        g_string_append_printf(source, "%s%s\n", **line ? indent : "", *line);
}

static char *allocation_of(const struct repro *repro, const char *buffer, const char *memory)
{
    enum gpu_kind kind = GPU_HOST;
    const char *call =
        gpu_kind_parse(memory, &kind) ? repro->request.vendor->allocations[kind] : NULL;

    return with_replaced(call ? call : "!(@ = malloc(SIZE))", "@", buffer);
}

static void add_allocation(const struct repro *repro, enum buffer buffer, GString *text)
{
    const struct cell_id *id = repro->request.id;
    const char *even = id_value(id, "even"), *odd = id_value(id, "odd");
    const char *kinds[] = { even, odd };

    if (repro->steps.is_local || id_is(id, "buffers", "split"))
        kinds[0] = kinds[1] = buffer == RECV_BUFFER ? odd : even;
    if (buffer == RECV_BUFFER && id_is(id, "buffers", "crossed")) {
        kinds[0] = odd;
        kinds[1] = even;
    }
    if (buffer == RESULT_BUFFER && (id_has(id, "result") || repro->steps.has_own_result))
        kinds[0] = kinds[1] = id_has(id, "result") ? id_value(id, "result") : "host";

    g_autofree char *first = allocation_of(repro, buffer_names[buffer], kinds[0]);
    g_autofree char *second = allocation_of(repro, buffer_names[buffer], kinds[1]);
    if (g_str_equal(first, second))
        g_string_append_printf(text, "MUST(%s);\n", first);
    else
        g_string_append_printf(text, "MUST(rank %% 2 == 0 ? %s : %s);\n", first, second);
}

static void add_communicator(const struct cell_id *id, GString *text)
{
    const bool is_inter = id_is(id, "comm", "inter");

    if (id_is(id, "comm", "reversed"))
        g_string_append(text, "MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);\n");
    else if (id_has(id, "comm"))
        g_string_append(text, "const int upper = rank >= (RANKS + 1) / 2;\n"
                              "MPI_Comm_split(MPI_COMM_WORLD, upper, rank, &comm);\n");
    if (is_inter)
        g_string_append(text,
                        "MPI_Intercomm_create(comm, 0, MPI_COMM_WORLD, upper ? 0 : (RANKS + 1) "
                        "/ 2, 0, &comm);\n");
    if (id_has(id, "comm"))
        g_string_append_printf(
            text, "int peers;\nMPI_Comm_rank(comm, &rank), MPI_Comm_%ssize(comm, &peers);\n",
            is_inter ? "remote_" : "");
}

/* Each time with other data. */
static void repeat(GString *text, const char *counter, unsigned times)
{
    g_autofree char *once = g_strdup(text->str);

    if (times < 2)
        return;
    g_string_printf(text, "for (int %s = 0; %s < %u; %s++, turn++) {\n", counter, counter, times,
                    counter);
    append_lines(text, "    ", once);
    g_string_append(text, "}\n");
}

static void add_preparations(const struct repro *repro, GString *text)
{
    const struct steps *steps = &repro->steps;
    g_autofree char *reach = g_strdup_printf("reach(@_image, %u * COUNT)", steps->blocks);

    if (steps->has_origins && !code_uses(steps->before->str, "reach"))
        buffers_add_statement(repro->buffers, text, "", reach);
    g_string_append(text, steps->before->str);
}

static void add_turns(const struct repro *repro, GString *text)
{
    const struct steps *steps = &repro->steps;
    g_autoptr(GString) turn = g_string_new(steps->holds->str);

    buffers_add_statement(repro->buffers, turn, "", "$copy(@, @_image, SIZE)");
    g_string_append_printf(turn, "%s\n%s\n", steps->gets->str, steps->act->str);
    buffers_add_statement(repro->buffers, turn, "", "check(\"@\", @, @_image)");
    repeat(turn, "turns", steps->turns);
    g_string_append_printf(text, "%s%s", turn->str, steps->after->str);
}

/* The last first, since a declaration may use an earlier one. */
static void prepend_offers(const GPtrArray *offers, GString *text)
{
    for (guint i = offers->len; i > 0; i -= 2) {
        if (code_uses(text->str, offers->pdata[i - 2]))
            g_string_prepend(text, offers->pdata[i - 1]);
    }
}

static bool have_one_device(const GPtrArray *devices)
{
    for (guint i = 1; devices && i < devices->len; i++) {
        if (!g_str_equal(devices->pdata[0], devices->pdata[i]))
            return false;
    }
    return true;
}

static void add_start(const struct repro *repro, GString *text)
{
    const char *gpu = repro->request.vendor->start;
    const bool knows_device = have_one_device(repro->request.devices);

    g_string_append_printf(text,
                           "%sMPI_Init(NULL, NULL);\nMPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
                           "printf(\"rank %%d " REPRO_STARTED "\\n\", rank), fflush(stdout);\n%s",
                           knows_device ? gpu : "", knows_device ? "" : gpu);
    if (buffers_differ_by_rank(repro->buffers))
        g_string_append(text, "world = rank; /* which decides on its datatypes */\n");
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        if (repro->buffers->is_used[buffer])
            add_allocation(repro, buffer, text);
    }
    buffers_add_statement(repro->buffers, text, "", "memset(@_image, #, SIZE)");
}

static void define(GHashTable *words, const char *word, const char *suffix, char *meaning)
{
    g_hash_table_insert(words, g_strconcat("$", word, suffix, NULL), meaning);
}

static void define_buffers(const struct repro *repro, const GPtrArray *types, GHashTable *words)
{
    const struct buffers *buffers = repro->buffers;
    g_autoptr(GPtrArray) counts = words_new(), extents = words_new();
    g_autofree char *extent = g_strdup_printf("%zu", id_type(repro->request.id)->extent);

    for (guint i = 0; i < buffers->derived->len; i++) {
        const struct dtp_layout *layout = buffers->derived->pdata[i];

        words_add(counts, "%zu", layout->repeat);
        words_add(extents, "%td", layout->extent);
    }
    for (int buffer = 0; buffer < BUFFER_COUNT; buffer++) {
        const char *name = buffer_names[buffer];
        char *origin =
            repro->steps.has_origins ? g_strconcat(name, "_origin", NULL) : g_strdup("ORIGIN");

        define(words, name, "", g_strconcat(name, " + ", origin, NULL));
        define(words, name, "_origin", origin);
        define(words, name, "_count", buffers_choose(buffers, buffer, counts, "COUNT"));
        define(words, name, "_type", buffers_choose(buffers, buffer, types, "$base"));
        define(words, name, "_extent", buffers_choose(buffers, buffer, extents, extent));
    }
}

static void define_others(const struct repro *repro, bool has_comm, GHashTable *words)
{
    const struct cell_id *id = repro->request.id;
    const GPtrArray *devices = repro->request.devices;
    g_autofree char *op =
        g_ascii_strup(id_is(id, "op", "sum_wrapping") ? "sum" : id_value(id, "op"), -1);
    g_autofree char *numbers = devices ? words_join(devices, ", ") : g_strdup("0");

    define(words, "base", "", g_strdup(id_type(id)->field_count > 0 ? "base" : id_type(id)->name));
    define(words, "op", "",
           id_is(id, "op", "user") ? g_strdup("op") : g_strconcat("MPI_", op, NULL));
    define(words, "comm", "", g_strdup(has_comm ? "comm" : "MPI_COMM_WORLD"));
    define(words, "peers", "", g_strdup(id_has(id, "comm") ? "peers" : "RANKS"));
    define(words, "copy", "", g_strdup(repro->request.vendor->name ? "copy" : "memcpy"));
    define(words, "device", "",
           have_one_device(devices) ? g_strndup(numbers, strcspn(numbers, ","))
                                    : g_strdup_printf("((int[]){ %s })[rank]", numbers));
}

static gboolean fill_word(const GMatchInfo *match, GString *result, void *words)
{
    g_autofree char *word = g_match_info_fetch(match, 0);

    g_string_append(result, g_hash_table_lookup(words, word));
    return FALSE;
}

/* Twice, since a buffer's type may be $base. */
static char *fill_words(const char *text, GHashTable *words)
{
    g_autoptr(GRegex) word = g_regex_new("\\$\\w+", G_REGEX_RAW, 0, NULL);
    g_autofree char *once = g_regex_replace_eval(word, text, -1, 0, 0, fill_word, words, NULL);

    return g_regex_replace_eval(word, once, -1, 0, 0, fill_word, words, NULL);
}

char *repro_body(struct repro *repro)
{
    const struct cell_id *id = repro->request.id;
    g_autoptr(GHashTable) words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) text = g_string_new(NULL), rest = g_string_new(NULL);
    GString *body = g_string_new(NULL);

    add_preparations(repro, rest);
    steps_offer(&repro->steps, "request", "MPI_Request request;\n");
    steps_offer(&repro->steps, "status", "MPI_Status status;\n");
    add_turns(repro, rest);
    prepend_offers(repro->steps.offers, rest);
    repeat(rest, "times", repro->request.times);

    const bool has_comm = id_has(id, "comm") || strstr(rest->str, "&comm");
    add_start(repro, text);

    g_autoptr(GPtrArray) types = repro_append_types(text, id, repro->buffers->derived);
    if (id_is(id, "op", "user"))
        g_string_append(text, "MPI_Op op;\nMPI_Op_create(apply_mix, 0, &op);\n");
    if (has_comm)
        g_string_append(text, "MPI_Comm comm;\n");
    add_communicator(id, text);
    g_string_append_printf(text, "%sMPI_Finalize();\nreturn wrong != 0;\n", rest->str);
    define_buffers(repro, types, words);
    define_others(repro, has_comm, words);

    g_autofree char *filled = fill_words(text->str, words);
    append_lines(body, "    ", filled);
    return g_string_free(body, FALSE);
}
