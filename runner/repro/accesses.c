#include "runner/repro/steps.h"

#include <string.h>

#define ORIGIN "send.data, send.count, send.type, "
#define RESULT "result.data, result.count, result.type, "
#define TARGET "to, place, recv.count, recv.type, "
#define UPDATES                                                                                    \
    "HOLDS(recv, 0, 0, rank);\nHOLDS(send, 0, 1, to);\nGETS(recv, 0, reduced, 1, rank);\n"
#define FETCHES "GETS(result, 0, value, 0, to);\n"

/* The window is the buffer `recv`. */
static const struct access {
    const char *name, *arguments, *describe;
} accesses[] = {
    { "put", ORIGIN TARGET, "HOLDS(send, 0, 1, to);\nGETS(recv, 0, value, 1, rank);\n" },
    { "get", RESULT TARGET, "HOLDS(recv, 0, 0, rank);\n" FETCHES },
    { "accumulate", ORIGIN TARGET "OP, ", UPDATES },
    { "get_accumulate", ORIGIN RESULT TARGET "OP, ", UPDATES FETCHES },
    { "fetch_and_op", "send.data, result.data, base, to, place, OP, ", UPDATES FETCHES },
    { "compare_and_swap", "send.data, send.data + send.extent, result.data, base, to, place, ",
      "HOLDS(recv, 0, 0, rank);\nHOLDS(send, 0, 1, to);\nHOLDS(send, 1, 0, to);\nGETS(recv, 0, "
      "value, 1, rank);\n" FETCHES },
    { 0 },
};

static void add_window(const struct cell_id *id, struct steps *steps)
{
    g_string_append_printf(steps->before,
                           "const int to = %s;\nMPI_Win win;\nMPI_Aint place = ORIGIN;\n",
                           id_is(id, "peer", "self") ? "rank" : "(rank + 1) % RANKS");
    if (id_is(id, "window", "dynamic"))
        g_string_append(
            steps->before,
            "MPI_Aint places[RANKS];\nMPI_Get_address(recv.data, &place);\n"
            "MPI_Allgather(&place, 1, MPI_AINT, places, 1, MPI_AINT, comm);\nplace = places[to];\n"
            "MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &win);\nMPI_Win_attach(win, recv.data - "
            "ORIGIN, SIZE);\n");
    else
        g_string_append(
            steps->before,
            "MPI_Win_create(recv.data - ORIGIN, SIZE, 1, MPI_INFO_NULL, comm, &win);\n");
    g_string_append(steps->after, "MPI_Win_free(&win);\n");
}

static void add_passive(const struct cell_id *id, const char *call, bool has_request,
                        struct steps *steps)
{
    const char *flush = id_value(id, "flush");
    const bool locks_all = id_is(id, "sync", "lock_all");

    g_string_append_printf(steps->act, "MPI_Barrier(comm);\n%s;\n%s",
                           locks_all ? "MPI_Win_lock_all(0, win)"
                           : id_is(id, "sync", "lock_shared")
                               ? "MPI_Win_lock(MPI_LOCK_SHARED, to, 0, win)"
                               : "MPI_Win_lock(MPI_LOCK_EXCLUSIVE, to, 0, win)",
                           call);
    if (*flush)
        g_string_append_printf(
            steps->act, "MPI_Win_flush%s%s(%swin);\n", strcmp(flush, "target") == 0 ? "" : "_",
            strcmp(flush, "target") == 0 ? "" : flush, strstr(flush, "all") ? "" : "to, ");
    else if (has_request)
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
    if ((*flush || has_request) && steps->has_result)
        g_string_append(steps->act, "check(&result);\n");
    if (*flush && has_request)
        g_string_append(steps->act, "MPI_Wait(&request, MPI_STATUS_IGNORE);\n");
    if (strcmp(flush, "target") == 0 || strcmp(flush, "all") == 0)
        g_string_append(
            steps->act,
            "MPI_Barrier(comm);\nMPI_Win_sync(win);\ncheck(&recv);\nMPI_Barrier(comm);\n");
    g_string_append_printf(steps->act,
                           "%s;\nMPI_Barrier(comm);\nMPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, "
                           "win);\nMPI_Win_unlock(rank, win);\n",
                           locks_all ? "MPI_Win_unlock_all(win)" : "MPI_Win_unlock(to, win)");
}

bool steps_of_access(const struct cell_id *id, const char *call, struct steps *steps)
{
    const bool has_request = *call == 'r';
    const struct access *access = accesses;

    while (access->name && strcmp(access->name, call + has_request) != 0)
        access++;
    if (!access->name)
        return false;

    g_autofree char *function = repro_function(id, call);
    g_autofree char *statement = g_strdup_printf("%s(%swin%s);\n", function, access->arguments,
                                                 has_request ? ", &request" : "");
    steps->blocks = 2;
    steps->has_result = strstr(access->arguments, "result");
    add_window(id, steps);
    g_string_append(steps->describe, access->describe);
    if (id_is(id, "sync", "pscw"))
        g_string_append_printf(steps->act,
                               "MPI_Group all;\nMPI_Comm_group(comm, &all);\nMPI_Win_post(all, 0, "
                               "win);\nMPI_Win_start(all, 0, win);\n"
                               "%sMPI_Win_complete(win);\nMPI_Win_wait(win);\n",
                               statement);
    else if (has_request || id_has(id, "sync"))
        add_passive(id, statement, has_request, steps);
    else
        g_string_append_printf(steps->act, "MPI_Win_fence(0, win);\n%sMPI_Win_fence(0, win);\n",
                               statement);
    return true;
}
