/* The promises of the datatype pools, on one rank. With the arguments SIGNATURE COUNT MAXBUFSIZE it
 * draws one object and prints the result. */
#include "dtp/types.h"
#include "mtest/compat/mtest_dtp.h"
#include "mtest/compat/object.h"

enum { COUNT = 210, OBJECTS = 40, MAX_BYTES = 1 << 20 };

static int errs;

#define EXPECT(condition) expect(condition, #condition, __LINE__)

static void expect(bool holds, const char *text, int line)
{
    if (!holds && errs++ < 10)
        printf("line %d: %s\n", line, text);
}

/* Through the MPI's own reading of the datatype. */
static void copy(const void *from, MPI_Aint from_count, MPI_Datatype from_type, void *to,
                 MPI_Aint to_count, MPI_Datatype to_type)
{
    EXPECT(MPI_Sendrecv(from, (int)from_count, from_type, 0, 0, to, (int)to_count, to_type, 0, 0,
                        MPI_COMM_SELF, MPI_STATUS_IGNORE) == MPI_SUCCESS);
}

static void put_ramp(DTP_obj_s obj, char *buf, int start)
{
    int values[COUNT];

    for (int i = 0; i < COUNT; i++)
        values[i] = start + 3 * i;
    copy(values, COUNT, MPI_INT, buf + obj.DTP_buf_offset, obj.DTP_type_count, obj.DTP_datatype);
}

/* A change in the first, a middle or the last element of any type is seen. */
static void test_type(const char *signature)
{
    const size_t elements[] = { 0, COUNT / 2, COUNT - 1 };
    static char buf[MAX_BYTES];
    DTP_pool_s pool;
    DTP_obj_s obj;

    EXPECT(DTP_pool_create(signature, COUNT, 1, &pool) == DTP_SUCCESS);
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++) {
        EXPECT(DTP_obj_create(pool, &obj, MAX_BYTES) == DTP_SUCCESS);
        EXPECT(DTP_obj_buf_init(obj, buf, -5, 3, COUNT) == DTP_SUCCESS);
        EXPECT(DTP_obj_buf_check(obj, buf, -5, 3, COUNT) == DTP_SUCCESS);

        const struct dtp_layout *layout = &obj.priv->layout;

        buf[obj.DTP_buf_offset + dtp_layout_offset(layout, elements[i]) +
            layout->base->second_offset] ^= 1;
        EXPECT(mtest_dtp_check(obj, buf, -5, 3, COUNT, false) == DTP_ERR_OTHER);
        EXPECT(DTP_obj_buf_check(obj, buf, -5, 3, elements[i]) == DTP_SUCCESS);
        EXPECT(DTP_obj_free(obj) == DTP_SUCCESS);
    }
    EXPECT(DTP_pool_free(pool) == DTP_SUCCESS);
}

static void test_conversion(void)
{
    struct {
        int ints[2];
        double real;
    } found[2] = { 0 };
    static char buf[MAX_BYTES];
    DTP_pool_s pool;
    DTP_obj_s obj;

    EXPECT(DTP_pool_create("MPI_INT:2+MPI_DOUBLE:1", 2, 1, &pool) == DTP_SUCCESS);
    EXPECT(DTP_obj_create(pool, &obj, MAX_BYTES) == DTP_SUCCESS);
    EXPECT(DTP_obj_buf_init(obj, buf, 1, -2, 2) == DTP_SUCCESS);
    copy(buf + obj.DTP_buf_offset, obj.DTP_type_count, obj.DTP_datatype, found, 2,
         pool.DTP_base_type);
    EXPECT(found[0].ints[1] == -1 && found[0].real == -3 && found[1].ints[0] == -5);
    EXPECT(DTP_obj_free(obj) == DTP_SUCCESS && DTP_pool_free(pool) == DTP_SUCCESS);
}

static void test_no_false_gap_alarm(DTP_pool_s pool)
{
    const MPI_Aint tight = COUNT * sizeof(int) * 2;
    static char buf[MAX_BYTES];
    DTP_obj_s obj, other;

    EXPECT(DTP_obj_create(pool, &obj, MAX_BYTES) == DTP_SUCCESS);
    EXPECT(DTP_obj_create(pool, &other, tight) == DTP_SUCCESS);
    EXPECT(other.DTP_bufsize <= tight && other.DTP_buf_offset % sizeof(int) == 0);

    memset(buf, 1, obj.DTP_bufsize);
    put_ramp(obj, buf, 4);
    EXPECT(DTP_obj_buf_check(obj, buf, 4, 3, COUNT) == DTP_SUCCESS);

    EXPECT(DTP_obj_buf_init(obj, buf, 4, 3, COUNT / 2) == DTP_SUCCESS);
    EXPECT(DTP_obj_buf_check(obj, buf, 4, 3, COUNT) == DTP_SUCCESS);

    EXPECT(DTP_obj_buf_init(other, buf, 0, 1, COUNT) == DTP_SUCCESS);
    put_ramp(obj, buf, 5);
    EXPECT(DTP_obj_buf_check(obj, buf, 5, 3, COUNT) == DTP_SUCCESS);
    EXPECT(DTP_obj_free(obj) == DTP_SUCCESS && DTP_obj_free(other) == DTP_SUCCESS);
}

