#include "dtp/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Longer words are compared by their beginnings. */
enum { LONGEST_WORD = 64 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

size_t dtp_edit_distance(const char *word, const char *other)
{
    const size_t rows = strnlen(word, LONGEST_WORD);
    const size_t columns = strnlen(other, LONGEST_WORD);
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = { { 0 } };

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = least(cost[i - 1][j - 1] + !same_letter(word[i - 1], other[j - 1]),
                               least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(word[i - 1], other[j - 2]) &&
                same_letter(word[i - 2], other[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

const char *dtp_nearest(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t nearest_distance = SIZE_MAX;

    for (; *choices; choices++) {
        const size_t distance = dtp_edit_distance(word, *choices);

        if (distance < nearest_distance) {
            nearest = *choices;
            nearest_distance = distance;
        }
    }
    return nearest;
}
