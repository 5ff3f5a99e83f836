#include "runner/repro/steps.h"

#include <string.h>

#define SEND "SEND_DATA, send.count, send.type, "
#define RECV "recv.data, recv.count, recv.type, "
#define SENDV "SEND_DATA, send_counts, send_displs, send.type, "
#define RECVV "recv.data, recv_counts, recv_displs, recv.type, "
#define SENDW "SEND_DATA, send_counts, send_displs, send_types, "
#define RECVW "recv.data, recv_counts, recv_displs, recv_types, "
#define OPERANDS "SEND_DATA, recv.data, recv.count, recv.type, OP, "
#define EACH "for (int peer = 0; peer < peers; peer++)\n    "

/* INPUT puts a message in the send buffer, or in place where the receive buffer has that block. */
#define GATHERED "INPUT(0, rank, rank, 0);\n" EACH "GETS(recv, peer, value, peer, 0);\n"
#define TO_ROOT                                                                                    \
    "INPUT(0, rank, rank, 0);\nfor (int peer = 0; is_root && peer < peers; peer++)\n    "          \
    "GETS(recv, peer, value, peer, 0);\n"
#define FROM_ROOT                                                                                  \
    "for (int peer = 0; is_root && peer < peers; peer++)\n    HOLDS(send, peer, ROOT, peer);\nif " \
    "(GETS_FROM_ROOT)\n    GETS(recv, 0, value, ROOT, rank);\n"
#define EXCHANGED                                                                                  \
    "for (int peer = 0; peer < peers; peer++) {\n    INPUT(peer, peer, rank, peer);\n    "         \
    "GETS(recv, peer, value, peer, rank);\n}\n"
#define SCATTERED                                                                                  \
    "for (int peer = 0; peer < peers; peer++)\n    INPUT(peer, peer, rank, peer);\nGETS(recv, 0, " \
    "reduced, peers - 1, rank);\n"
#define SIDES                                                                                      \
    "for (int side = 0; side < 2; side++) {\n    const int peer = (rank + RANKS - 1 + 2 * side) "  \
    "% RANKS;\n"
#define NEIGHBORS_GATHER                                                                           \
    "HOLDS(send, 0, rank, 0);\n" SIDES "    GETS(recv, side, value, peer, 0);\n}\n"
#define NEIGHBORS_EXCHANGE                                                                         \
    SIDES "    HOLDS(send, side, rank, side);\n    GETS(recv, side, value, peer, !side);\n}\n"

/* clang-format off */
static const struct collective {
    const char *name, *arguments, *describe;
} collectives[] = {
    { "bcast", "bcast->data, bcast->count, bcast->type, root, ",
      "if (is_root)\n    HOLDS(send, 0, ROOT, 0);\nelse if (GETS_FROM_ROOT)\n    GETS(recv, 0, value, ROOT, 0);\n" },
    { "gather", SEND RECV "root, ", TO_ROOT },
    { "gatherv", SEND RECVV "root, ", TO_ROOT },
    { "scatter", "send.data, send.count, send.type, RECV_DATA, recv.count, recv.type, root, ", FROM_ROOT },
    { "scatterv", "send.data, send_counts, send_displs, send.type, RECV_DATA, recv.count, recv.type, root, ", FROM_ROOT },
    { "allgather", SEND RECV, GATHERED },
    { "allgatherv", SEND RECVV, GATHERED },
    { "alltoall", SEND RECV, EXCHANGED },
    { "alltoallv", SENDV RECVV, EXCHANGED },
    { "alltoallw", SENDW RECVW, EXCHANGED },
    { "reduce", OPERANDS "root, ", "INPUT(0, 0, rank, 0);\nif (is_root)\n    GETS(recv, 0, reduced, peers - 1, 0);\n" },
    { "allreduce", OPERANDS, "INPUT(0, 0, rank, 0);\nGETS(recv, 0, reduced, peers - 1, 0);\n" },
    { "scan", OPERANDS, "INPUT(0, 0, rank, 0);\nGETS(recv, 0, reduced, rank, 0);\n" },
    { "exscan", OPERANDS, "INPUT(0, 0, rank, 0);\nif (rank > 0)\n    GETS(recv, 0, reduced, rank - 1, 0);\n" },
    { "reduce_scatter", "SEND_DATA, recv.data, recv_counts, recv.type, OP, ", SCATTERED },
    { "reduce_scatter_block", OPERANDS, SCATTERED },
    { "neighbor_allgather", SEND RECV, NEIGHBORS_GATHER },
    { "neighbor_allgatherv", SEND RECVV, NEIGHBORS_GATHER },
    { "neighbor_alltoall", SEND RECV, NEIGHBORS_EXCHANGE },
    { "neighbor_alltoallv", SENDV RECVV, NEIGHBORS_EXCHANGE },
    { "neighbor_alltoallw", SENDW RECVW, NEIGHBORS_EXCHANGE },
    { 0 },
};
/* clang-format on */

