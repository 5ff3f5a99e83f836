/* A recorded sequence of random choices. Any sequence can be replayed, and smaller values give
 * simpler results, so a failing one can be shrunk by editing it. */
#ifndef DTP_CHOICES_H
#define DTP_CHOICES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DTP_MAX_CHOICES = 128 };

struct dtp_choices {
    uint16_t values[DTP_MAX_CHOICES];
    size_t count;
};

struct dtp_chooser {
    uint64_t key;
    const struct dtp_choices *replay; /* null to draw from the key; zeroes follow its end */
    struct dtp_choices made;
};

/* A number below `limit`, which is from 1 to 65536. Past DTP_MAX_CHOICES it is 0. */
size_t dtp_choose(struct dtp_chooser *chooser, size_t limit);

/* As "3.0.5", without the zeroes at the end. Text that does not fit is cut at a value. */
void dtp_choices_format(const struct dtp_choices *choices, char *text, size_t size);
struct dtp_choices dtp_choices_parse(const char *text);

#endif