/* The data arrives before the target has drawn its object, as a one-sided call's may. */
static void test_window(mtest_mem_type_e memtype)
{
    DTP_pool_s pool, origin_pool;
    struct mtest_obj target;
    DTP_obj_s obj;

    EXPECT(DTP_pool_create("MPI_INT", COUNT, 9, &pool) == DTP_SUCCESS);
    EXPECT(DTP_pool_create("MPI_INT", COUNT, 9, &origin_pool) == DTP_SUCCESS);
    EXPECT(MTEST_CREATE_AND_FREE_DTP_OBJS(pool, 1) == 0);
    EXPECT(DTP_obj_create(origin_pool, &obj, MAX_BYTES) == DTP_SUCCESS);
    EXPECT(DTP_obj_free(obj) == DTP_SUCCESS);
    MTest_dtp_obj_start(&target, "target", pool, memtype, 0, true);
    for (int i = 0; i < OBJECTS; i++) {
        EXPECT(DTP_obj_create(origin_pool, &obj, target.maxbufsize) == DTP_SUCCESS);
        MTestCopyContent(target.buf, target.buf_h, obj.DTP_bufsize, memtype);
        put_ramp(obj, target.buf_h, i);
        MTestCopyContent(target.buf_h, target.buf, obj.DTP_bufsize, memtype);

        EXPECT(MTest_dtp_create(&target, false) == 0);
        EXPECT(strcmp(DTP_obj_get_description(obj), DTP_obj_get_description(target.dtp_obj)) == 0);
        EXPECT(MTest_dtp_check(&target, i, 3, COUNT, NULL, true) == 0);
        EXPECT(MTest_dtp_check(&target, i + 1, 3, COUNT, NULL, false) == 1);
        EXPECT(MTest_dtp_destroy(&target) == 0 && DTP_obj_free(obj) == DTP_SUCCESS);
    }
    MTest_dtp_obj_finish(&target);
    EXPECT(DTP_pool_free(pool) == DTP_SUCCESS && DTP_pool_free(origin_pool) == DTP_SUCCESS);
}

static void test_all(void)
{
    DTP_pool_s pool;

    for (const char *const *name = dtp_type_names(); *name; name++)
        test_type(*name);
    test_type("MPI_CHAR:3+MPI_DOUBLE_INT:2");
    test_conversion();
    EXPECT(DTP_pool_create("MPI_INT", COUNT, 2, &pool) == DTP_SUCCESS);
    EXPECT(pool.DTP_base_type == MPI_INT);
    for (int i = 0; i < OBJECTS; i++)
        test_no_false_gap_alarm(pool);
    EXPECT(DTP_pool_free(pool) == DTP_SUCCESS);
    test_window(MTEST_MEM_TYPE__UNREGISTERED_HOST);
    test_window(MTEST_MEM_TYPE__DEVICE);
    test_window(MTEST_MEM_TYPE__RANDOM);
}

static void draw_one(const char *signature, const char *count, const char *maxbufsize)
{
    DTP_obj_s obj = { 0 };
    DTP_pool_s pool;
    int status = DTP_pool_create(signature, strtol(count, NULL, 10), 1, &pool);

    if (status == DTP_SUCCESS) {
        status = DTP_obj_create(pool, &obj, strtol(maxbufsize, NULL, 10));
        EXPECT(DTP_pool_free(pool) == DTP_SUCCESS);
    }
    printf("result %d: %s\n", status, DTP_obj_get_description(obj));
    if (status == DTP_SUCCESS)
        EXPECT(DTP_obj_free(obj) == DTP_SUCCESS);
}

int main(int argc, char **argv)
{
    MTest_Init(&argc, &argv);
    if (argc == 4)
        draw_one(argv[1], argv[2], argv[3]);
    else
        test_all();
    MTest_Finalize(errs);
    return MTestReturnValue(errs);
}
