#include "runner/base/silence.h"

#include "runner/base/descendants.h"

/* If more has passed since the last look, the runner was not running either. */
#define LONGEST_STEP_SECONDS 1.0

void silence_break(struct silence *silence)
{
    g_clear_pointer(&silence->seen, g_array_unref);
    silence->seconds = 0;
}

static double cpu_seconds_since(const GArray *earlier, const struct descendant *process)
{
    for (guint i = 0; i < earlier->len; i++) {
        const struct descendant *then = &g_array_index(earlier, struct descendant, i);

        if (then->pid == process->pid)
            return MAX(0, process->cpu_seconds - then->cpu_seconds);
    }
    return process->cpu_seconds;
}

void silence_look(struct silence *silence, pid_t root)
{
    g_autoptr(GArray) earlier = silence->seen;
    GArray *processes = descendants_of(root);
    const gint64 now = g_get_monotonic_time();
    double got = MIN(LONGEST_STEP_SECONDS, (double)(now - silence->looked) / G_USEC_PER_SEC);
    guint running = 0;

    for (guint i = 0; i < processes->len; i++)
        running += g_array_index(processes, struct descendant, i).wants_cpu;

    /* Ranks that share cores with each other did so in the cells that this one is held against. */
    const double crowding = MAX(1, (double)running / count_cores());
    for (guint i = 0; earlier && i < processes->len; i++) {
        const struct descendant *process = &g_array_index(processes, struct descendant, i);

        if (process->is_held)
            got = 0;
        else if (process->wants_cpu)
            got = MIN(got, crowding * cpu_seconds_since(earlier, process));
    }
    silence->seconds += earlier ? got : 0;
    silence->is_asleep = running == 0;
    silence->looked = now;
    silence->seen = processes;
}
