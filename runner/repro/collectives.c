#include "runner/base/text.h"
#include "runner/repro/steps.h"

#include <string.h>

enum { MOST_NEIGHBORS = 4 };

/* How a call takes one of its buffers. */
enum form { ONE, EACH, COUNTS, DISPLACED, TYPED };
enum kind { MOVES, REDUCES, BROADCASTS };

/* `who` is the condition under which a rank has this side, or null. */
struct side {
    enum form form;
    const char *who, *from, *to;
};

/* clang-format off */
#define MINE { ONE, NULL, "rank", "0" }
#define ROOTS(form) { form, "is_root", "ROOT", "peer" }, { ONE, "receives", "ROOT", "rank" }
#define EXCHANGE(form) { form, NULL, "rank", "peer" }, { form, NULL, "peer", "rank" }
#define ALL(who, to) { ONE, who, "$peers - 1", to }
#define NEIGHBORS(form) { form, NULL, "rank", "$sent_on" }, { form, NULL, "sources[peer]", "$came_on" }

static const struct collective {
    const char *name;
    enum kind kind;
    struct side send, recv;
} collectives[] = {
    { "bcast", BROADCASTS, { ONE, "is_root", "ROOT", "0" }, { ONE, "receives", "ROOT", "0" } },
    { "gather", MOVES, MINE, { EACH, "is_root", "peer", "0" } },
    { "gatherv", MOVES, MINE, { DISPLACED, "is_root", "peer", "0" } },
    { "scatter", MOVES, ROOTS(EACH) },
    { "scatterv", MOVES, ROOTS(DISPLACED) },
    { "allgather", MOVES, MINE, { EACH, NULL, "peer", "0" } },
    { "allgatherv", MOVES, MINE, { DISPLACED, NULL, "peer", "0" } },
    { "alltoall", MOVES, EXCHANGE(EACH) },
    { "alltoallv", MOVES, EXCHANGE(DISPLACED) },
    { "alltoallw", MOVES, EXCHANGE(TYPED) },
    { "reduce", REDUCES, MINE, ALL("is_root", "0") },
    { "allreduce", REDUCES, MINE, ALL(NULL, "0") },
    { "scan", REDUCES, MINE, { ONE, NULL, "rank", "0" } },
    { "exscan", REDUCES, MINE, { ONE, "rank > 0", "rank - 1", "0" } },
    { "reduce_scatter", REDUCES, { COUNTS, NULL, "rank", "peer" }, ALL(NULL, "rank") },
    { "reduce_scatter_block", REDUCES, { EACH, NULL, "rank", "peer" }, ALL(NULL, "rank") },
    { "neighbor_allgather", MOVES, MINE, { EACH, NULL, "sources[peer]", "0" } },
    { "neighbor_allgatherv", MOVES, MINE, { DISPLACED, NULL, "sources[peer]", "0" } },
    { "neighbor_alltoall", MOVES, NEIGHBORS(EACH) },
    { "neighbor_alltoallv", MOVES, NEIGHBORS(DISPLACED) },
    { "neighbor_alltoallw", MOVES, NEIGHBORS(TYPED) },
};
/* clang-format on */

struct writing {
    struct steps *steps;
    const struct collective *call;
    bool is_rooted, has_neighbors, is_in_place, is_uneven, is_spread;
    /* Both groups must give as much, so a rank gets a message for each rank of the other. */
    bool scatters_between_groups;
};

/* One side in the buffer that holds it. */
struct view {
    const char *buffer;
    struct side side;
    const char *peers;
    char *messages, *block; /* of a peer; null for 1 and for 0 */
};

static void view_clear(struct view *view)
{
    g_free(view->messages);
    g_free(view->block);
}
typedef struct view View;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(View, view_clear)

static struct view view_of(const struct writing *w, const char *buffer, struct side side)
{
    const bool is_graph = id_is(w->steps->id, "topology", "graph");
    const bool is_multigraph = id_is(w->steps->id, "topology", "multigraph");
    struct view view = { buffer, side, "$peers", NULL, NULL };

    /* A message is known by the edge that it takes. In a grid, one sent down comes from above. */
    if (g_str_equal(side.to, "$sent_on"))
        view.side.to = is_graph ? "targets[peer]" : "peer";
    if (g_str_equal(side.to, "$came_on"))
        view.side.to = is_graph ? "rank" : is_multigraph ? "peer" : "peer ^ 1";
    if (w->has_neighbors)
        view.peers = g_str_equal(buffer, "send") ? "out" : "in";
    if (w->is_uneven)
        view.messages = g_strdup_printf("messages(%s, %s)",
                                        w->call->kind == REDUCES ? "0" : side.from, view.side.to);
    if (w->scatters_between_groups)
        view.messages = g_strdup(side.form == ONE ? "peers" : "(RANKS - peers)");
    if (side.form != ONE && w->scatters_between_groups)
        view.block = g_strconcat("peer * ", view.messages, NULL);
    else if (side.form != ONE)
        view.block = w->is_uneven || w->is_spread ? g_strconcat(buffer, "_blocks[peer]", NULL)
                                                  : g_strdup("peer");
    return view;
}

