#include "mtest/axes.h"

#include <string.h>

#include "dtp/content.h"
#include "mtest/comms.h"
#include "mtest/fatal.h"
#include "mtest/parse.h"
#include "mtest/world.h"

enum mtest_layouts {
    MTEST_CONTIGUOUS,
    MTEST_RANDOM,
    MTEST_RANDOM_SEND,
    MTEST_RANDOM_RECV,
    MTEST_BACKWARD
};

#define VALUES(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* In the order of the id, which stored globs rely on: a new axis goes last. Values are in the
 * order of their enums. */
static const struct {
    unsigned flag;
    struct dtp_axis axis;
} library_axes[] = {
    { MTEST_AXIS_ROOT, { .name = "root", .values = VALUES("first", "last"), .in_smoke = true } },
    { MTEST_AXIS_IN_PLACE,
      { .name = "in_place", .values = VALUES("no", "yes"), .in_smoke = true } },
    { MTEST_AXIS_BUFFERS, { .name = "buffers", .values = VALUES("same", "crossed", "split") } },
    { MTEST_NO_PLACEMENT,
      { .name = "position",
        .values = VALUES("inside", "base", "element", "slice"),
        .in_smoke = true,
        .meets_large_sizes = true,
        .costly = "slice" } },
    { MTEST_NO_PLACEMENT,
      { .name = "alloc", .values = VALUES("pool", "fresh"), .costly = "fresh" } },
    { MTEST_AXIS_COMM, { .name = "comm", .values = VALUES("world", "reversed", "split") } },
    { MTEST_AXIS_LAYOUT,
      { .name = "layout",
        .values = VALUES("contiguous", "random", "random_send", "random_recv", "backward"),
        .in_smoke = true,
        .meets_large_sizes = true } },
};

static const char *const mixed_signatures[] = { "MPI_INT:4+MPI_DOUBLE:8",
                                                "MPI_CHAR:3+MPI_DOUBLE:1+MPI_SHORT:2" };

enum { ALL_TYPES = DTP_PREDEFINED_COUNT + sizeof mixed_signatures / sizeof *mixed_signatures };

static const struct dtp_type *const *all_types(void)
{
    static const struct dtp_type *types[ALL_TYPES];

    for (size_t i = 0; i < ALL_TYPES; i++)
        types[i] = i < DTP_PREDEFINED_COUNT
                       ? dtp_types()[i]
                       : mtest_parse_type(mixed_signatures[i - DTP_PREDEFINED_COUNT]);
    return types;
}

static bool excludes(const void *context, const char *axis, const char *value,
                     const char *other_axis, const char *other_value)
{
    enum dtp_op op = DTP_SUM;

    (void)context;
    if (strcmp(axis, "op") != 0 || !dtp_op_find(value, &op))
        return false;
    if (strcmp(other_axis, "type") == 0)
        return !dtp_op_allows(op, mtest_parse_type(other_value));
    /* A reduction has one datatype on all ranks, and a predefined op takes no derived one. */
    return strcmp(other_axis, "layout") == 0 && strcmp(other_value, "contiguous") != 0 &&
           (op != DTP_USER || strchr(other_value, '_'));
}

static void add_axis(struct dtp_plan *plan, struct dtp_axis axis)
{
    if (plan->axis_count == DTP_MAX_AXES)
        mtest_fatal("%s has more than %d axes", plan->test, DTP_MAX_AXES);
    plan->axes[plan->axis_count++] = axis;
}

void mtest_plan(const struct mtest *test, const struct mtest_options *options, int np,
                struct dtp_plan *plan)
{
    *plan = (struct dtp_plan){
        .test = test->name,
        .np = np,
        .level = options->level,
        .pairs = options->pairs,
        .pair_count = options->pair_count,
        .types = options->types,
        .type_count = options->type_count,
        .sized = true,
        .max_bytes = options->max_bytes,
        .counts = options->counts,
        .count_count = options->count_count,
        .excludes = excludes,
    };
    if (plan->type_count == 0) {
        plan->types = all_types();
        plan->type_count = ALL_TYPES;
    }

