#include "dtp/choices.h"

#include "dtp/content.h"

size_t dtp_choose(struct dtp_chooser *chooser, size_t limit)
{
    const size_t place = chooser->made.count;
    uint64_t value = 0;

    if (place == DTP_MAX_CHOICES || limit < 2)
        return 0;
    if (!chooser->replay)
        value = dtp_mix(chooser->key, place);
    else if (place < chooser->replay->count)
        value = chooser->replay->values[place];
    chooser->made.values[chooser->made.count++] = (uint16_t)(value % limit);
    return value % limit;
}
