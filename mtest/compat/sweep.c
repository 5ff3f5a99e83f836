/* struct dtp_args: the cases that a test's options name, one after the other. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dtp/content.h"
#include "dtp/spelling.h"
#include "mtest/compat/arglist.h"
#include "mtest/compat/memtypes.h"
#include "mtest/fatal.h"
#include "mtest/kinds.h"
#include "mtest/parse.h"
#include "mtest/world.h"

enum { ELEMENTS_PER_CASE = 64000, LONG_NAME = 8 };

struct numbers {
    int *values;
    int count;
};

struct mtest_sweep {
    enum mtest_dtp_mode mode;
    bool many; /* a sweep, and not one case */
    char **types;
    int type_count;
    struct numbers counts;
    int recvcnt; /* of one case */
    int fewest_objects;
    int most_objects;
    int repeat;
    unsigned seed;

    struct mtest_kind_pairs pairs;
    unsigned result_kinds;
    bool random; /* each case draws one of the pairs */
    size_t next;
};

/* A test may have options of its own, so only a word that is close to one of ours is refused. */
static void refuse_near_misses(const MTestArgList *list)
{
    static const char *const names[] = { "type",       "typelist",  "count",   "counts",
                                         "sendcnt",    "recvcnt",   "seed",    "testsize",
                                         "testsizes",  "repeat",    "memtype", "evenmemtype",
                                         "oddmemtype", "sendmem",   "recvmem", "origmem",
                                         "targetmem",  "resultmem", NULL };

    for (size_t i = 0; i < list->count; i++) {
        const char *key = list->args[i].key;
        const char *nearest = dtp_nearest(key, names);
        const size_t slips = strlen(nearest) < LONG_NAME ? 1 : 2;

        if (strcmp(key, nearest) != 0 && dtp_edit_distance(key, nearest) <= slips)
            mtest_usage_error("unknown option '-%s'; did you mean '-%s'?", key, nearest);
    }
}

static int read_number(MTestArgList *list, const char *key, int least, int otherwise)
{
    const char *text = MTestArgListSearch(list, key);

    return text ? (int)mtest_arg_number(key, text, least, INT_MAX) : otherwise;
}

static struct numbers read_numbers(MTestArgList *list, const char *key, int least, int most)
{
    struct numbers numbers = { 0 };
    char **words = MTestParseStringList(MTestArgListGetString(list, key), &numbers.count);

    numbers.values = mtest_resize(NULL, numbers.count, sizeof *numbers.values);
    for (int i = 0; i < numbers.count; i++)
        numbers.values[i] = (int)mtest_arg_number(key, words[i], least, most);
    free(words);
    return numbers;
}

static const char *first_given(MTestArgList *list, const char *key, const char *otherwise)
{
    return MTestArgListSearch(list, key) ? key : otherwise;
}

static void read_counts(struct mtest_sweep *sweep, MTestArgList *list)
{
    const bool pt2pt = sweep->mode == MTEST_DTP_PT2PT;
    const char *key =
        first_given(list, "counts", first_given(list, "count", pt2pt ? "sendcnt" : "count"));
    const struct numbers counts =
        read_numbers(list, key, 0, pt2pt && sweep->many ? INT_MAX / 2 : INT_MAX);

    sweep->counts = counts;
    sweep->recvcnt = read_number(list, "recvcnt", 0, counts.values[0]);
}

static void read_pool_options(struct mtest_sweep *sweep, MTestArgList *list)
{
    const char *types = MTestArgListGetString(list, first_given(list, "typelist", "type"));
    const char *key = first_given(list, "testsize", sweep->many ? "testsizes" : "testsize");
    const struct numbers sizes =
        read_numbers(list, first_given(list, "testsizes", key), 1, INT_MAX);

    sweep->fewest_objects = sizes.values[0];
    sweep->most_objects = sizes.values[sizes.count - 1];
    free(sizes.values);
    if (sizes.count > 2 || sweep->fewest_objects > sweep->most_objects)
        mtest_usage_error("-testsizes needs MIN or MIN,MAX, with MIN no larger than MAX");
    sweep->types = MTestParseStringList(types, &sweep->type_count);
    for (int i = 0; i < sweep->type_count; i++)
        mtest_parse_type(sweep->types[i]);
    sweep->seed = read_number(list, "seed", INT_MIN, 0);
}

static unsigned read_kinds(struct mtest_sweep *sweep, MTestArgList *list, const char *key)
{
    if (!MTestArgListSearch(list, key))
        return 0;

    const mtest_mem_type_e type = MTestArgListGetMemType(list, key);

    sweep->random |= type == MTEST_MEM_TYPE__RANDOM;
    if (type == MTEST_MEM_TYPE__RANDOM || type == MTEST_MEM_TYPE__ALL)
        return MTEST_MATRIX_KINDS;
    return 1U << mtest_kind_of(type);
}

/* Leaves the pairs alone if none has device memory. */
static void keep_device_pairs(struct mtest_kind_pairs *pairs)
{
    size_t kept = 0;

    for (size_t i = 0; i < pairs->count; i++) {
        if (pairs->even[i] == GPU_DEVICE || pairs->odd[i] == GPU_DEVICE) {
            pairs->even[kept] = pairs->even[i];
            pairs->odd[kept++] = pairs->odd[i];
        }
    }
    if (kept > 0)
        pairs->count = kept;
}

