/* Work on arrays. All three contenders read and write the very same memory. */
#include <stdlib.h>
#include <string.h>

#include "contenders.h"
#include "devices.h"
#include "openmp.h"

enum { BLOCKS_PER_THREAD = 4 };
enum { X, Y, WORDS, OUTPUT, ARRAYS };

static const char *const kernel_names[] = {"add", "reduce", "histogram", "add_each", "reduce_each"};

static struct {
    size_t items;
    uint32_t threads;
    shoal_buffer *buffers[ARRAYS];
    cl_mem pocl_buffers[ARRAYS];
    float *x, *y;
    uint32_t *words; /* random; the histogram reads them as bytes */
    void *output;
} data;

static size_t array_bytes(void)
{
    return (data.items + BINS) * sizeof(uint32_t);
}

static void make_data(size_t items)
{
    data.items = items;
    data.threads = shoal_default_threads();
    for (int i = 0; i < ARRAYS; i++) {
        if (data.pocl_buffers[i])
            need_opencl(clReleaseMemObject(data.pocl_buffers[i]));
        data.pocl_buffers[i] = NULL;
        shoal_buffer_release(data.buffers[i]);
        need_shoal(shoal_buffer_create(shoal()->device, array_bytes(), SHOAL_MEMORY_SHARED, NULL,
                                       &data.buffers[i]));
    }
    data.x = shoal_buffer_host(data.buffers[X]);
    data.y = shoal_buffer_host(data.buffers[Y]);
    data.words = shoal_buffer_host(data.buffers[WORDS]);
    data.output = shoal_buffer_host(data.buffers[OUTPUT]);
    for (size_t i = 0; i < items; i++) {
        data.words[i] = (uint32_t)mrand48();
        data.x[i] = 1 + (float)drand48();
        data.y[i] = (float)drand48();
    }
}

static bool is_add(const task *job)
{
    return job->work == ADD || job->work == ADD_EACH;
}

static bool has_thread_for_each(const task *job)
{
    return job->work == ADD_EACH || job->work == REDUCE_EACH;
}

static uint32_t block_of(const task *job)
{
    return job->setting ? (uint32_t)strtoul(job->setting + strlen("block "), NULL, 10) : 0;
}

static void wipe_output(const task *job)
{
    if (data.items != job->items)
        make_data(job->items);
    memset(data.output, 0, array_bytes());
}

static bool output_is_right(const task *job, size_t runs)
{
    if (is_add(job)) {
        const float *sum = data.output;
        size_t wrong = sum[data.items] != 0;
        for (size_t i = 0; i < data.items; i++)
            wrong += sum[i] != data.x[i] + data.y[i];
        return wrong == 0;
    }
    uint32_t expected[BINS] = {0};
    for (size_t i = 0; i < data.items; i++) {
        if (job->work == HISTOGRAM)
            expected[((const uint8_t *)data.words)[i]] += (uint32_t)runs;
        else
            expected[0] += data.words[i] * (uint32_t)runs;
    }
    return memcmp(data.output, expected, sizeof expected) == 0;
}

/* Unless the row fixes a block size, shoal runs as it would for a user who leaves that open. */
static shoal_program *program;

static void begin_shoal(const task *job)
{
    wipe_output(job);
    if (!program)
        program = build_for_shoal();
}

static void run_shoal(const task *job)
{
    shoal_launch_size size = SHOAL_LAUNCH_SIZE_INIT;
    size.block[0] = block_of(job);
    if (has_thread_for_each(job))
        size.items = data.items;
    else
        size.grid[0] = data.threads * BLOCKS_PER_THREAD;
    shoal_queue *queue = shoal()->queue;
    const char *name = kernel_names[job->work];
    shoal_buffer **buffers = data.buffers;
    if (is_add(job))
        need_shoal(
            shoal_launch(queue, program, name, &size,
                         SHOAL_ARGUMENTS(buffers[X], buffers[Y], buffers[OUTPUT], data.items)));
    else
        need_shoal(shoal_launch(queue, program, name, &size,
                                SHOAL_ARGUMENTS(buffers[WORDS], buffers[OUTPUT], data.items)));
    need_shoal(shoal_queue_wait(queue));
}

/* It lets go of the program, or another row that loads it would find it loaded. */
static bool shoal_is_right(const task *job, size_t runs)
{
    shoal_program_release(program);
    program = NULL;
    return output_is_right(job, runs);
}

const contender shoal_on_arrays = {"shoal", begin_shoal, run_shoal, shoal_is_right, NULL};

static void run_openmp(const task *job)
{
    int threads = (int)data.threads;
    if (job->work == ADD)
        openmp_add(threads, data.x, data.y, data.output, data.items);
    else if (job->work == REDUCE)
        openmp_reduce(threads, data.words, data.output, data.items);
    else
        openmp_histogram(threads, (const uint8_t *)data.words, data.output, data.items);
}

const contender openmp_on_arrays = {"OpenMP", wipe_output, run_openmp, output_is_right, NULL};

static cl_kernel pocl_kernel;
static size_t pocl_block;

static void set_buffer(cl_uint place, int array)
{
    cl_mem *buffer = &data.pocl_buffers[array];
    cl_int status = CL_SUCCESS;
    if (!*buffer)
        *buffer = clCreateBuffer(pocl()->context, CL_MEM_USE_HOST_PTR, array_bytes(),
                                 shoal_buffer_host(data.buffers[array]), &status);
    need_opencl(status);
    need_opencl(clSetKernelArg(pocl_kernel, place, sizeof(cl_mem), buffer));
}

static void begin_pocl(const task *job)
{
    static cl_program built;
    if (!built)
        built = build_for_pocl(NULL, 0);
    wipe_output(job);
    pocl_kernel = find_pocl_kernel(built, kernel_names[job->work]);
    pocl_block = block_of(job);
    cl_uint place = 0;
    set_buffer(place++, is_add(job) ? X : WORDS);
    if (is_add(job))
        set_buffer(place++, Y);
    set_buffer(place++, OUTPUT);
    need_opencl(
        clSetKernelArg(pocl_kernel, place, sizeof(cl_uint), &(cl_uint){(cl_uint)data.items}));
    need_opencl(clEnqueueWriteBuffer(pocl()->queue, data.pocl_buffers[OUTPUT], CL_TRUE, 0,
                                     array_bytes(), data.output, 0, NULL, NULL));
}

static void run_pocl(const task *job)
{
    size_t blocks = has_thread_for_each(job) ? (data.items + pocl_block - 1) / pocl_block
                                             : data.threads * BLOCKS_PER_THREAD;
    run_on_pocl(pocl_kernel, blocks, pocl_block);
}

static bool pocl_is_right(const task *job, size_t runs)
{
    need_opencl(clEnqueueReadBuffer(pocl()->queue, data.pocl_buffers[OUTPUT], CL_TRUE, 0,
                                    array_bytes(), data.output, 0, NULL, NULL));
    need_opencl(clReleaseKernel(pocl_kernel));
    return output_is_right(job, runs);
}

static const char *const *pocl_blocks(const task *job)
{
    /* The largest is left out of the reduction, whose array holds 1,024 sums. */
    static const char *const blocks[] = {"block 4096", "block 1024", "block 512", "block 256",
                                         "block 128",  "block 64",   "block 32",  "block 16",
                                         "block 8",    "block 4",    "block 1",   NULL};
    return blocks + (job->work == REDUCE_EACH);
}

const contender pocl_on_arrays = {"PoCL", begin_pocl, run_pocl, pocl_is_right, pocl_blocks};
