#include "runner/base/descendants.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Places in /proc/PID/stat, counted from the field after the name. */
enum { STATE, PARENT, USER_TIME = 11, SYSTEM_TIME, FIELDS };

struct record {
    char state;
    pid_t parent;
    guint64 ticks;
};

/* All zero for a process that has just ended. */
static struct record read_record(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, "stat", NULL), *text = NULL;

    /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_strrstr(text, ") "))
        return (struct record){ 0 };

    g_auto(GStrv) fields = g_strsplit(g_strrstr(text, ") ") + 2, " ", FIELDS + 1);
    if (g_strv_length(fields) < FIELDS)
        return (struct record){ 0 };
    return (struct record){ fields[STATE][0], (pid_t)strtol(fields[PARENT], NULL, 10),
                            strtoull(fields[USER_TIME], NULL, 10) +
                                strtoull(fields[SYSTEM_TIME], NULL, 10) };
}

static struct descendant describe(pid_t pid)
{
    g_autofree char *name = g_strdup_printf("%d", pid);
    g_autofree char *folder = g_build_filename("/proc", name, "task", NULL);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    struct descendant process = { .pid = pid,
                                  .cpu_seconds = (double)read_record("/proc", name).ticks /
                                                 (double)sysconf(_SC_CLK_TCK) };

    for (const char *thread; threads && (thread = g_dir_read_name(threads));) {
        const char state = read_record(folder, thread).state;

        process.wants_cpu |= state == 'R';
        process.is_held |= state == 'T' || state == 't' || state == 'D';
    }
    return process;
}

GArray *descendants_of(pid_t root)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autoptr(GHashTable) parents = g_hash_table_new(NULL, NULL);
    GArray *descendants = g_array_new(FALSE, FALSE, sizeof(struct descendant));
    GHashTableIter each;
    void *pid, *ancestor;

    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        if (g_ascii_isdigit(*name))
            g_hash_table_insert(parents, GINT_TO_POINTER(strtol(name, NULL, 10)),
                                GINT_TO_POINTER(read_record("/proc", name).parent));
    }
    for (g_hash_table_iter_init(&each, parents); g_hash_table_iter_next(&each, &pid, &ancestor);) {
        /* A number that is reused during the scan could close a loop. */
        for (guint steps = g_hash_table_size(parents);
             steps > 0 && ancestor && ancestor != GINT_TO_POINTER(root); steps--)
            ancestor = g_hash_table_lookup(parents, ancestor);
        if (ancestor == GINT_TO_POINTER(root)) {
            const struct descendant process = describe(GPOINTER_TO_INT(pid));

            g_array_append_val(descendants, process);
        }
    }
    return descendants;
}

unsigned count_cores(void)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return g_get_num_processors();
    return CPU_COUNT(&allowed);
}