static void add_topology(struct steps *steps)
{
    const struct cell_id *id = steps->id;
    const int dimensions = id_has(id, "topology") ? 2 : 1;
    const bool is_torus = id_is(id, "topology", "torus");
    const guint64 ranks = id_number(id, "np");

    if (id_is(id, "topology", "graph"))
        g_string_append(steps->before, "int sources[4], targets[4], in = 0, out = 0;\n"
                                       "for (int step = 1; step > -3; step--) {\n"
                                       "    if (rank + step >= 0 && rank + step < RANKS)\n"
                                       "        targets[out++] = rank + step;\n"
                                       "    if (rank - step >= 0 && rank - step < RANKS)\n"
                                       "        sources[in++] = rank - step;\n}\n");
    else if (id_is(id, "topology", "multigraph"))
        g_string_append(
            steps->before,
            "int next = (rank + 1) % RANKS, last = (rank + RANKS - 1) % RANKS, in = 3, out = 3;\n"
            "int sources[] = { last, next, last }, targets[] = { next, last, next };\n");
    if (strstr(id_value(id, "topology"), "graph")) {
        g_string_append(steps->before,
                        "int weights[] = { 1, 1, 1, 1 };\n"
                        "MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, in, sources, weights, out, "
                        "targets, weights, MPI_INFO_NULL, 0, &comm);\n");
        return;
    }
    steps_offer(steps, "out", "const int out = %d;\n", 2 * dimensions);
    g_string_append_printf(steps->before,
                           "int sources[4], in = %d, sizes[2] = { %d }, periodic[] = { %d, %d };\n"
                           "MPI_Dims_create(RANKS, %d, sizes);\n"
                           "MPI_Cart_create(MPI_COMM_WORLD, %d, sizes, periodic, 0, &comm);\n"
                           "for (int i = 0; i < in; i += 2)\n"
                           "    MPI_Cart_shift(comm, i / 2, 1, &sources[i], &sources[i + 1]);\n",
                           2 * dimensions, is_torus ? 2 - (int)(ranks % 2) : 0,
                           is_torus || (dimensions == 1 && ranks > 2), is_torus, dimensions,
                           dimensions);
}

static void offer_root(const struct writing *w)
{
    struct steps *steps = w->steps;
    const bool is_inter = id_is(steps->id, "comm", "inter");
    const char *last = is_inter ? "(RANKS + 1) / 2 - 1" : "$peers - 1";

    steps_offer(steps, "ROOT", "const int ROOT = %s, is_root = %srank == ROOT;\n",
                id_is(steps->id, "root", "last") ? last : "0", is_inter ? "!upper && " : "");
}

static void add_arrays(const struct writing *w, const struct view *view)
{
    const bool is_wide = id_is(w->steps->id, "large", "yes");
    const enum form form = view->side.form;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *times =
        g_strconcat(view->messages ? view->messages : "", view->messages ? " * " : "", NULL);

    if (form < COUNTS)
        return;
    if (w->is_uneven || w->is_spread)
        g_string_append_printf(
            text,
            w->is_spread
                ? "int @_blocks[PEERS];\nfor (int peer = %s - 1, at = 0; peer >= 0; peer--)\n"
                  "    @_blocks[peer] = at, at += %s + 1;\n"
                : "int @_blocks[PEERS];\nfor (int peer = 0, at = 0; peer < %s; peer++)\n"
                  "    @_blocks[peer] = at, at += %s;\n",
            view->peers, view->messages ? view->messages : "1");
    g_string_append_printf(text, "%s @_counts[PEERS] = { 0 };\n", is_wide ? "MPI_Count" : "int");
    if (form >= DISPLACED)
        g_string_append_printf(text, "%s @_displs[PEERS] = { 0 };\n",
                               is_wide || (form == TYPED && w->has_neighbors) ? "MPI_Aint" : "int");
    if (form == TYPED)
        g_string_append(text, "MPI_Datatype @_types[PEERS] = { 0 };\n");
    /* A reduction has one datatype, and in place no send buffer. */
    g_string_append_printf(
        text, "for (int peer = 0; peer < %s; peer++)\n    @_counts[peer] = %s$%s_count",
        view->peers, times, form == COUNTS ? "recv" : "@");
    if (form >= DISPLACED)
        g_string_append_printf(text, ", @_displs[peer] = %s * $@_count", view->block);
    g_string_append(text, form == TYPED ? " * $@_extent, @_types[peer] = $@_type;\n" : ";\n");

    g_autofree char *named = with_replaced(text->str, "@", view->buffer);
    g_string_append(w->steps->before, named);
}

