/* A process that stands between the runner and one command, and outlives all its descendants.
 *
 * Launchers give each rank a process group of its own, so no group signal reaches them. The keeper
 * is a subreaper: whatever the command starts stays below it, even when its parent dies.
 */
#ifndef RUNNER_BASE_KEEPER_H
#define RUNNER_BASE_KEEPER_H

#include <glib.h>
#include <sys/types.h>

/* From TERM to KILL, and from KILL to giving up on a process that is stuck in the kernel. */
#define KEEPER_GRACE_SECONDS 3

/* Turns a freshly forked process into the keeper. When the command ends, on SIGTERM, or when the
 * runner dies, it ends every descendant. It exits as the command did, or with 128 + its signal. */
G_GNUC_NORETURN void keeper_main(pid_t runner, const char *folder, char *const *argv,
                                 char *const *environment);

#endif
