/* -report with a -known of its own: judges a stored run's failures anew, and launches nothing. */
#ifndef RUNNER_REPORT_REHEARING_H
#define RUNNER_REPORT_REHEARING_H

#include "runner/known/rules.h"
#include "runner/store/run_info.h"

struct rehearing {
    const struct known *known;
    const struct run_info *run;
    const GPtrArray *traces;
    GHashTable *rules; /* that excuse failures, by their ids */
    char *reason;
};

void rehearing_open(struct rehearing *rehearing, const struct known *known,
                    const struct run_info *run, const GPtrArray *traces);
/* Takes the verdicts in the journal's order. The result lasts until the next call. */
struct verdict rehearing_judge(struct rehearing *rehearing, const struct verdict *stored);
void rehearing_clear(struct rehearing *rehearing);

#endif