static void add_load(const struct writing *w, GString *text, const struct view *view,
                     const char *who)
{
    g_autoptr(GString) head = g_string_new(NULL);

    if (who)
        g_string_append_printf(head, "if (%s)\n", who);
    if (view->side.form != ONE)
        g_string_append_printf(head, "for (int peer = 0; peer < %s; peer++)\n", view->peers);
    if (g_str_equal(view->side.from, "sources[peer]"))
        g_string_append(head, "if (sources[peer] != MPI_PROC_NULL)\n");
    steps_put(w->steps, text, head->str,
              (struct load){ view->buffer, view->block, view->messages, view->side.from,
                             view->side.to, text == w->steps->gets && w->call->kind == REDUCES });
}

static void add_reach(const struct writing *w, const struct view *view)
{
    g_autofree char *head = g_strdup_printf("for (int peer = 0; peer < %s; peer++)\n", view->peers);
    g_autofree char *end = g_strdup_printf("(%s + %s)", view->block ? view->block : "0",
                                           view->messages ? view->messages : "1");

    steps_reach(w->steps, view->block ? head : NULL, view->buffer,
                view->block ? end : view->messages);
}

/* In place, a reduction takes its whole input from where its output will be. */
static void add_reaches(const struct writing *w, const struct view *send, const struct view *recv)
{
    struct view input = *send;

    input.buffer = "recv";
    if (!w->is_in_place || w->is_rooted)
        add_reach(w, send);
    else if (w->call->kind == REDUCES)
        add_reach(w, &input);
    add_reach(w, recv);
}

/* In place, a rank's input is where its output will be. */
static void add_input(const struct writing *w, const struct view *send, const struct view *recv)
{
    const bool has_blocks = w->is_uneven || w->is_spread;
    g_autofree char *own = g_strdup(has_blocks ? "recv_blocks[rank]" : "rank");
    struct view input = *send;

    if (!w->is_in_place || send->side.who) {
        add_load(w, w->steps->holds, send, send->side.who);
        return;
    }
    input.buffer = "recv";
    if (recv->side.form != ONE)
        input.block = send->side.form == ONE ? own : recv->block;
    add_load(w, w->steps->holds, &input, w->is_rooted ? "is_root" : NULL);
    if (w->is_rooted)
        add_load(w, w->steps->holds, send, "!is_root");
}

static void add_address(const struct writing *w, const struct view *view, GString *arguments)
{
    const bool is_replaced =
        w->is_in_place && g_str_equal(view->buffer, w->call->send.who ? "recv" : "send");

    if (is_replaced && !w->is_rooted)
        g_string_append(arguments, "MPI_IN_PLACE, ");
    else
        g_string_append_printf(arguments, "%s$%s, ", is_replaced ? "is_root ? MPI_IN_PLACE : " : "",
                               view->buffer);
}

static void add_description(const struct view *view, GString *arguments)
{
    const char *name = view->buffer;

    if (view->side.form >= DISPLACED)
        g_string_append_printf(arguments, "%s_counts, %s_displs, ", name, name);
    else if (view->messages)
        g_string_append_printf(arguments, "%s * $%s_count, ", view->messages, name);
    else
        g_string_append_printf(arguments, "$%s_count, ", name);
    g_string_append_printf(arguments, view->side.form == TYPED ? "%s_types, " : "$%s_type, ", name);
}

static char *arguments_of(const struct writing *w, const struct view *send, const struct view *recv)
{
    GString *arguments = g_string_new(NULL);

    if (w->call->kind == BROADCASTS) {
        g_string_append(arguments, "is_root ? $send : $recv, is_root ? $send_count : $recv_count, "
                                   "is_root ? $send_type : $recv_type, ");
    } else if (w->call->kind == REDUCES) {
        const char *count = w->scatters_between_groups ? "peers * $recv_count" : "$recv_count";

        add_address(w, send, arguments);
        g_string_append_printf(arguments, "$recv, %s, $recv_type, $op, ",
                               send->side.form == COUNTS ? "send_counts" : count);
    } else {
        add_address(w, send, arguments);
        add_description(send, arguments);
        add_address(w, recv, arguments);
        add_description(recv, arguments);
    }
    if (w->is_rooted)
        g_string_append(arguments, id_is(w->steps->id, "comm", "inter")
                                       ? "upper ? ROOT : is_root ? MPI_ROOT : MPI_PROC_NULL, "
                                       : "ROOT, ");
    return g_string_free(arguments, FALSE);
}

