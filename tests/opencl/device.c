/* What the conformance suite leaves out: messages, the cache, lifetimes, threads and fork. */
#include <pthread.h>

#include "device/opencl/driver.h"
#include "fixture.h"

static void errors_show_the_users_line_and_names(void **state)
{
    (void)state;
    fixture on = open_fixture();
    shoal_program *program;
    expect_failure(shoal_program_build(on.device,
                                       "typedef struct { int a; } pair;\n"
                                       "__global__ void k(int *x) {\npair p; *x = p; }",
                                       NULL, &program),
                   SHOAL_ERROR_COMPILE, "<source>:3:");
    assert_non_null(strstr(shoal_last_error(), "pair'"));
    expect_failure(shoal_program_build(on.device,
                                       "__global__ void k(int *x) { __shared__ int s[1]; x = s; }",
                                       NULL, &program),
                   SHOAL_ERROR_COMPILE, "__ubuf__ (block)");
    close_fixture(on);
}

static shoal_opencl_driver real;
static int compilations;

static ocl_program count_compilation(ocl_context context, unsigned count, const char **parts,
                                     const size_t *lengths, int *error)
{
    compilations++;
    return real.clCreateProgramWithSource(context, count, parts, lengths, error);
}

static ocl_program reject_binary(ocl_context context, unsigned count, const ocl_device *devices,
                                 const size_t *sizes, const unsigned char **binaries, int *statuses,
                                 int *error)
{
    (void)context, (void)count, (void)devices, (void)sizes, (void)binaries, (void)statuses;
    *error = SHOAL_CL_INVALID_VALUE;
    return NULL;
}

static int compilations_for(fixture on, const char *definition)
{
    compilations = 0;
    expect_ok(shoal_program_build(
        on.device, "__global__ void k(int *x, int add) { SHOAL_FOR(i, 1000) x[i] = N; add = 1.5; }",
        SHOAL_BUILD_OPTIONS(.definitions = (const char *[]){definition, NULL}), &on.program));
    assert_non_null(strstr(shoal_program_warnings(on.program), "<source>:1:"));
    shoal_buffer *x = zeros(on, SHOAL_MEMORY_DEVICE);
    expect_ok(step(on, x, 0));
    expect_all(on, x, (int32_t)strtol(definition + strlen("N="), NULL, 10));
    shoal_buffer_release(x);
    shoal_program_release(on.program);
    return compilations;
}

static void programs_come_from_the_cache_with_their_warnings(void **state)
{
    (void)state;
    fixture on = open_fixture();
    real = shoal_opencl;
    shoal_opencl.clCreateProgramWithSource = count_compilation;
    (void)compilations_for(on, "N=1");
    (void)compilations_for(on, "N=2");
    assert_int_equal(compilations_for(on, "N=1"), 0);
    shoal_opencl.clCreateProgramWithBinary = reject_binary;
    assert_int_equal(compilations_for(on, "N=1"), 1);
    shoal_opencl = real;
    close_fixture(on);
}

