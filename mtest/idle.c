#include "mtest/idle.h"

#include <stdio.h>
#include <string.h>

#include "mtest/world.h"

/* It stays in the cache between its copy and its comparison. */
enum { PIECE_BYTES = 256 << 10 };

static struct {
    char owner[DTP_MAX_ID];
    struct mtest_verdict verdict;
} damage;
static size_t failures;

/* The offset of the first byte that is not filler, or else the size. */
static size_t find_write(const struct mtest_allocation *allocation, unsigned char filler)
{
    static unsigned char copy[PIECE_BYTES];
    const bool is_copied = !gpu_kind_cpu_can_touch(allocation->kind);

    for (size_t start = 0; start < allocation->size; start += PIECE_BYTES) {
        const size_t rest = allocation->size - start;
        const size_t length = rest < PIECE_BYTES ? rest : PIECE_BYTES;
        const unsigned char *piece = is_copied ? copy : allocation->base + start;
        size_t good = 0;

        if (is_copied && gpu_copy(copy, allocation->base + start, length) != GPU_OK) {
            mtest_fail_on_gpu("an idle buffer cannot be copied");
            break;
        }
        if (piece[0] == filler && memcmp(piece, piece + 1, length - 1) == 0)
            continue;
        while (good < length - 1 && piece[good] == filler)
            good++;
        return start + good;
    }
    return allocation->size;
}

void mtest_idle_check(const struct mtest_allocation *allocation, struct mtest_idle_watch *watch)
{
    if (!*watch->owner || mtest_idle_is_damaged())
        return;

    const size_t offset = find_write(allocation, watch->filler);

    if (offset == allocation->size)
        return;
    memcpy(damage.owner, watch->owner, sizeof damage.owner);
    damage.verdict =
        (struct mtest_verdict){ .outcome = MTEST_FAIL, .reason.symptom = MTEST_WRITTEN_LATE };
    snprintf(damage.verdict.reason.message, sizeof damage.verdict.reason.message,
             "rank %d: %s buffer (%s): written after its cell had ended, from offset %td on%s%s",
             mtest_world()->rank, watch->name, gpu_kind_name(allocation->kind),
             (ptrdiff_t)(offset - watch->offset), *mtest_current_id() ? "; found during " : "",
             mtest_current_id());
    *watch->owner = '\0';
}

bool mtest_idle_is_damaged(void)
{
    return *damage.owner;
}

void mtest_idle_report(void)
{
    mtest_share_first(mtest_idle_is_damaged(), &damage, sizeof damage);
    if (mtest_world()->rank == 0)
        mtest_verdict_report(damage.owner, &damage.verdict, 0);
    *damage.owner = '\0';
    failures++;
}

size_t mtest_idle_failures(void)
{
    return failures;
}
