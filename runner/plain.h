/* Runs a program that speaks no events: one launch, one cell, judged by its output. */
#ifndef RUNNER_PLAIN_H
#define RUNNER_PLAIN_H

#include "runner/run.h"

void plain_run(struct run *run, const struct job *job);

/* The variables that a plain program gets. */
GPtrArray *plain_settings(const struct options *options, const char *gpu, const struct job *job);

#endif
