#include "runner/repro/steps.h"

#include <string.h>

#define SEND "send.data, send.count, send.type, to, 0, "
#define RECV "recv.data, recv.count, recv.type, "
#define WAIT "MPI_Wait(&request, &status);\n"

static void add_status_check(GString *act, const char *indent)
{
    g_string_append_printf(
        act,
        "%sMPI_Get_count(&status, recv.type, &received);\n"
        "%sif (status.MPI_SOURCE != from || status.MPI_TAG != 0 || received != recv.count)\n"
        "%s    wrong = printf(\"rank %%d: the status is not as expected\\n\", rank);\n",
        indent, indent, indent);
}

/* Starts the call under test, whatever its form. */
static void add_start(const struct cell_id *id, const char *call, const char *arguments,
                      bool has_status, const char *indent, struct steps *steps)
{
    g_autofree char *function = repro_function(id, call);

    if (steps->is_persistent)
        g_string_append_printf(
            steps->act, "%sif (turn == 0)\n%s    %s(%s, &request);\n%sMPI_Start(&request);\n",
            indent, indent, function, arguments, indent);
    else
        g_string_append_printf(steps->act, "%s%s(%s%s);\n", indent, function, arguments,
                               *call == 'i' ? ", &request"
                               : has_status ? ", &status"
                                            : "");
}

static void add_wait(const char *call, const char *indent, struct steps *steps)
{
    if (steps->is_persistent || *call == 'i')
        g_string_append_printf(steps->act, "%s" WAIT, indent);
}

static void add_combined(const struct cell_id *id, const char *call, const char *matching,
                         struct steps *steps)
{
    const bool replaces = strstr(call, "replace");
    g_autofree char *arguments = g_strconcat(replaces ? RECV "to, 0, " : SEND RECV, matching, NULL);

    g_string_printf(steps->describe, "HOLDS(%s, 0, rank, to);\nGETS(recv, 0, value, from, rank);\n",
                    replaces ? "recv" : "send");
    add_start(id, call, arguments, true, "", steps);
    add_wait(call, "", steps);
    if (*call != 'i' || id_is(id, "status", "checked"))
        add_status_check(steps->act, "");
}

static void add_partitioned(struct steps *steps)
{
    steps->blocks = 4;
    g_string_append(steps->before, "MPI_Request receive;\n");
    g_string_assign(steps->describe,
                    "for (int part = 0; part < 4; part++) {\n    HOLDS(send, part, rank, part);\n  "
                    "  GETS(recv, part, value, from, part);\n}\n");
    g_string_append(
        steps->act,
        "if (turn == 0) {\n"
        "    MPI_Psend_init(send.data, 4, send.count, send.type, to, 0, comm, MPI_INFO_NULL, "
        "&request);\n"
        "    MPI_Precv_init(recv.data, 4, recv.count, recv.type, from, 0, comm, MPI_INFO_NULL, "
        "&receive);\n"
        "}\nMPI_Start(&receive);\nMPI_Start(&request);\nMPI_Pready_range(0, 3, request);\n" WAIT
        "MPI_Wait(&receive, &status);\n");
    g_string_append(steps->after, "MPI_Request_free(&receive);\n");
}

static void add_receive(const struct cell_id *id, const char *call, const char *matching,
                        const char *indent, struct steps *steps)
{
    const bool is_matched = strstr(call, "mrecv");
    g_autofree char *arguments = g_strconcat(RECV, is_matched ? "&message" : matching, NULL);

    if (id_is(id, "arrival", "unexpected"))
        g_string_append_printf(steps->act, "%sMPI_Probe(from, 0, comm, &status);\n", indent);
    if (is_matched)
        g_string_append_printf(steps->act,
                               "%sMPI_Message message;\n%sMPI_Mprobe(%s, &message, &status);\n",
                               indent, indent, matching);
    add_start(id, call, arguments, true, indent, steps);
    add_wait(call, indent, steps);
    add_status_check(steps->act, indent);
}

/* The other side makes the plainest call that cannot deadlock. */
static void add_one_way(const struct cell_id *id, const char *call, const char *matching,
                        struct steps *steps)
{
    const bool receives = strstr(call, "recv"), to_self = id_is(id, "peer", "self");
    const bool posts_first =
        !receives && (to_self || strstr(call, "rsend") || id_is(id, "arrival", "expected"));
    const bool at_once = to_self || posts_first;
    const char *indent = at_once ? "" : "        ";

    if (at_once)
        g_string_append_printf(steps->act, "MPI_Request other;\n%s",
                               receives ? "MPI_Isend(" SEND "comm, &other);\n"
                                        : "MPI_Irecv(" RECV
                                          "from, 0, comm, &other);\nMPI_Barrier(comm);\n");
    else
        g_string_append_printf(
            steps->act, "for (int side = 0; side < 2; side++) {\n    if (rank %% 2 %s side) {\n",
            receives ? "!=" : "==");
    if (receives) {
        add_receive(id, call, matching, indent, steps);
    } else {
        add_start(id, call, SEND "comm", false, indent, steps);
        add_wait(call, indent, steps);
    }
    if (at_once)
        g_string_append(steps->act, "MPI_Wait(&other, &status);\n");
    else
        g_string_append_printf(steps->act, "    } else {\n        %s;\n    }\n}\n",
                               receives ? "MPI_Send(" SEND "comm)"
                                        : "MPI_Recv(" RECV "from, 0, comm, &status)");
    if (strstr(call, "bsend"))
        g_string_append(steps->before,
                        "static char room[TURNS * (SIZE + "
                        "MPI_BSEND_OVERHEAD)];\nMPI_Buffer_attach(room, sizeof room);\n");
}

bool steps_of_exchange(const struct cell_id *id, const char *call, struct steps *steps)
{
    const char *match = id_value(id, "match");
    g_autofree char *matching = g_strdup_printf(
        "%s, %s, comm", *match && strcmp(match, "any_tag") != 0 ? "MPI_ANY_SOURCE" : "from",
        *match && strcmp(match, "any_source") != 0 ? "MPI_ANY_TAG" : "0");

    steps->blocks = 1;
    g_string_append(
        steps->before,
        id_is(id, "peer", "self")
            ? "const int to = rank, from = rank;\n"
            : "const int to = (rank + 1) % RANKS, from = (rank + RANKS - 1) % RANKS;\n");
    g_string_append(steps->before, "MPI_Status status;\n");
    g_string_assign(steps->describe,
                    "HOLDS(send, 0, rank, to);\nGETS(recv, 0, value, from, rank);\n");
    if (steps->is_persistent)
        g_string_append(steps->after, "MPI_Request_free(&request);\n");
    if (*call == 'p')
        add_partitioned(steps);
    else if (strstr(call, "sendrecv"))
        add_combined(id, call, matching, steps);
    else
        add_one_way(id, call, matching, steps);
    if (strstr(steps->act->str, "received"))
        g_string_append(steps->before, "int received;\n");
    return true;
}
