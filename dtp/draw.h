/* Draws a random tree with a given number of elements, none of which overlap. */
#ifndef DTP_DRAW_H
#define DTP_DRAW_H

#include "dtp/layout.h"

/* Returns a type of which `*repeat` items hold `elements`, and whose items never overlap however
 * many there are.  The caller checks the size. */
const struct dtp_node *dtp_draw(struct dtp_tree *tree, struct dtp_chooser *chooser, size_t elements,
                                const struct dtp_layout_rules *rules, size_t *repeat);

#endif
