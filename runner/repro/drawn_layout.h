/* The datatypes that an id names, or spells out in its `shape`. */
#ifndef RUNNER_REPRO_DRAWN_LAYOUT_H
#define RUNNER_REPRO_DRAWN_LAYOUT_H

#include "dtp/layout.h"
#include "mtest/protocol.h"
#include "runner/cell/id.h"

struct layouts {
    GPtrArray *distinct; /* of struct dtp_layout; empty if the id has none, or one does not fit */
    GPtrArray *dealt;    /* the same, in the order in which the seats get them */
};

struct layouts layouts_of(const struct cell_id *id);
void layouts_clear(struct layouts *layouts);
typedef struct layouts Layouts;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layouts, layouts_clear)

/* Null if there are none. */
const struct dtp_layout *layouts_at(const struct layouts *layouts, guint rank,
                                    enum mtest_side side);

/* The random filetype that the id's key decides, for layout_free; or null. */
struct dtp_layout *file_layout_of(const struct cell_id *id);
void layout_free(void *layout);

#endif
