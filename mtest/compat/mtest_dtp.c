#include "mtest/compat/mtest_dtp.h"

#include "mtest/compat/gaps.h"
#include "mtest/compat/object.h"
#include "mtest/world.h"

static void allocate(struct mtest_obj *obj, MPI_Aint size)
{
    MTestMalloc(size, obj->memtype, &obj->buf_h, &obj->buf, obj->device);
    obj->allocated = true;
}

static void release(struct mtest_obj *obj)
{
    if (!obj->allocated)
        return;
    MTestFree(obj->memtype, obj->buf_h, obj->buf);
    obj->buf = obj->buf_h = NULL;
    obj->allocated = false;
}

static void to_host(const struct mtest_obj *obj)
{
    MTestCopyContent(obj->buf, obj->buf_h, obj->dtp_obj.DTP_bufsize, obj->memtype);
}

static void from_host(const struct mtest_obj *obj)
{
    MTestCopyContent(obj->buf_h, obj->buf, obj->dtp_obj.DTP_bufsize, obj->memtype);
}

void MTest_dtp_obj_start(struct mtest_obj *obj, const char *name, DTP_pool_s pool,
                         mtest_mem_type_e memtype, int device, bool use_max_buffer)
{
    *obj = (struct mtest_obj){ .memtype = memtype,
                               .maxbufsize = (MPI_Aint)mtest_max_buffer(1 << 30),
                               .name = name,
                               .pool = pool,
                               .device = device,
                               .use_max_buffer = use_max_buffer };
    if (use_max_buffer)
        allocate(obj, obj->maxbufsize);
}

void MTest_dtp_obj_finish(struct mtest_obj *obj)
{
    release(obj);
}

int MTest_dtp_create(struct mtest_obj *obj, bool alloc)
{
    if (DTP_obj_create(obj->pool, &obj->dtp_obj, obj->maxbufsize) != DTP_SUCCESS)
        return 1;
    if (obj->use_max_buffer) {
        to_host(obj);
        mtest_gaps_fill(obj->dtp_obj, obj->buf_h, obj->buf);
    } else if (alloc) {
        allocate(obj, obj->dtp_obj.DTP_bufsize);
        mtest_gaps_fill_buffer(obj->dtp_obj, obj->buf_h);
        from_host(obj);
    }
    return 0;
}

int MTest_dtp_destroy(struct mtest_obj *obj)
{
    const int status = DTP_obj_free(obj->dtp_obj);

    obj->dtp_obj.priv = NULL;
    if (!obj->use_max_buffer)
        release(obj);
    return status != DTP_SUCCESS;
}

int MTest_dtp_init(struct mtest_obj *obj, int start, int stride, MPI_Aint count)
{
    /* The elements past a partial count keep what MPI wrote there. */
    if (obj->dtp_obj.priv && (size_t)count < obj->dtp_obj.priv->layout.count)
        to_host(obj);
    if (DTP_obj_buf_init(obj->dtp_obj, obj->buf_h, start, stride, count) != DTP_SUCCESS)
        return 1;
    from_host(obj);
    return 0;
}

int MTest_dtp_check(struct mtest_obj *obj, int start, int stride, MPI_Aint count,
                    struct mtest_obj *other, bool verbose)
{
    to_host(obj);
    if (mtest_dtp_check(obj->dtp_obj, obj->buf_h, start, stride, count, verbose) == DTP_SUCCESS)
        return 0;
    if (verbose)
        MTest_dtp_print_desc(obj);
    if (verbose && other)
        MTest_dtp_print_desc(other);
    return 1;
}

void MTest_dtp_print_desc(struct mtest_obj *obj)
{
    printf("%s (%s): %s\n", obj->name, MTest_memtype_name(obj->memtype),
           DTP_obj_get_description(obj->dtp_obj));
}
