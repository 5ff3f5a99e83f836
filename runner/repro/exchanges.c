#include "runner/repro/source.h"
#include "runner/repro/steps.h"

#include <string.h>

#define SEND "$send, $send_count, $send_type, to, 0, "
#define WAIT "MPI_Wait(&request, &status);\n"

enum { MESSAGES = 4 }; /* of a partitioned call */

struct writing {
    struct steps *steps;
    const char *call;
    const char *room;     /* a receive's buffer, count and type */
    const char *matching; /* and its source, tag and communicator */
    const char *indent;
};

static void add_status_check(const struct writing *w, const char *count)
{
    g_string_append_printf(
        w->steps->act,
        "%sMPI_Get_count(&status, $recv_type, &received);\n"
        "%sif (status.MPI_SOURCE != from || status.MPI_TAG != 0 || received != %s)\n"
        "%s    wrong = printf(\"rank %%d: " REPRO_WRONG_STATUS "\\n\", rank);\n",
        w->indent, w->indent, count, w->indent);
}

/* Makes the call under test, whatever its form, and completes it. */
static void add_call(const struct writing *w, const char *arguments, bool has_status)
{
    struct steps *steps = w->steps;
    g_autofree char *function = repro_function(steps->id, w->call);
    const char *last = has_status ? ", &status" : "";

    if (steps->is_persistent) {
        g_string_append_printf(steps->before, "%s(%s, &request);\n", function, arguments);
        g_string_append_printf(steps->act, "%sMPI_Start(&request);\n", w->indent);
    } else {
        g_string_append_printf(steps->act, "%s%s(%s%s);\n", w->indent, function, arguments,
                               *w->call == 'i' ? ", &request" : last);
    }
    if (steps->is_persistent || *w->call == 'i')
        g_string_append_printf(steps->act, "%s" WAIT, w->indent);
}

static void add_combined(const struct writing *w)
{
    g_autofree char *arguments =
        w->steps->replaces
            ? g_strconcat("$recv, $recv_count, $recv_type, to, 0, ", w->matching, NULL)
            : g_strconcat(SEND, w->room, w->matching, NULL);

    add_call(w, arguments, true);
    if (*w->call != 'i' || id_is(w->steps->id, "status", "checked"))
        add_status_check(w, "$recv_count");
}

static void add_partitioned(const struct writing *w)
{
    struct steps *steps = w->steps;
    const struct cell_id *id = steps->id;
    const int sent = id_is(id, "partitions", "fewer_sent") ? MESSAGES / 2 : MESSAGES;
    const int received = id_is(id, "partitions", "fewer_received") ? MESSAGES / 2 : MESSAGES;
    const char *ready = "MPI_Pready(part + 1, sending), MPI_Pready(part, sending)";

    if (id_is(id, "ready", "range"))
        ready = "MPI_Pready_range(part, part + 1, sending)";
    if (id_is(id, "ready", "list"))
        ready = "MPI_Pready_list(2, (int[]){ part + 1, part }, sending)";
    g_string_append_printf(steps->before,
                           "MPI_Request sending;\n"
                           "MPI_Precv_init($recv, %d, %d * $recv_count, $recv_type, from, 0, "
                           "$comm, MPI_INFO_NULL, &request);\n"
                           "MPI_Psend_init($send, %d, %d * $send_count, $send_type, to, 0, $comm, "
                           "MPI_INFO_NULL, &sending);\n",
                           received, MESSAGES / received, sent, MESSAGES / sent);
    g_string_append_printf(steps->act,
                           "MPI_Start(&request), MPI_Start(&sending);\n"
                           "for (int part = %d; part >= 0; part -= 2)\n    %s;\n",
                           sent - 2, ready);
    if (id_is(id, "completion", "parrived"))
        g_string_append_printf(steps->act,
                               "for (int part = %d, arrived; part >= 0; part -= arrived != 0)\n"
                               "    MPI_Parrived(request, part, &arrived);\n"
                               "check(\"recv\", recv, recv_image);\n",
                               received - 1);
    g_string_append(steps->act,
                    "MPI_Request both[] = { request, sending };\nMPI_Status statuses[2];\n"
                    "MPI_Waitall(2, both, statuses);\n");
    if (id_is(id, "status", "checked")) {
        g_string_append(steps->act, "status = statuses[0];\n");
        add_status_check(w, "4 * $recv_count");
    }
    g_string_append(steps->after, "MPI_Request_free(&sending);\n");
}

