#include "dtp/choices.h"

#include <stdio.h>
#include <stdlib.h>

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

void dtp_choices_format(const struct dtp_choices *choices, char *text, size_t size)
{
    size_t count = choices->count, length = 0;

    while (count > 0 && choices->values[count - 1] == 0)
        count--;
    snprintf(text, size, "0");
    for (size_t i = 0; i < count && length + sizeof ".65535" <= size; i++)
        length +=
            snprintf(text + length, size - length, "%s%u", i > 0 ? "." : "", choices->values[i]);
}

struct dtp_choices dtp_choices_parse(const char *text)
{
    struct dtp_choices choices = { .count = 0 };

    for (char *rest = NULL; *text && choices.count < DTP_MAX_CHOICES;
         text = *rest ? rest + 1 : rest)
        choices.values[choices.count++] = (uint16_t)strtoul(text, &rest, 10);
    return choices;
}