char *repro_function(const struct cell_id *id, const char *call)
{
    return g_strdup_printf("MPI_%c%s%s", g_ascii_toupper(*call), call + 1,
                           id_is(id, "large", "yes") ? "_c" : "");
}

static void append_replacing(GString *out, const char *text, const char *mark, const char *with)
{
    g_auto(GStrv) pieces = g_strsplit(text, mark, -1);
    g_autofree char *joined = g_strjoinv(with, pieces);

    g_string_append(out, joined);
}

static void add_communicator(const struct cell_id *id, const struct collective *collective,
                             GString *before)
{
    const bool is_inter = id_is(id, "comm", "inter");

    if (g_str_has_prefix(collective->name, "neighbor"))
        g_string_append(
            before,
            "MPI_Cart_create(MPI_COMM_WORLD, 1, &(int){ RANKS }, &(int){ 1 }, 0, &comm);\n");
    if (id_is(id, "comm", "reversed"))
        g_string_append(before, "MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);\n");
    if (is_inter || id_is(id, "comm", "split"))
        g_string_append(before, "const int upper = rank >= (RANKS + 1) / "
                                "2;\nMPI_Comm_split(MPI_COMM_WORLD, upper, rank, &comm);\n");
    if (is_inter)
        g_string_append(before, "MPI_Intercomm_create(comm, 0, MPI_COMM_WORLD, upper ? 0 : (RANKS "
                                "+ 1) / 2, 0, &comm);\n");
    if (id_has(id, "comm"))
        g_string_append_printf(before,
                               "MPI_Comm_rank(comm, &rank);\nMPI_Comm_%ssize(comm, &peers);\n",
                               is_inter ? "remote_" : "");
    if (!strstr(collective->arguments, "root"))
        return;
    g_string_append_printf(before, "const int ROOT = %s, ",
                           !id_is(id, "root", "last") ? "0"
                           : is_inter                 ? "(RANKS + 1) / 2 - 1"
                                                      : "peers - 1");
    g_string_append(before, is_inter ? "is_root = !upper && rank == ROOT;\nconst int root = upper "
                                       "? ROOT : is_root ? MPI_ROOT : MPI_PROC_NULL;\n"
                                     : "root = ROOT, is_root = rank == root;\n");
}

static void add_arrays(const struct cell_id *id, const struct collective *collective,
                       const char *side, GString *before)
{
    g_autofree char *counts = g_strconcat(side, "_counts", NULL);
    g_autofree char *displacements = g_strconcat(side, "_displs", NULL);
    const bool is_wide = id_is(id, "large", "yes"),
               has_types = g_str_has_suffix(collective->name, "w");
    g_autofree char *text = g_strdup_printf(
        "%s @_counts[BLOCKS];\n%s @_displs[BLOCKS];\n%s"
        "for (int i = 0; i < BLOCKS; i++)\n    @_counts[i] = @.count, @_displs[i] = i * "
        "@.count%s;\n",
        is_wide ? "MPI_Count" : "int",
        is_wide || (has_types && g_str_has_prefix(collective->name, "neighbor")) ? "MPI_Aint"
                                                                                 : "int",
        has_types ? "MPI_Datatype @_types[BLOCKS];\n" : "",
        has_types ? " * @.extent, @_types[i] = @.type" : "");

    if (strstr(collective->arguments, displacements))
        append_replacing(before, text, "@", side);
    else if (strstr(collective->arguments, counts))
        g_string_append_printf(
            before, "%s %s[BLOCKS];\nfor (int i = 0; i < BLOCKS; i++)\n    %s[i] = %s.count;\n",
            is_wide ? "MPI_Count" : "int", counts, counts, side);
}

