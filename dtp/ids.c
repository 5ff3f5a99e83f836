/* Cell ids. Users store them in globs and baselines, so their form is fixed. */
#include "dtp/matrix.h"

#include <stdio.h>
#include <string.h>

/* Once the id is too long, `length` stays past its end. */
static size_t append(char id[DTP_MAX_ID], size_t length, const char *axis, const char *value)
{
    if (length >= DTP_MAX_ID)
        return length;
    return length + (size_t)snprintf(id + length, DTP_MAX_ID - length, "/%s=%s", axis, value);
}

bool dtp_cell_id(const struct dtp_plan *plan, const struct dtp_cell *cell, char id[DTP_MAX_ID])
{
    size_t length = (size_t)snprintf(id, DTP_MAX_ID, "%s/np=%d", plan->test, plan->np);

    if (plan->pair_count > 0) {
        length = append(id, length, "even", plan->pairs[cell->pair].even);
        length = append(id, length, "odd", plan->pairs[cell->pair].odd);
    }
    if (cell->type)
        length = append(id, length, "type", cell->type->name);
    if (plan->sized) {
        char count[24];

        snprintf(count, sizeof count, "%zu", cell->count);
        length = append(id, length, "count", count);
    }
    for (size_t i = 0; i < plan->axis_count; i++) {
        const struct dtp_axis *axis = &plan->axes[i];

        if (axis->always_in_id || strcmp(cell->values[i], axis->values[0]) != 0)
            length = append(id, length, axis->name, cell->values[i]);
    }
    return length < DTP_MAX_ID;
}
