/* An OpenCL program's own context, queues and memory. */
#include "fixture.h"

#include <CL/opencl.h>

static cl_platform_id platform;
static cl_device_id id;
static cl_context context;

static int create_context(void **state)
{
    (void)state;
    fixture listed = open_fixture();
    id = shoal_opencl_device_id(listed.device);
    close_fixture(listed);
    clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
    context = clCreateContext(NULL, 1, &id, NULL, NULL, NULL);
    return context ? 0 : -1;
}

static int release_context(void **state)
{
    (void)state;
    return clReleaseContext(context);
}

static fixture wrapped_fixture(cl_command_queue_properties properties)
{
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(id, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL);
    if (properties & ~offered)
        skip();
    cl_command_queue own = clCreateCommandQueue(context, id, properties, NULL);
    shoal_device *device;
    shoal_queue *queue;
    expect_ok(shoal_opencl_wrap_context(context, NULL, &device));
    expect_ok(shoal_opencl_wrap_queue(device, own, &queue));
    assert_ptr_equal(shoal_opencl_context(device), context);
    assert_ptr_equal(shoal_opencl_queue(queue), own);
    clReleaseCommandQueue(own);
    return fixture_on(device, queue);
}

static shoal_buffer *wrapped_object(fixture on)
{
    cl_mem own = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    shoal_buffer *buffer;
    expect_ok(shoal_opencl_wrap_buffer(on.device, own, &buffer));
    assert_ptr_equal(shoal_opencl_buffer(buffer), own);
    assert_int_equal(shoal_buffer_size(buffer), BYTES);
    clReleaseMemObject(own);
    return buffer;
}