static void add_receive(const struct writing *w)
{
    const bool is_matched = strstr(w->call, "mrecv");
    g_autofree char *arguments = g_strconcat(w->room, is_matched ? "&message" : w->matching, NULL);

    if (id_is(w->steps->id, "arrival", "unexpected"))
        g_string_append_printf(w->steps->act, "%sMPI_Probe(from, 0, $comm, &status);\n", w->indent);
    if (is_matched)
        g_string_append_printf(w->steps->act, "%sMPI_Mprobe(%s, &message, &status);\n", w->indent,
                               w->matching);
    add_call(w, arguments, true);
    add_status_check(w, "$recv_count");
}

static void add_send(const struct writing *w)
{
    add_call(w, SEND "$comm", false);
    steps_reuse_input(w->steps, w->indent);
}

/* The other side makes the plainest call that cannot deadlock. */
static void add_one_way(struct writing *w)
{
    struct steps *steps = w->steps;
    const struct cell_id *id = steps->id;
    const bool receives = strstr(w->call, "recv");
    const bool posts_first =
        !receives && (strstr(w->call, "rsend") || id_is(id, "arrival", "expected"));
    const bool at_once = receives || posts_first || id_is(id, "peer", "self") || id_has(id, "comm");

    if (receives) {
        g_string_append(steps->act, "MPI_Isend(" SEND "$comm, &other);\n");
        add_receive(w);
    } else if (at_once) {
        g_string_append_printf(steps->act, "MPI_Irecv(%s%s, &other);\nMPI_Barrier($comm);\n",
                               w->room, w->matching);
        add_send(w);
    } else {
        w->indent = "        ";
        g_string_append(steps->act,
                        "for (int side = 0; side < 2; side++) {\n    if (rank % 2 == side) {\n");
        add_send(w);
        g_string_append_printf(
            steps->act, "    } else {\n        %sMPI_Recv(%s%s, &status);\n    }\n}\n",
            id_is(id, "arrival", "unexpected") ? "MPI_Probe(from, 0, $comm, &status), " : "",
            w->room, w->matching);
    }
    if (at_once)
        g_string_append(steps->act, "MPI_Wait(&other, &status);\n");
    if (strstr(w->call, "bsend")) {
        g_string_append(steps->before, "static char room[3 * (SIZE + MPI_BSEND_OVERHEAD)];\n"
                                       "MPI_Buffer_attach(room, sizeof room);\n");
        g_string_append(steps->after, "MPI_Buffer_detach(&(void *){ NULL }, &(int){ 0 });\n");
    }
}

static void offer_variables(struct steps *steps)
{
    steps_offer(steps, "to", "const int %s;\n",
                id_is(steps->id, "peer", "self")
                    ? "to = rank, from = rank"
                    : "to = (rank + 1) % $peers, from = (rank + $peers - 1) % $peers");
    steps_offer(steps, "other", "MPI_Request other;\n");
    steps_offer(steps, "message", "MPI_Message message;\n");
    steps_offer(steps, "received", "int received;\n");
}

void steps_of_exchange(const char *call, struct steps *steps)
{
    const char *match = id_value(steps->id, "match");
    const bool has_room = id_is(steps->id, "room", "larger"), is_partitioned = *call == 'p';
    const char *messages = is_partitioned ? "4" : NULL;
    g_autofree char *matching = g_strdup_printf(
        "%s, %s, $comm", *match && !g_str_equal(match, "any_tag") ? "MPI_ANY_SOURCE" : "from",
        *match && !g_str_equal(match, "any_source") ? "MPI_ANY_TAG" : "0");
    struct writing w = { steps, call,
                         has_room ? "$recv, 2 * $recv_count, $recv_type, "
                                  : "$recv, $recv_count, $recv_type, ",
                         matching, "" };

    steps->axes = "peer arrival match room status partitions ready completion";
    steps->blocks = is_partitioned ? MESSAGES : 1 + has_room;
    steps->replaces = strstr(call, "replace");
    offer_variables(steps);
    steps_put(
        steps, steps->holds, NULL,
        (struct load){ steps->replaces ? "recv" : "send", NULL, messages, "rank", "to", false });
    steps_put(steps, steps->gets, NULL,
              (struct load){ "recv", NULL, messages, "from", "rank", false });
    if (steps->is_persistent)
        g_string_append(steps->after, "MPI_Request_free(&request);\n");
    if (is_partitioned)
        add_partitioned(&w);
    else if (strstr(call, "sendrecv"))
        add_combined(&w);
    else
        add_one_way(&w);
}
