#include "runner/repro/steps.h"

#include <string.h>

#define ORIGIN "$send, $send_count, $send_type, "
#define RESULT "$result, $result_count, $result_type, "
#define TARGET "to, at, $recv_count, $recv_type, "

enum effect { KEEPS, REPLACES, REDUCES };

/* The window is the buffer `recv`. */
static const struct access {
    const char *name, *arguments;
    enum effect effect;
} accesses[] = {
    { "put", ORIGIN TARGET, REPLACES },
    { "get", RESULT TARGET, KEEPS },
    { "accumulate", ORIGIN TARGET "$op, ", REDUCES },
    { "get_accumulate", ORIGIN RESULT TARGET "$op, ", REDUCES },
    { "fetch_and_op", "$send, $result, $base, to, at, $op, ", REDUCES },
    { "compare_and_swap", "$send, $send + $send_extent, $result, $base, to, at, ", REPLACES },
};

static void add_window(struct steps *steps)
{
    g_string_append_printf(steps->before,
                           "const int to = %s;\nMPI_Win win;\nMPI_Aint at = $recv_origin;\n",
                           id_is(steps->id, "peer", "self") ? "rank" : "(rank + 1) % $peers");
    if (id_is(steps->id, "window", "dynamic"))
        g_string_append(steps->before,
                        "MPI_Aint addresses[RANKS];\nMPI_Get_address($recv, &at);\n"
                        "MPI_Allgather(&at, 1, MPI_AINT, addresses, 1, MPI_AINT, $comm);\n"
                        "at = addresses[to];\nMPI_Win_create_dynamic(MPI_INFO_NULL, $comm, &win);\n"
                        "MPI_Win_attach(win, recv, SIZE);\n");
    else
        g_string_append(steps->before,
                        "MPI_Win_create(recv, SIZE, 1, MPI_INFO_NULL, $comm, &win);\n");
    g_string_append(steps->after, "MPI_Win_free(&win);\n");
}

static void add_loads(const struct access *access, struct steps *steps)
{
    steps_put(steps, steps->holds, NULL, (struct load){ "recv", .from = "0", .to = "rank" });
    if (access->effect != KEEPS) {
        steps_put(steps, steps->holds, NULL, (struct load){ "send", .from = "1", .to = "to" });
        steps_put(steps, steps->gets, NULL,
                  (struct load){ "recv", NULL, NULL, "1", "rank", access->effect == REDUCES });
    }
    if (strstr(access->arguments, "$send_extent")) {
        steps->blocks = 2;
        steps_put(steps, steps->holds, NULL, (struct load){ "send", "1", .from = "0", .to = "to" });
    }
    if (strstr(access->arguments, "$result"))
        steps_put(steps, steps->gets, NULL, (struct load){ "result", .from = "0", .to = "to" });
}

static void add_passive(const char *call, bool has_request, struct steps *steps)
{
    const char *flush = id_value(steps->id, "flush");
    const bool locks_all = id_is(steps->id, "sync", "lock_all");
    const bool flushes_target = g_str_equal(flush, "target");

    g_string_append(steps->act, "MPI_Barrier($comm);\n");
    if (locks_all)
        g_string_append(steps->act, "MPI_Win_lock_all(0, win);\n");
    else
        g_string_append_printf(steps->act, "MPI_Win_lock(MPI_LOCK_%s, to, 0, win);\n",
                               id_is(steps->id, "sync", "lock_shared") ? "SHARED" : "EXCLUSIVE");
    g_string_append(steps->act, call);
    if (*flush)
        g_string_append_printf(steps->act, "MPI_Win_flush%s%s(%swin);\n", flushes_target ? "" : "_",
                               flushes_target ? "" : flush, strstr(flush, "all") ? "" : "to, ");
    else if (has_request)
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
    if ((*flush || has_request) && strstr(call, "$result"))
        g_string_append(steps->act, "check(\"result\", result, result_image);\n");
    if ((*flush || has_request) && strstr(call, "$send"))
        steps_reuse_input(steps, "");
    if (*flush && has_request)
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
    if (flushes_target || g_str_equal(flush, "all"))
        g_string_append(steps->act, "MPI_Barrier($comm);\nMPI_Win_sync(win);\n"
                                    "check(\"recv\", recv, recv_image);\nMPI_Barrier($comm);\n");
    g_string_append_printf(
        steps->act,
        "%s;\nMPI_Barrier($comm);\n"
        "MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, win), MPI_Win_unlock(rank, win);\n",
        locks_all ? "MPI_Win_unlock_all(win)" : "MPI_Win_unlock(to, win)");
}

static void add_post_and_start(const char *call, struct steps *steps)
{
    g_string_append(steps->before, "MPI_Group all;\nMPI_Comm_group($comm, &all);\n");
    g_string_append_printf(steps->act,
                           "MPI_Win_post(all, 0, win), MPI_Win_start(all, 0, win);\n"
                           "%sMPI_Win_complete(win);\n",
                           call);
    if (strstr(call, "$send"))
        steps_reuse_input(steps, "");
    g_string_append(steps->act, "MPI_Win_wait(win);\n");
}

void steps_of_access(const char *call, struct steps *steps)
{
    const bool has_request = *call == 'r';
    const struct access *access = accesses;

    while (!g_str_equal(access->name, call + has_request))
        access++;

    g_autofree char *function = repro_function(steps->id, call);
    g_autofree char *statement = g_strdup_printf("%s(%swin%s);\n", function, access->arguments,
                                                 has_request ? ", &request" : "");
    steps->axes = "peer window sync flush result";
    steps->turns = 2; /* a second epoch shows what an MPI has kept from the first */
    add_window(steps);
    add_loads(access, steps);
    if (id_is(steps->id, "sync", "pscw"))
        add_post_and_start(statement, steps);
    else if (has_request || id_has(steps->id, "sync"))
        add_passive(statement, has_request, steps);
    else
        g_string_append_printf(
            steps->act, "MPI_Win_fence(0, win);\n%sMPI_Win_fence(MPI_MODE_NOSUCCEED, win);\n",
            statement);
}