    if (test->axes & MTEST_AXIS_OP)
        add_axis(plan, (struct dtp_axis){ .name = "op",
                                          .values = dtp_op_names(),
                                          .always_in_id = true,
                                          .in_smoke = true });
    for (size_t i = 0; i < sizeof library_axes / sizeof *library_axes; i++) {
        if ((test->axes ^ MTEST_NO_PLACEMENT) & library_axes[i].flag)
            add_axis(plan, library_axes[i].axis);
    }
    for (const struct dtp_axis *axis = test->own_axes; axis && axis->name; axis++)
        add_axis(plan, *axis);
}

static size_t find_axis(const struct dtp_plan *plan, const char *name)
{
    size_t axis = 0;

    while (axis < plan->axis_count && strcmp(plan->axes[axis].name, name) != 0)
        axis++;
    return axis;
}

static size_t find_value(const struct dtp_axis *axis, const char *value)
{
    for (size_t i = 0; axis->values[i]; i++) {
        if (strcmp(axis->values[i], value) == 0)
            return i;
    }
    mtest_fatal("the axis %s has no value '%s'", axis->name, value);
}

/* The place of the cell's value on an axis; 0, the default, if the test lacks the axis. */
static size_t choice(const struct mtest_setting *setting, const char *name)
{
    const size_t axis = find_axis(setting->plan, name);

    if (axis == setting->plan->axis_count)
        return 0;
    return find_value(&setting->plan->axes[axis], setting->coordinates->values[axis]);
}

bool mtest_is(const struct mtest_cell *c, const char *axis, const char *value)
{
    const struct mtest_setting *setting = (const struct mtest_setting *)c;
    const size_t place = find_axis(setting->plan, axis);

    return place < setting->plan->axis_count &&
           find_value(&setting->plan->axes[place], value) == choice(setting, axis);
}

/* Only the pair's two kinds are used, so that a host/host cell never touches a GPU. */
static void resolve_kinds(struct mtest_setting *setting)
{
    const struct dtp_pair *pair = &setting->plan->pairs[setting->coordinates->pair];
    const int parity = mtest_world()->rank % 2;
    const bool split = mtest_is(&setting->cell, "buffers", "split");
    const bool crossed = mtest_is(&setting->cell, "buffers", "crossed");
    enum gpu_kind kinds[2] = { GPU_HOST, GPU_HOST };

    if (!gpu_kind_parse(pair->even, &kinds[0]) || !gpu_kind_parse(pair->odd, &kinds[1]))
        mtest_fatal("unknown memory pair %s/%s", pair->even, pair->odd);
    setting->send_kind = kinds[split ? 0 : parity];
    setting->recv_kind = kinds[split ? 1 : parity ^ crossed];
}

void mtest_setting_resolve(struct mtest_setting *setting, uint64_t seed)
{
    struct mtest_cell *c = &setting->cell;
    const enum mtest_comm_shape shape = choice(setting, "comm");

    setting->key = dtp_mix_text(seed, c->id);
    setting->op = choice(setting, "op");
    setting->group = mtest_comm_group(shape);
    setting->position = choice(setting, "position");
    setting->fresh = mtest_is(c, "alloc", "fresh");
    const enum mtest_layouts layouts = choice(setting, "layout");

    setting->random_send = layouts != MTEST_CONTIGUOUS && layouts != MTEST_RANDOM_RECV;
    setting->random_recv = layouts != MTEST_CONTIGUOUS && layouts != MTEST_RANDOM_SEND;
    setting->direction = layouts == MTEST_BACKWARD ? DTP_BACKWARD : DTP_FORWARD;
    setting->one_layout = find_axis(setting->plan, "op") < setting->plan->axis_count;
    resolve_kinds(setting);

    c->base = setting->coordinates->type;
    c->count = setting->coordinates->count;
    c->in_place = mtest_is(c, "in_place", "yes");
    c->comm = mtest_comm(shape);
    MTEST_MUST(PMPI_Comm_rank(c->comm, &c->rank));
    MTEST_MUST(PMPI_Comm_size(c->comm, &c->size));
    c->root = mtest_is(c, "root", "last") ? c->size - 1 : 0;
    c->is_root = c->rank == c->root;
}