/* So that the description and the call read alike with and without MPI_IN_PLACE. */
static void add_places(const struct cell_id *id, const struct collective *collective,
                       GString *before)
{
    const bool in_place = id_is(id, "in_place", "yes"),
               is_rooted = strstr(collective->arguments, "root");
    const bool scatters = strstr(collective->arguments, "RECV_DATA");

    if (strstr(collective->describe, "GETS_FROM_ROOT"))
        g_string_append_printf(before, "const int GETS_FROM_ROOT = %s;\n",
                               id_is(id, "comm", "inter") ? "upper"
                               : in_place                 ? "!is_root"
                                                          : "1");
    if (in_place)
        g_string_append_printf(before, "const int in_place = %s;\n", is_rooted ? "is_root" : "1");
    if (strstr(collective->arguments, "_DATA"))
        g_string_append_printf(before, "void *%s_DATA = %s%s.data;\n", scatters ? "RECV" : "SEND",
                               in_place ? "in_place ? MPI_IN_PLACE : " : "",
                               scatters ? "recv" : "send");
    if (strstr(collective->describe, "INPUT"))
        g_string_append_printf(
            before, "#define INPUT(block, place, from, to) %s\n",
            in_place ? "(in_place ? HOLDS(recv, place, from, to) : HOLDS(send, block, from, to))"
                     : "HOLDS(send, block, from, to)");
    if (strcmp(collective->name, "bcast") == 0)
        g_string_append(before, "struct buffer *bcast = is_root ? &send : &recv;\n");
}

static bool steps_of_local_reduction(const char *function, struct steps *steps)
{
    steps->blocks = 2;
    g_string_append(
        steps->describe,
        "HOLDS(send, 0, 0, 0);\nHOLDS(recv, 0, 1, 0);\nGETS(recv, 0, reduced, 1, 0);\n");
    g_string_append_printf(steps->act, "%s(send.data, recv.data, recv.count, recv.type, OP);\n",
                           function);
    return true;
}

bool steps_of_collective(const struct cell_id *id, const char *call, struct steps *steps)
{
    const bool is_nonblocking = *call == 'i';
    g_autofree char *function = repro_function(id, call);
    g_autofree char *name =
        g_strndup(call + is_nonblocking,
                  strlen(call) - is_nonblocking - (steps->is_persistent ? strlen("_init") : 0));
    const struct collective *collective = collectives;

    while (collective->name && strcmp(collective->name, name) != 0)
        collective++;
    if (!collective->name)
        return strcmp(name, "reduce_local") == 0 && steps_of_local_reduction(function, steps);
    steps->blocks = MAX(2, id_number(id, "np"));
    add_communicator(id, collective, steps->before);
    add_arrays(id, collective, "send", steps->before);
    add_arrays(id, collective, "recv", steps->before);
    add_places(id, collective, steps->before);
    g_string_append(steps->describe, collective->describe);
    if (steps->is_persistent) {
        g_string_append_printf(
            steps->act,
            "if (turn == 0)\n    %s(%scomm, MPI_INFO_NULL, &request);\nMPI_Start(&request);\n",
            function, collective->arguments);
        g_string_append(steps->after, "MPI_Request_free(&request);\n");
    } else {
        g_string_append_printf(steps->act, "%s(%scomm%s);\n", function, collective->arguments,
                               is_nonblocking ? ", &request" : "");
    }
    if (steps->is_persistent || is_nonblocking)
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
    if (g_str_has_prefix(name, "reduce_scatter") && id_is(id, "in_place", "yes"))
        g_string_append(steps->act, EACH "if (peer > 0)\n        excuse(&recv, peer);\n");
    if (strcmp(name, "exscan") == 0)
        g_string_append(steps->act, "if (rank == 0)\n    excuse(&recv, 0);\n");
    return true;
}
