/* Draws a random tree with a given number of elements, none of which overlap. */
#ifndef DTP_DRAW_H
#define DTP_DRAW_H

#include "dtp/choices.h"
#include "dtp/tree.h"

/* Returns a type of which `*repeat` items hold `elements`, and whose items never overlap however
 * many there are. If `ascending`, no offset is negative or below the one before. */
const struct dtp_node *dtp_draw(struct dtp_tree *tree, struct dtp_chooser *chooser, size_t elements,
                                unsigned depth, bool ascending, size_t *repeat);

#endif