static int fail_to_launch(ocl_queue queue, ocl_kernel kernel, unsigned axes, const size_t *offset,
                          const size_t *threads, const size_t *block, unsigned count,
                          const ocl_event *earlier, ocl_event *event)
{
    (void)queue, (void)kernel, (void)axes, (void)offset, (void)threads, (void)block;
    (void)count, (void)earlier, (void)event;
    return SHOAL_CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static int fail_to_finish(ocl_queue queue)
{
    (void)real.clFinish(queue);
    return SHOAL_CL_OUT_OF_RESOURCES;
}

static void a_drivers_failure_is_named_and_passes(void **state)
{
    (void)state;
    fixture on = open_fixture();
    shoal_buffer *x = zeros(on, SHOAL_MEMORY_DEVICE);
    real = shoal_opencl;
    shoal_opencl.clEnqueueNDRangeKernel = fail_to_launch;
    shoal_opencl.clFinish = fail_to_finish;
    expect_failure(step(on, x, 1), SHOAL_ERROR_MEMORY,
                   "kernel step: OpenCL failed to launch it: there is not enough memory");
    expect_failure(shoal_queue_wait(on.queue), SHOAL_ERROR_DEVICE, "CL_OUT_OF_RESOURCES (-5)");
    shoal_opencl = real;
    expect_ok(step(on, x, 1));
    expect_all(on, x, 1);
    shoal_buffer_release(x);
    close_fixture(on);
}

static void queued_work_outlives_its_handles(void **state)
{
    (void)state;
    fixture on = open_fixture();
    bool can_share = shoal_device_describe(on.device)->features & SHOAL_FEATURE_SHARED_MEMORY;
    shoal_buffer *work = zeros(on, can_share ? SHOAL_MEMORY_SHARED : SHOAL_MEMORY_DEVICE);
    shoal_buffer *result = zeros(on, SHOAL_MEMORY_DEVICE);
    for (int i = 0; i < 20; i++)
        expect_ok(step(on, work, 1));
    expect_ok(shoal_buffer_copy(on.queue, result, 0, work, 0, BYTES));
    shoal_buffer_release(work);
    shoal_program_release(on.program);
    on.program = NULL;
    expect_all(on, result, (1 << 20) - 1);
    shoal_buffer_release(result);
    close_fixture(on);
}

typedef struct worker {
    fixture on;
    shoal_buffer *x;
    int add;
    pthread_t thread;
} worker;

static void *take_steps(void *argument)
{
    worker *self = argument;
    for (int i = 0; i < 20; i++)
        (void)step(self->on, self->x, self->add);
    return NULL;
}

static void threads_share_a_kernel_but_not_its_arguments(void **state)
{
    (void)state;
    fixture on = open_fixture();
    worker workers[4];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (worker){on, zeros(on, SHOAL_MEMORY_DEVICE), .add = (int)i + 1};
        expect_ok(shoal_queue_create(on.device, &workers[i].on.queue));
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, take_steps, &workers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        expect_all(workers[i].on, workers[i].x, workers[i].add * ((1 << 20) - 1));
        shoal_buffer_release(workers[i].x);
        shoal_queue_release(workers[i].on.queue);
    }
    close_fixture(on);
}

static void use_in_child(void *context)
{
    worker *parents = context;
    shoal_device *device;
    assert_int_not_equal(step(parents->on, parents->x, 1), SHOAL_OK);
    assert_non_null(strstr(shoal_last_error(), "forked"));
    assert_int_not_equal(shoal_queue_wait(parents->on.queue), SHOAL_OK);
    assert_int_not_equal(shoal_device_open("opencl", &device), SHOAL_OK);
    shoal_buffer_release(parents->x);
    close_fixture(parents->on);
}

static void a_child_gets_errors_and_does_not_hang(void **state)
{
    (void)state;
    worker parent = {.on = open_fixture()};
    parent.x = zeros(parent.on, SHOAL_MEMORY_DEVICE);
    expect_ok(step(parent.on, parent.x, 1));
    expect_all(parent.on, parent.x, 1);
    expect_in_child(use_in_child, &parent);
    expect_ok(step(parent.on, parent.x, 1));
    expect_all(parent.on, parent.x, 3);
    shoal_buffer_release(parent.x);
    close_fixture(parent.on);
}

int main(void)
{
    if (says_opencl_is_absent())
        return 0;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_show_the_users_line_and_names),
        cmocka_unit_test(programs_come_from_the_cache_with_their_warnings),
        cmocka_unit_test(a_drivers_failure_is_named_and_passes),
        cmocka_unit_test(queued_work_outlives_its_handles),
        cmocka_unit_test(threads_share_a_kernel_but_not_its_arguments),
        cmocka_unit_test(a_child_gets_errors_and_does_not_hang),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
