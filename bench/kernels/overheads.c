/* What a launch and a cached program cost, with a kernel that only counts its runs. */
#include <stdlib.h>

#include "contenders.h"
#include "devices.h"

static shoal_program *program;
static shoal_buffer *counter;

static void load_shoal(const task *job)
{
    (void)job;
    shoal_program_release(program);
    program = build_for_shoal();
}

static void begin_shoal(const task *job)
{
    need_shoal(shoal_buffer_create(shoal()->device, sizeof(uint32_t), SHOAL_MEMORY_SHARED,
                                   &(uint32_t){0}, &counter));
    load_shoal(job);
}

static void launch_shoal(const task *job)
{
    (void)job;
    shoal_queue *queue = shoal()->queue;
    need_shoal(shoal_launch(queue, program, "tick", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1}),
                            SHOAL_ARGUMENTS(counter)));
    need_shoal(shoal_queue_wait(queue));
}

static bool shoal_counted(const task *job, size_t runs)
{
    (void)job;
    uint32_t count = *(uint32_t *)shoal_buffer_host(counter);
    shoal_buffer_release(counter);
    shoal_program_release(program);
    program = NULL;
    return count == runs;
}

static bool shoal_loaded(const task *job, size_t runs)
{
    (void)runs;
    launch_shoal(job);
    return shoal_counted(job, 1);
}

const contender shoal_launching = {"shoal", begin_shoal, launch_shoal, shoal_counted, NULL};
const contender shoal_loading = {"shoal", begin_shoal, load_shoal, shoal_loaded, NULL};

static const char from_binary[] = "a saved binary";

static struct {
    cl_program program;
    cl_kernel kernel;
    cl_mem counter;
    unsigned char *binary;
    size_t binary_size;
} peer;

static void load_pocl(const task *job)
{
    if (peer.program) {
        need_opencl(clReleaseKernel(peer.kernel));
        need_opencl(clReleaseProgram(peer.program));
    }
    peer.program =
        build_for_pocl(job->setting == from_binary ? peer.binary : NULL, peer.binary_size);
    peer.kernel = find_pocl_kernel(peer.program, "tick");
    need_opencl(clSetKernelArg(peer.kernel, 0, sizeof(cl_mem), &peer.counter));
}

static void save_binary(void)
{
    cl_program built = build_for_pocl(NULL, 0);
    need_opencl(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof peer.binary_size,
                                 &peer.binary_size, NULL));
    peer.binary = malloc(peer.binary_size);
    if (!peer.binary)
        give_up("no memory for PoCL's binary");
    need_opencl(
        clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof peer.binary, &peer.binary, NULL));
    need_opencl(clReleaseProgram(built));
}

static void begin_pocl(const task *job)
{
    if (job->setting == from_binary && !peer.binary)
        save_binary();
    cl_int status = CL_SUCCESS;
    peer.counter = clCreateBuffer(pocl()->context, CL_MEM_COPY_HOST_PTR, sizeof(cl_uint),
                                  &(cl_uint){0}, &status);
    need_opencl(status);
    load_pocl(job);
}

static void launch_pocl(const task *job)
{
    (void)job;
    run_on_pocl(peer.kernel, 1, 1);
}

static bool pocl_counted(const task *job, size_t runs)
{
    (void)job;
    cl_uint count = 0;
    need_opencl(clEnqueueReadBuffer(pocl()->queue, peer.counter, CL_TRUE, 0, sizeof count, &count,
                                    0, NULL, NULL));
    need_opencl(clReleaseMemObject(peer.counter));
    return count == runs;
}

static bool pocl_loaded(const task *job, size_t runs)
{
    (void)runs;
    launch_pocl(job);
    return pocl_counted(job, 1);
}

static const char *const *ways_to_load(const task *job)
{
    (void)job;
    static const char *const ways[] = {"its own cache", from_binary, NULL};
    return ways;
}

const contender pocl_launching = {"PoCL", begin_pocl, launch_pocl, pocl_counted, NULL};
const contender pocl_loading = {"PoCL", begin_pocl, load_pocl, pocl_loaded, ways_to_load};
