/* Tells the runner what the ranks' layouts are like, before a call can end the job. */
#ifndef MTEST_TRAITS_EVENT_H
#define MTEST_TRAITS_EVENT_H

#include <stdbool.h>

bool mtest_has_derived_layout(void);
/* Collective. */
void mtest_traits_report(bool is_root);

#endif