static void work_on_an_out_of_order_queue_is_in_order(void **state)
{
    (void)state;
    fixture on = wrapped_fixture(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    shoal_buffer *x = wrapped_object(on);
    cl_command_queue queue = shoal_opencl_queue(on.queue);
    cl_mem memory = shoal_opencl_buffer(x);

    /* The caller's own command comes first, but can't start until all the others are queued. */
    cl_event gate = clCreateUserEvent(context, NULL);
    int32_t expected = 5;
    assert_int_equal(
        clEnqueueFillBuffer(queue, memory, &expected, sizeof expected, 0, BYTES, 1, &gate, NULL),
        0);
    for (int add = 0; add < 20; add++) {
        expect_ok(step(on, x, add));
        expected = 2 * expected + add;
    }
    int32_t last = 0;
    assert_int_equal(clEnqueueReadBuffer(queue, memory, CL_FALSE, BYTES - sizeof last, sizeof last,
                                         &last, 0, NULL, NULL),
                     0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    expect_all(on, x, expected);
    assert_int_equal(last, expected);
    clReleaseEvent(gate);
    shoal_buffer_release(x);
    close_fixture(on);
}

/* Keys that fall, and values that rise, in the two halves of the buffer. */
static const int32_t *unsorted_pairs(void)
{
    static int32_t pairs[COUNT];
    for (int32_t i = 0; i < COUNT; i++)
        pairs[i] = i < COUNT / 2 ? -1000 * i : i;
    return pairs;
}

static void queue_sort_of_pairs(fixture on, shoal_buffer *x)
{
    expect_ok(shoal_buffer_sort_pairs(on.queue, x, 0, COUNT / 2, SHOAL_I32, x, BYTES / 2,
                                      sizeof(int32_t), NULL));
}

static void expect_sorted_pairs(const int32_t *pairs)
{
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(pairs[i], unsorted_pairs()[i / (COUNT / 2) * COUNT + COUNT / 2 - 1 - i]);
}

/* The gate also shows that the call waits for nothing: it would never return. */
static void a_sort_keeps_its_place_in_an_out_of_order_queue(void **state)
{
    (void)state;
    fixture on = wrapped_fixture(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    shoal_buffer *x = wrapped_object(on);
    cl_command_queue queue = shoal_opencl_queue(on.queue);
    cl_mem memory = shoal_opencl_buffer(x);
    cl_event gate = clCreateUserEvent(context, NULL);
    int32_t found[COUNT];
    assert_int_equal(
        clEnqueueWriteBuffer(queue, memory, CL_FALSE, 0, BYTES, unsorted_pairs(), 1, &gate, NULL),
        0);
    queue_sort_of_pairs(on, x);
    assert_int_equal(clEnqueueReadBuffer(queue, memory, CL_FALSE, 0, BYTES, found, 0, NULL, NULL),
                     0);
    clSetUserEventStatus(gate, CL_COMPLETE);
    assert_int_equal(clFinish(queue), 0);
    expect_sorted_pairs(found);

    shoal_buffer *twin;
    expect_ok(shoal_opencl_wrap_buffer(on.device, memory, &twin));
    expect_refusal(shoal_buffer_argsort(on.queue, x, 0, 2, SHOAL_I32, twin, 4, SHOAL_U32, NULL),
                   "overlap");
    shoal_buffer_release(twin);
    clReleaseEvent(gate);
    shoal_buffer_release(x);
    close_fixture(on);
}

/* Through sorts, fills, kernels, and copies to and from each other kind of buffer. */
static void expect_pointer_to_work(fixture on, shoal_buffer *x)
{
    bool can_share = shoal_device_describe(on.device)->features & SHOAL_FEATURE_SHARED_MEMORY;
    shoal_buffer *others[] = {wrapped_object(on),
                              zeros(on, can_share ? SHOAL_MEMORY_SHARED : SHOAL_MEMORY_DEVICE)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        expect_ok(shoal_buffer_fill(on.queue, x, 0, 0, BYTES));
        expect_ok(step(on, x, 3));
        expect_ok(shoal_buffer_copy(on.queue, others[i], 0, x, 0, BYTES));
        expect_ok(step(on, others[i], 1));
        expect_ok(shoal_buffer_copy(on.queue, x, 0, others[i], BYTES / 2, BYTES / 2));
        expect_ok(shoal_buffer_copy(on.queue, x, BYTES / 2, x, 0, BYTES / 2));
        expect_all(on, x, 7);
        shoal_buffer_release(others[i]);
    }
    int32_t found[COUNT];
    expect_ok(shoal_buffer_write(on.queue, x, 0, unsorted_pairs(), BYTES));
    queue_sort_of_pairs(on, x);
    expect_ok(shoal_buffer_read(on.queue, x, 0, found, BYTES));
    expect_ok(shoal_queue_wait(on.queue));
    expect_sorted_pairs(found);
    expect_refusal(shoal_buffer_sort(on.queue, x, 0, 2, SHOAL_F64, NULL), "multiple of 8");
    assert_null(shoal_opencl_buffer(x));
    shoal_buffer_release(x);
}

static void svm_pointers_are_buffers(void **state)
{
    (void)state;
    cl_device_svm_capabilities svm = 0;
    if (clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL) || !svm)
        skip();
    fixture on = wrapped_fixture(0);
    int32_t *own = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
    shoal_buffer *x;
    expect_ok(shoal_opencl_wrap_svm(on.device, own + 3, BYTES, &x));
    expect_pointer_to_work(on, x);
    close_fixture(on);
    clSVMFree(context, own);
}

static void find_extension(const char *name, void *function)
{
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    memcpy(function, &address, sizeof address);
}

static void usm_pointers_are_buffers_where_there_are_any(void **state)
{
    (void)state;
    clDeviceMemAllocINTEL_fn allocate;
    clMemBlockingFreeINTEL_fn release;
    find_extension("clDeviceMemAllocINTEL", &allocate);
    find_extension("clMemBlockingFreeINTEL", &release);
    fixture on = wrapped_fixture(0);
    shoal_buffer *x;
    if (!allocate) {
        expect_failure(shoal_opencl_wrap_usm(on.device, &x, 1, &x), SHOAL_ERROR_UNSUPPORTED,
                       "wrap a cl_mem instead");
        close_fixture(on);
        skip();
        return;
    }
    int32_t *own = allocate(context, id, NULL, 2 * BYTES, 0, NULL);
    expect_refusal(shoal_opencl_wrap_usm(on.device, &x, 1, &x), "not to unified shared memory");
    expect_refusal(shoal_opencl_wrap_usm(on.device, own + 3, 2 * BYTES, &x), "allocation ends");
    expect_ok(shoal_opencl_wrap_usm(on.device, own + 3, BYTES, &x));
    expect_pointer_to_work(on, x);
    close_fixture(on);
    release(context, own);
}

static void wrong_handles_are_refused(void **state)
{
    (void)state;
    fixture on = wrapped_fixture(0);
    fixture other = open_fixture();
    shoal_buffer *foreign = zeros(other, SHOAL_MEMORY_DEVICE);
    shoal_device *device;
    shoal_queue *queue;
    shoal_buffer *buffer;
    shoal_mark *mark;
    expect_refusal(shoal_opencl_wrap_context(NULL, id, &device), "context is NULL");
    expect_refusal(shoal_opencl_wrap_context(context, &id, &device), "not in this context");
    expect_refusal(shoal_opencl_wrap_queue(on.device, NULL, &queue), "command_queue is NULL");
    expect_refusal(shoal_opencl_wrap_queue(on.device, shoal_opencl_queue(other.queue), &queue),
                   "another context");
    expect_refusal(shoal_opencl_wrap_buffer(on.device, shoal_opencl_buffer(foreign), &buffer),
                   "another context");
    expect_refusal(shoal_opencl_wrap_svm(on.device, NULL, 4, &buffer), "pointer is NULL");
    expect_failure(shoal_queue_mark(on.queue, &mark), SHOAL_ERROR_UNSUPPORTED, "PROFILING_ENABLE");
    assert_true(!device && !queue && !buffer && !mark);

    expect_ok(shoal_device_open("cpu", &device));
    expect_refusal(shoal_opencl_wrap_queue(device, shoal_opencl_queue(on.queue), &queue), "cpu");
    assert_null(shoal_opencl_context(device));
    shoal_device_release(device);
    shoal_buffer_release(foreign);
    close_fixture(other);
    close_fixture(on);
}

int main(void)
{
    if (says_opencl_is_absent())
        return 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_on_an_out_of_order_queue_is_in_order),
        cmocka_unit_test(a_sort_keeps_its_place_in_an_out_of_order_queue),
        cmocka_unit_test(svm_pointers_are_buffers),
        cmocka_unit_test(usm_pointers_are_buffers_where_there_are_any),
        cmocka_unit_test(wrong_handles_are_refused),
    };
    return cmocka_run_group_tests(tests, create_context, release_context);
}
