/* The gaps of a pool's objects. Tests bring their own buffers, and may check one that they never
 * initialised, so we remember which buffers have had their gaps filled. Thread-safe. */
#ifndef MTEST_COMPAT_GAPS_H
#define MTEST_COMPAT_GAPS_H

#include "dtp/image.h"
#include "mtest/compat/dtpools.h"

/* Overwrites the elements too. */
void mtest_gaps_fill_buffer(DTP_obj_s obj, void *host);
/* Writes no element, since another rank's one-sided call may be doing so. `mirror` is the buffer
 * of which `host` is an up-to-date copy, or `host` itself. */
void mtest_gaps_fill(DTP_obj_s obj, void *host, void *mirror);

/* True as well if the gaps were never filled, or another object has used the buffer since. */
bool mtest_gaps_check(DTP_obj_s obj, const void *host, struct dtp_damage *damage);

void mtest_gaps_forget_object(DTP_obj_s obj);
/* For memory that is freed, whose address may come back. */
void mtest_gaps_forget_memory(const void *host, size_t size);

#endif