static void read_memory(struct mtest_sweep *sweep, MTestArgList *list)
{
    const bool rma = sweep->mode >= MTEST_DTP_RMA;
    const bool pt2pt = sweep->mode == MTEST_DTP_PT2PT;
    const unsigned both = read_kinds(sweep, list, "memtype");
    const unsigned result =
        sweep->mode == MTEST_DTP_GACC ? read_kinds(sweep, list, "resultmem") : 0;
    struct mtest_kind_options memory = { .both = both ? both : MTEST_HOST_ONLY };

    memory.even = read_kinds(sweep, list, rma ? "origmem" : pt2pt ? "sendmem" : "evenmemtype");
    memory.odd = read_kinds(sweep, list, rma ? "targetmem" : pt2pt ? "recvmem" : "oddmemtype");
    /* A test that is given no memory option is no part of the matrix. */
    memory.allowed =
        both || result || memory.even || memory.odd ? mtest_allowed_kinds() : MTEST_HOST_ONLY;
    sweep->pairs = mtest_choose_pairs(&memory);
    sweep->result_kinds = sweep->mode == MTEST_DTP_GACC
                              ? (result ? result : memory.both) & memory.allowed
                              : memory.allowed;
    if (sweep->random)
        keep_device_pairs(&sweep->pairs);
}

/* With no case to run, the test would pass. */
static _Noreturn void skip_test(void)
{
    if (mtest_world()->size == 0)
        mtest_world_start(&(struct mtest_start){ .thread_level = MPI_THREAD_SINGLE }, NULL, NULL);
    if (mtest_world()->rank == 0)
        puts(" Test Skipped");
    if (fflush(stdout) != 0)
        mtest_fatal("the verdict cannot be written");
    mtest_world_end(NULL);
    exit(0);
}

static void start(struct dtp_args *args, enum mtest_dtp_mode mode, MTestArgList *list)
{
    struct mtest_sweep *sweep = mtest_resize(NULL, 1, sizeof *sweep);

    *args = (struct dtp_args){ .sweep = sweep };
    refuse_near_misses(list);
    *sweep = (struct mtest_sweep){
        .mode = mode,
        .many = MTestArgListSearch(list, "counts") || MTestArgListSearch(list, "typelist"),
        .type_count = 1,
        .counts.count = 1,
        .repeat = read_number(list, "repeat", 1, 1),
    };
    if (mode != MTEST_COLL_NOCOUNT)
        read_counts(sweep, list);
    if (mode >= MTEST_DTP_COLL)
        read_pool_options(sweep, list);
    read_memory(sweep, list);
    MTestArgListDestroy(list);
    if (sweep->pairs.count == 0 || sweep->result_kinds == 0)
        skip_test();
}

void dtp_args_init(struct dtp_args *args, enum mtest_dtp_mode mode, int argc, char *argv[])
{
    start(args, mode, MTestArgListCreate(argc, argv));
}

void dtp_args_init_arg(struct dtp_args *args, enum mtest_dtp_mode mode, const char *words)
{
    start(args, mode, MTestArgListCreate_arg(words));
}

/* Takes the lowest digit off a number whose digits each have a base of their own. */
static size_t take_digit(size_t *number, size_t base)
{
    const size_t digit = *number % base;

    *number /= base;
    return digit;
}

static int object_count(const struct mtest_sweep *sweep, int count)
{
    const int wanted = count > 0 ? ELEMENTS_PER_CASE / count + 1 : sweep->most_objects;

    if (wanted < sweep->fewest_objects)
        return sweep->fewest_objects;
    return wanted < sweep->most_objects ? wanted : sweep->most_objects;
}

static void set_memory(struct dtp_args *args, size_t pair, size_t round)
{
    const struct mtest_sweep *sweep = args->sweep;
    const enum gpu_kind even = sweep->pairs.even[pair];
    const enum gpu_kind odd = sweep->pairs.odd[pair];

    /* The modes' first two fields are a common initial sequence. */
    args->u.coll.evenmem = mtest_memtype_of(even);
    args->u.coll.oddmem = mtest_memtype_of(odd);
    /* Over the 16 pairs, the result meets each kind on either side. */
    if (sweep->mode == MTEST_DTP_GACC)
        args->u.rma.resultmem =
            mtest_memtype_of(mtest_nth_kind(sweep->result_kinds, round + even + odd));
}

bool dtp_args_get_next(struct dtp_args *args)
{
    struct mtest_sweep *sweep = args->sweep;
    const bool pt2pt = sweep->mode == MTEST_DTP_PT2PT;
    size_t rest = sweep->next;
    const size_t pair = sweep->random ? dtp_mix(sweep->seed, rest) % sweep->pairs.count
                                      : take_digit(&rest, sweep->pairs.count);
    const size_t round = rest;
    const bool twice = take_digit(&rest, pt2pt && sweep->many ? 2 : 1);
    const size_t count = take_digit(&rest, sweep->counts.count);
    const size_t type = take_digit(&rest, sweep->type_count);

    if (rest >= (size_t)sweep->repeat)
        return false;
    args->count = sweep->counts.values ? sweep->counts.values[count] : 0;
    if (sweep->types) {
        args->basic_type = sweep->types[type];
        args->seed = (int)(sweep->seed + sweep->next + sweep->many);
        args->testsize = object_count(sweep, args->count);
    }
    if (pt2pt)
        args->u.pt2pt.recvcnt = sweep->many ? args->count * (twice ? 2 : 1) : sweep->recvcnt;
    set_memory(args, pair, round);
    sweep->next++;
    return true;
}

void dtp_args_finalize(struct dtp_args *args)
{
    free(args->sweep->types);
    free(args->sweep->counts.values);
    free(args->sweep);
    args->sweep = NULL;
}