static void add_call(struct steps *steps, const char *call, const char *arguments)
{
    g_autofree char *function = repro_function(steps->id, call);

    if (steps->is_persistent) {
        g_string_append_printf(steps->before, "%s(%s$comm, MPI_INFO_NULL, &request);\n", function,
                               arguments);
        g_string_append(steps->act, "MPI_Start(&request);\n");
        g_string_append(steps->after, "MPI_Request_free(&request);\n");
    } else {
        g_string_append_printf(steps->act, "%s(%s$comm%s);\n", function, arguments,
                               *call == 'i' ? ", &request" : "");
    }
    if (steps->is_persistent || *call == 'i')
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
}

/* What the standard leaves undefined is not checked. */
static void add_excuses(const struct writing *w, const struct view *recv)
{
    const char *input =
        w->is_uneven ? "(send_blocks[$peers - 1] + messages(0, $peers - 1))" : "$peers";

    if (w->call->kind == REDUCES && w->call->send.form != ONE && w->is_in_place)
        g_string_append_printf(w->steps->act, "excuse(recv, recv_image, %s * COUNT, %s * COUNT);\n",
                               recv->messages ? recv->messages : "1", input);
    if (g_str_equal(w->call->name, "exscan"))
        g_string_append(w->steps->act, "if (rank == 0)\n    excuse(recv, recv_image, 0, COUNT);\n");
}

static void add_local_reduction(const char *call, struct steps *steps)
{
    g_autofree char *function = repro_function(steps->id, call);

    steps->is_local = true;
    steps_put(steps, steps->holds, NULL, (struct load){ "send", .from = "0", .to = "0" });
    steps_put(steps, steps->holds, NULL, (struct load){ "recv", .from = "1", .to = "0" });
    steps_put(steps, steps->gets, NULL, (struct load){ "recv", NULL, NULL, "1", "0", true });
    g_string_append_printf(steps->act, "%s($send, $recv, $recv_count, $recv_type, $op);\n",
                           function);
}

static const struct collective *collective_of(const char *call, bool is_persistent)
{
    const char *stem = call + (*call == 'i');
    g_autofree char *name = g_strndup(stem, strlen(stem) - (is_persistent ? strlen("_init") : 0));

    for (size_t i = 0; i < G_N_ELEMENTS(collectives); i++) {
        if (g_str_equal(collectives[i].name, name))
            return &collectives[i];
    }
    return NULL;
}

/* All but the root receive, or on an intercommunicator the other group. */
static const char *receivers(const struct writing *w)
{
    const char *who = w->call->recv.who;

    if (g_strcmp0(who, "receives") != 0)
        return who;
    if (id_is(w->steps->id, "comm", "inter"))
        return "upper";
    return w->is_in_place || w->call->kind == BROADCASTS ? "!is_root" : NULL;
}

void steps_of_collective(const char *call, struct steps *steps)
{
    const struct collective *collective = collective_of(call, steps->is_persistent);
    const struct cell_id *id = steps->id;

    if (!collective) {
        add_local_reduction(call, steps);
        return;
    }

    const struct writing w = {
        steps,
        collective,
        .is_rooted = collective->send.who || g_strcmp0(collective->recv.who, "is_root") == 0,
        .has_neighbors = g_str_has_prefix(collective->name, "neighbor"),
        .is_in_place = id_is(id, "in_place", "yes"),
        .is_uneven = id_is(id, "blocks", "uneven"),
        .is_spread = id_is(id, "displs", "spread"),
        .scatters_between_groups =
            id_is(id, "comm", "inter") && g_str_has_prefix(collective->name, "reduce_scatter"),
    };
    const unsigned peers = w.has_neighbors ? MOST_NEIGHBORS : id_number(id, "np");
    const bool has_one_block = collective->send.form == ONE && collective->recv.form == ONE;
    g_auto(View) send = view_of(&w, "send", collective->send);
    g_auto(View) recv = view_of(&w, "recv", collective->recv);
    g_autofree char *arguments = arguments_of(&w, &send, &recv);

    steps->axes = "root in_place blocks displs topology";
    steps->blocks = has_one_block ? 1 : peers * (1 + w.is_uneven + w.is_spread);
    if (w.scatters_between_groups)
        steps->blocks = (peers + 1) / 2 * (peers / 2);
    steps_offer(steps, "PEERS", "enum { PEERS = %u };\n", peers);
    offer_root(&w);
    if (w.has_neighbors)
        add_topology(steps);
    /* Its counts tell the own group's ranks what they get. */
    add_arrays(&w, w.scatters_between_groups
                       ? &(struct view){ "send", send.side, "PEERS", recv.messages, NULL }
                       : &send);
    add_arrays(&w, &recv);
    add_reaches(&w, &send, &recv);
    add_input(&w, &send, &recv);
    add_load(&w, steps->gets, &recv, receivers(&w));
    add_call(steps, call, arguments);
    add_excuses(&w, &recv);
}
