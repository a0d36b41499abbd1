/* The jobs that build, launch, profile, check and tune kernels. */
#include <string.h>

#include "stress/jobs.h"

enum { BLOCKS = 128, BLOCK = 8, COUNT = BLOCKS * BLOCK };

static const char source[] =
    "#include <stdint.h>\n"
    "#define TWICE(x) (factor * (x))\n"
    "__constant__ uint32_t factor = 2;\n"
    "__device__ uint32_t twice(const uint32_t *x) { return TWICE(*x); }\n"
    "__global__ void doubles(uint32_t *x) {\n"
    "    SHOAL_FOR(i, 8) x[blockIdx.x * 8 + i] = twice(&x[blockIdx.x * 8 + i]);\n"
    "}\n"
    "__global__ void mirrors(uint32_t *x) {\n"
    "    __shared__ uint32_t tile[25000];\n"
    "    tile[threadIdx.x] = x[blockIdx.x * 8 + threadIdx.x];\n"
    "    __syncthreads();\n"
    "    x[blockIdx.x * 8 + threadIdx.x] = tile[7 - threadIdx.x];\n"
    "}\n"
    "__global__ void races(uint32_t *x) { x[0] = blockIdx.x; }\n";

static const shoal_launch_size open_size = {sizeof open_size, .grid = {BLOCKS}};
static const shoal_launch_size full_size = {sizeof full_size, .grid = {BLOCKS}, .block = {BLOCK}};

/* The buffer starts as 0, 1, 2 and so on. */
typedef struct rig {
    shoal_device *device;
    shoal_queue *queue;
    shoal_program *program;
    shoal_buffer *x;
    uint32_t *values; /* the host's pointer to it */
} rig;

static shoal_status open_rig(const workspace *space, rig *made)
{
    RETURN_IF_FAILED(shoal_device_open(space->selector, &made->device));
    RETURN_IF_FAILED(shoal_queue_create(made->device, &made->queue));
    RETURN_IF_FAILED(shoal_program_build(
        made->device, source,
        SHOAL_BUILD_OPTIONS(.file_name = "jobs.cu", .definitions = (const char *[]){"A=1", NULL}),
        &made->program));
    RETURN_IF_FAILED(shoal_buffer_create(made->device, COUNT * sizeof(uint32_t),
                                         SHOAL_MEMORY_SHARED, NULL, &made->x));
    made->values = shoal_buffer_host(made->x);
    for (uint32_t i = 0; i < COUNT; i++)
        made->values[i] = i;
    return SHOAL_OK;
}

static shoal_status with_rig(const workspace *space, shoal_status (*use)(const rig *own))
{
    rig own = {0};
    shoal_status status = open_rig(space, &own);
    if (status == SHOAL_OK)
        status = use(&own);
    shoal_device_release(own.device);
    shoal_program_release(own.program);
    shoal_buffer_release(own.x);
    shoal_queue_release(own.queue);
    return status;
}

static void expect_values(const rig *own, uint32_t factor, uint32_t mirror)
{
    size_t wrong = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        wrong += own->values[i] != factor * (i ^ mirror);
    assert_int_equal(wrong, 0);
}

static shoal_status queue_both(const rig *own)
{
    RETURN_IF_FAILED(
        shoal_launch(own->queue, own->program, "doubles", &open_size, SHOAL_ARGUMENTS(own->x)));
    return shoal_launch(own->queue, own->program, "mirrors", &full_size, SHOAL_ARGUMENTS(own->x));
}

static shoal_status launch_and_copy(const rig *own)
{
    static const uint32_t last = 99;
    const size_t size = sizeof last;
    RETURN_IF_FAILED(queue_both(own));
    RETURN_IF_FAILED(shoal_queue_wait(own->queue));
    expect_values(own, 2, BLOCK - 1);
    RETURN_IF_FAILED(shoal_buffer_write(own->queue, own->x, 0, &last, size));
    RETURN_IF_FAILED(shoal_buffer_copy(own->queue, own->x, size, own->x, 0, size));
    RETURN_IF_FAILED(shoal_buffer_fill(own->queue, own->x, 0, 0, size));
    RETURN_IF_FAILED(shoal_queue_wait(own->queue));
    assert_true(own->values[0] == 0 && own->values[1] == last);
    return SHOAL_OK;
}

