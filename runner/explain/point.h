/* A cell's coordinates, for changing one at a time: a JSON object of strings, with "test" first. */
#ifndef RUNNER_EXPLAIN_POINT_H
#define RUNNER_EXPLAIN_POINT_H

#include "dtp/layout.h"
#include "runner/values.h"

json_t *point_parse(const char *id);
char *point_id(const json_t *point);
guint64 point_number(const json_t *point, const char *axis);
bool point_is(const json_t *point, const char *axis, const char *value);

/* Each gives a changed copy. A null value leaves the axis out. Another type keeps the payload. */
json_t *point_with(const json_t *point, const char *axis, const char *value);
json_t *point_with_number(const json_t *point, const char *axis, guint64 number);

const struct dtp_type *point_type(const json_t *point);
/* The layout of its shape. False if it has none, or one that does not fit. */
bool point_layout(const json_t *point, struct dtp_layout *layout);

#endif
