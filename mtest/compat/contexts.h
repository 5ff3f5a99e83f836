/* The context ids that MTestCommRandomize holds. */
#ifndef MTEST_COMPAT_CONTEXTS_H
#define MTEST_COMPAT_CONTEXTS_H

void mtest_compat_release_contexts(void);

#endif
