#include "runner/base/keeper.h"

#include "runner/base/descendants.h"

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_CANNOT_RUN 127

struct child {
    pid_t pid;
    bool ended;
    int status;
};

static void signal_descendants(int signal)
{
    g_autoptr(GArray) descendants = descendants_of(getpid());

    /* It fails only for one that has just ended. */
    for (guint i = 0; i < descendants->len; i++)
        kill(g_array_index(descendants, struct descendant, i).pid, signal);
}

/* Returns whether any child is left. */
static bool reap(struct child *child)
{
    int status;
    pid_t pid;

    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid == child->pid) {
            child->ended = true;
            child->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        }
    }
    return pid == 0;
}

static void end_descendants(struct child *child, int signal, const sigset_t *awaited)
{
    const gint64 deadline = g_get_monotonic_time() + KEEPER_GRACE_SECONDS * G_USEC_PER_SEC;
    const struct timespec pause = { .tv_nsec = 50000000 };

    for (bool first = true; reap(child) && g_get_monotonic_time() < deadline; first = false) {
        /* A second TERM would make a launcher abandon its remote ranks. */
        if (first || signal == SIGKILL)
            signal_descendants(signal);
        sigtimedwait(awaited, NULL, &pause);
    }
}

G_GNUC_NORETURN static void give_up(const char *what)
{
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", what, g_strerror(errno));
    _exit(EXIT_CANNOT_RUN);
}

void keeper_main(pid_t runner, const char *folder, char *const *argv, char *const *environment)
{
    struct child child = { .status = 128 + SIGKILL };
    sigset_t awaited, none;

    sigemptyset(&none);
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    if (sigprocmask(SIG_BLOCK, &awaited, NULL) != 0 || setsid() < 0 ||
        prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 ||
        getppid() != runner || chdir(folder) != 0 || (child.pid = fork()) < 0)
        give_up(argv[0]);
    if (child.pid == 0) {
        /* In a group of its own, a command that signals its whole group spares the keeper. */
        if (setpgid(0, 0) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
            execvpe(argv[0], argv, environment);
        give_up(argv[0]);
    }

    while (!child.ended && sigwaitinfo(&awaited, NULL) != SIGTERM)
        reap(&child);
    end_descendants(&child, SIGTERM, &awaited);
    end_descendants(&child, SIGKILL, &awaited);
    _exit(child.status);
}
