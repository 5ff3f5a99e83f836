/* Moves a message's elements between their places and a plain array, a cache-sized piece at a
 * time. It walks runs, strides and tables of offsets, and decides nothing per element. */
#ifndef DTP_WALK_H
#define DTP_WALK_H

#include "dtp/layout.h"

/* Each handles elements `first` and on, as a plain array that needs no alignment. */
typedef void dtp_producer(void *context, size_t first, size_t count, void *elements);
typedef void dtp_consumer(void *context, size_t first, size_t count, const void *elements);

/* On the first `count` elements of the message at `origin`, with their trailing padding. */
void dtp_scatter(const struct dtp_layout *layout, size_t count, void *origin, dtp_producer *produce,
                 void *context);
void dtp_gather(const struct dtp_layout *layout, size_t count, const void *origin,
                dtp_consumer *consume, void *context);

/* To and from one plain array. These touch no trailing padding, which an MPI's own buffer may lack.
 */
void dtp_pack(const struct dtp_layout *layout, const void *origin, void *array);
void dtp_unpack(const struct dtp_layout *layout, const void *array, void *origin);

#endif
