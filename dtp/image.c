#include "dtp/image.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_ELEMENT = 64 };

const char *dtp_region_name(enum dtp_region region)
{
    static const char *const names[] = { "payload", "input", "gap", "guard" };

    return names[region];
}

/* Finds the next stretch [*start, *end) of filler, at or after *end. */
static bool next_filler(const struct dtp_image *image, size_t *start, size_t *end)
{
    size_t at = *end;

    while (at < image->size) {
        size_t stop = image->size;
        size_t resume = image->size;

        for (size_t i = 0; i < image->message_count; i++) {
            const struct dtp_message *message = &image->messages[i];
            const size_t low = message->origin + message->layout->low;
            const size_t high = message->origin + message->layout->high;

            if (high > low && low >= at && low < stop) {
                stop = low;
                resume = high;
            }
        }
        if (stop > at) {
            *start = at;
            *end = stop;
            return true;
        }
        at = resume;
    }
    return false;
}

void dtp_image_fill(const struct dtp_image *image, unsigned char *bytes)
{
    for (size_t start = 0, end = 0; next_filler(image, &start, &end);)
        memset(bytes + start, image->filler, end - start);
    for (size_t i = 0; i < image->message_count; i++) {
        const struct dtp_message *message = &image->messages[i];

        dtp_layout_fill(message->layout, &message->before.content, message->before.first,
                        bytes + message->origin);
    }
}

static size_t count_wrong(const struct dtp_message *message, const struct dtp_run *run,
                          const unsigned char *bytes, size_t *first_bad)
{
    return dtp_layout_count_wrong(message->layout, &run->content, run->first,
                                  bytes + message->origin, first_bad);
}

static void describe_element(const struct dtp_message *message, size_t element,
                             const unsigned char *bytes, struct dtp_damage *damage)
{
    const struct dtp_type *type = message->layout->base;
    unsigned char expected[LARGEST_ELEMENT];
    size_t ignored = 0;

    damage->region = message->fate == DTP_KEPT ? DTP_INPUT : DTP_PAYLOAD;
    damage->element = element;
    damage->offset = message->origin + dtp_layout_offset(message->layout, element);
    damage->unwritten = count_wrong(message, &message->before, bytes, &ignored) == 0;
    dtp_generate(&message->after.content, message->after.first + element, 1, expected);
    dtp_format(type, expected, damage->expected, sizeof damage->expected);
    dtp_format(type, bytes + damage->offset, damage->found, sizeof damage->found);
}

bool dtp_image_check_messages(const struct dtp_image *image, const unsigned char *bytes,
                              struct dtp_damage *damage)
{
    damage->count = 0;
    for (size_t i = 0; i < image->message_count; i++) {
        const struct dtp_message *message = &image->messages[i];
        size_t first_bad = 0;
        size_t wrong = 0;

        if (message->fate != DTP_UNDEFINED)
            wrong = count_wrong(message, &message->after, bytes, &first_bad);
        if (wrong > 0 && damage->count == 0) {
            damage->message = i;
            describe_element(message, first_bad, bytes, damage);
        }
        damage->count += wrong;
    }
    return damage->count == 0;
}

static bool all_equal(const unsigned char *bytes, size_t size, unsigned char value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

bool dtp_image_check_filler(const struct dtp_image *image, const unsigned char *bytes,
                            struct dtp_damage *damage)
{
    damage->count = 0;
    for (size_t start = 0, end = 0; next_filler(image, &start, &end);) {
        if (all_equal(bytes + start, end - start, image->filler))
            continue;
        for (size_t at = start; at < end; at++) {
            if (bytes[at] != image->filler && damage->count++ == 0)
                damage->offset = at;
        }
    }
    if (damage->count == 0)
        return true;
    damage->region =
        damage->offset >= image->low && damage->offset < image->high ? DTP_GAP : DTP_GUARD;
    snprintf(damage->expected, sizeof damage->expected, "0x%02x", image->filler);
    snprintf(damage->found, sizeof damage->found, "0x%02x", bytes[damage->offset]);
    return false;
}