shoal_status launch_kernels(workspace *space)
{
    return with_rig(space, launch_and_copy);
}

shoal_status build_wrong_source(workspace *space)
{
    shoal_device *device = NULL;
    shoal_program *program = NULL;
    RETURN_IF_FAILED(shoal_device_open(space->selector, &device));
    shoal_status status = shoal_program_build(device, "#error no good\n", NULL, &program);
    shoal_device_release(device);
    assert_true(status != SHOAL_OK && !program);
    if (status != SHOAL_ERROR_COMPILE)
        return status;
    assert_non_null(strstr(shoal_last_error(), "no good"));
    return SHOAL_OK;
}

static shoal_status profile(const rig *own)
{
    shoal_profile *made = NULL;
    RETURN_IF_FAILED(shoal_profile_begin(own->queue));
    RETURN_IF_FAILED(queue_both(own));
    RETURN_IF_FAILED(shoal_profile_end(own->queue, &made));
    expect_values(own, 2, BLOCK - 1);
    assert_int_equal(shoal_profile_count(made), 2);
    assert_string_equal(shoal_profile_at(made, 1)->name, "mirrors");
    assert_true(shoal_profile_svg(made, NULL, 0) > 0 && shoal_profile_trace(made, NULL, 0) > 0);
    shoal_profile_release(made);
    double rate = 0;
    return shoal_device_copy_rate(own->device, COUNT, &rate);
}

shoal_status profile_kernels(workspace *space)
{
    return with_rig(space, profile);
}

static shoal_status check(const rig *own)
{
    shoal_findings *found = NULL;
    shoal_status status =
        shoal_check_launch(own->queue, own->program, "races",
                           SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {1}), SHOAL_ARGUMENTS(own->x),
                           SHOAL_CHECK_OPTIONS(.outputs = (const char *[]){"x", NULL}), &found);
    if (status != SHOAL_OK) {
        expect_values(own, 1, 0);
        return status;
    }
    assert_int_equal(shoal_findings_count(found), 2);
    assert_int_equal(shoal_findings_at(found, 0)->kind, SHOAL_FINDING_RACE);
    assert_non_null(strstr(shoal_findings_at(found, 0)->text, "jobs.cu:14"));
    assert_int_equal(shoal_findings_at(found, 1)->count, COUNT - 1);
    shoal_findings_release(found);
    return SHOAL_OK;
}

shoal_status check_kernel(workspace *space)
{
    return with_rig(space, check);
}

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    (void)context;
    return so_far->trials < 4;
}

static shoal_status tune(const rig *own)
{
    const shoal_sweep sweep = {"block", (int64_t[]){1, BLOCK}, 2};
    shoal_tune_report *report = NULL;
    shoal_status status = shoal_tune_launch(
        own->queue, own->program, "doubles", &open_size, SHOAL_ARGUMENTS(own->x),
        SHOAL_TUNE_OPTIONS(.sweeps = &sweep, .sweep_count = 1, .progress = goes_on), &report);
    assert_int_equal(shoal_queue_wait(own->queue), SHOAL_OK);
    expect_values(own, 1, 0);
    assert_true(status == SHOAL_OK ? report->best != NULL : !report);
    shoal_tune_report_release(report);
    return status;
}

shoal_status tune_kernel(workspace *space)
{
    return with_rig(space, tune);
}

static shoal_status take_its_value(shoal_trial *trial, void *context)
{
    (void)context;
    trial->seconds = (double)trial->values[0];
    return SHOAL_OK;
}

/* Both settings share a file, and saving one must not lose the other. */
shoal_status tune_values(workspace *space)
{
    (void)space;
    static const char *const settings[] = {"width", "depth"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const shoal_sweep sweep = {settings[i], (int64_t[]){9, 3}, 2};
        shoal_tune_report *report = NULL;
        RETURN_IF_FAILED(shoal_tune(
            NULL, take_its_value,
            SHOAL_TUNE_OPTIONS(.sweeps = &sweep, .sweep_count = 1, .name = "stress"), &report));
        assert_int_equal(report->best->values[0], 3);
        shoal_tune_report_release(report);
    }
    return SHOAL_OK;
}
