#include "runner/cell.h"

#include "dtp/matrix.h"
#include "dtp/signature.h"

#include <string.h>

const char *const status_names[] = { "pass", "skip", "fail", "crash", "timeout", "blocked", NULL };

struct cell *cell_new(const char *id)
{
    size_t size = strlen(id) + 1;
    struct cell *cell = g_malloc0(sizeof *cell + size);

    cell->status = STATUS_PENDING;
    memcpy(cell->id, id, size);
    return cell;
}

static const char *end_of_name(const char *id)
{
    const char *axes = strstr(id, "/np=");

    return axes ? axes : id + strlen(id);
}

char *id_test(const char *id)
{
    return g_strndup(id, end_of_name(id) - id);
}

char **id_axes(const char *id)
{
    const char *end = end_of_name(id);

    return g_strsplit(*end ? end + 1 : end, "/", -1);
}

guint64 type_extent(const char *name)
{
    char problem[128];
    const struct dtp_type *type = *name ? dtp_signature_parse(name, problem, sizeof problem) : NULL;

    return type ? type->extent : sizeof(int);
}

guint64 id_bytes(const char *id)
{
    char type[DTP_MAX_ID], count[DTP_MAX_ID];

    dtp_id_value(id, "type", type);
    dtp_id_value(id, "count", count);
    return g_ascii_strtoull(count, NULL, 10) * type_extent(type);
}

bool id_has_axis(const char *id, const char *key_and_value)
{
    size_t length = strlen(key_and_value);

    for (const char *slash = strchr(id, '/'); slash; slash = strchr(slash + 1, '/')) {
        if (strncmp(slash + 1, key_and_value, length) == 0 &&
            (slash[1 + length] == '/' || slash[1 + length] == '\0'))
            return true;
    }
    return false;
}
