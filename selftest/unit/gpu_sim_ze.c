/* The Level Zero face is strict, seen through the tables that it gives a loader. */
#include "selftest/unit/gpu_testing.h"

#include <level_zero/ze_ddi.h>

static ze_dditable_t ze;
static ze_context_handle_t context;
static ze_device_handle_t devices[3];
static uint32_t device_count = 3;
static unsigned char *pinned;

static const ze_device_mem_alloc_desc_t on_device = {
    .stype = ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC,
};
static const ze_command_queue_desc_t lazy = { .stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC };

static int start(void **state)
{
    (void)state;
    const ze_api_version_t version = ZE_API_VERSION_CURRENT;
    const ze_context_desc_t plain = { .stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC };
    const ze_host_mem_alloc_desc_t on_host = { .stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC };
    ze_driver_handle_t driver;
    set_sim_size("3", "64M");
    return setenv("ZE_AFFINITY_MASK", "2,0", 1) || zeGetGlobalProcAddrTable(version, &ze.Global) ||
           zeGetDriverProcAddrTable(version, &ze.Driver) ||
           zeGetDeviceProcAddrTable(version, &ze.Device) ||
           zeGetContextProcAddrTable(version, &ze.Context) ||
           zeGetMemProcAddrTable(version, &ze.Mem) ||
           zeGetCommandListProcAddrTable(version, &ze.CommandList) ||
           zeGetCommandQueueProcAddrTable(version, &ze.CommandQueue) ||
           zeGetEventPoolProcAddrTable(version, &ze.EventPool) ||
           zeGetEventProcAddrTable(version, &ze.Event) || ze.Global.pfnInit(0) ||
           ze.Driver.pfnGet(&(uint32_t){ 1 }, &driver) ||
           ze.Device.pfnGet(driver, &device_count, devices) ||
           ze.Context.pfnCreate(driver, &plain, &context) ||
           ze.Mem.pfnAllocHost(context, &on_host, MIB, 0, (void **)&pinned);
}

static ze_result_t fill(ze_command_list_handle_t list, void *to, size_t size,
                        ze_event_handle_t signal)
{
    return ze.CommandList.pfnAppendMemoryFill(list, to, "x", 1, size, signal, 0, NULL);
}

static void an_immediate_list_waits_for_its_event(void **state)
{
    (void)state;
    ze_command_list_handle_t list;
    ze_event_pool_handle_t pool;
    ze_event_handle_t event;
    assert_ok(ze.CommandList.pfnCreateImmediate(context, devices[0], &lazy, &list));
    assert_ok(ze.EventPool.pfnCreate(context, &(ze_event_pool_desc_t){ .count = 1 }, 0, 0, &pool));
    assert_ok(ze.Event.pfnCreate(pool, &(ze_event_desc_t){ .index = 0 }, &event));
    assert_int_equal(ze.Event.pfnQueryStatus(event), ZE_RESULT_NOT_READY);
    *pinned = 0;
    assert_ok(fill(list, pinned, 1, event));
    assert_int_equal(*pinned, 0);
    assert_ok(ze.Event.pfnQueryStatus(event));
    assert_int_equal(*pinned, 'x');
}

static void a_closed_list_waits_for_its_queue(void **state)
{
    (void)state;
    ze_command_list_handle_t list;
    ze_command_queue_handle_t queue;
    const ze_command_list_desc_t plain = { .stype = ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC };
    assert_ok(ze.CommandList.pfnCreate(context, devices[0], &plain, &list));
    assert_ok(ze.CommandQueue.pfnCreate(context, devices[0], &lazy, &queue));
    *pinned = 0;
    assert_ok(fill(list, pinned, 1, NULL));
    assert_int_equal(ze.CommandQueue.pfnExecuteCommandLists(queue, 1, &list, NULL),
                     ZE_RESULT_ERROR_INVALID_ARGUMENT);
    assert_ok(ze.CommandList.pfnClose(list));
    assert_ok(ze.CommandQueue.pfnExecuteCommandLists(queue, 1, &list, NULL));
    assert_int_equal(*pinned, 0);
    assert_ok(ze.CommandQueue.pfnSynchronize(queue, UINT64_MAX));
    assert_int_equal(*pinned, 'x');
}

static void misuse_is_refused(void **state)
{
    (void)state;
    ze_command_list_handle_t list;
    void *memory;
    assert_int_equal(ze.Mem.pfnAllocDevice(context, &on_device, 0, 0, devices[1], &memory),
                     ZE_RESULT_ERROR_UNSUPPORTED_SIZE);
    assert_int_equal(ze.Mem.pfnAllocDevice(context, &on_device, 1, 3, devices[1], &memory),
                     ZE_RESULT_ERROR_UNSUPPORTED_ALIGNMENT);
    assert_ok(ze.Mem.pfnAllocDevice(context, &on_device, 1, 0, devices[1], &memory));
    assert_ok(ze.CommandList.pfnCreateImmediate(context, devices[0], &lazy, &list));
    assert_int_equal(fill(list, memory, 1, NULL), ZE_RESULT_ERROR_INVALID_ARGUMENT);
    assert_int_equal(fill(list, pinned + 1, MIB, NULL), ZE_RESULT_ERROR_INVALID_ARGUMENT);
    assert_ok(ze.Mem.pfnFree(context, memory));
    assert_int_equal(ze.Mem.pfnFree(context, memory), ZE_RESULT_ERROR_INVALID_ARGUMENT);
    assert_int_equal(ze.Context.pfnSystemBarrier(context, devices[0]),
                     ZE_RESULT_ERROR_UNSUPPORTED_FEATURE);
}

static void the_mask_hides_but_does_not_reorder(void **state)
{
    (void)state;
    ze_device_properties_t first = { .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES }, last = first;
    assert_int_equal(device_count, 2);
    assert_ok(ze.Device.pfnGetProperties(devices[0], &first));
    assert_ok(ze.Device.pfnGetProperties(devices[1], &last));
    assert_int_equal(last.uuid.id[0] - first.uuid.id[0], 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_immediate_list_waits_for_its_event),
        cmocka_unit_test(a_closed_list_waits_for_its_queue),
        cmocka_unit_test(misuse_is_refused),
        cmocka_unit_test(the_mask_hides_but_does_not_reorder),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
