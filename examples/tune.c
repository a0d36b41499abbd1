/* Tunes two launches as one, and then one launch by itself. Usage: tune [DEVICE] */
#include <stdio.h>

#include <shoal/shoal.h>

static const char source[] = "__global__ void smooth(const float *x, float *y, uint n) {\n"
                             "    shoal_range mine = shoal_split(n, gridDim.x, blockIdx.x, 16);\n"
                             "    SHOAL_FOR(j, mine.length) {\n"
                             "        size_t i = mine.offset + j;\n"
                             "        y[i] = (x[i] + x[i + 1 < n ? i + 1 : i]) / 2;\n"
                             "    }\n"
                             "}\n";

enum { N = 1 << 18 };

static float values[N];
static shoal_program *program;
static shoal_buffer *x, *y;

/* One block, unless tuning tries or has saved another number. */
static const shoal_launch_size size = {sizeof size, .grid = {1}, .flags = SHOAL_LAUNCH_ANY_GRID};

static shoal_status there_and_back(shoal_trial *trial, void *context)
{
    (void)context;
    shoal_status status =
        shoal_launch(trial->queue, program, NULL, &size, SHOAL_ARGUMENTS(x, y, N));
    return status ? status
                  : shoal_launch(trial->queue, program, NULL, &size, SHOAL_ARGUMENTS(y, x, N));
}

static shoal_status tune(shoal_queue *queue, shoal_tune_report **both, shoal_tune_report **one)
{
    const shoal_sweep sweeps[] = {{"grid", (int64_t[]){1, 4, 16, 64}, 4}};
    const shoal_tune_buffer changed[] = {{x, SHOAL_F32, 0}, {y, SHOAL_F32, 0}};
    shoal_status status =
        shoal_tune(queue, there_and_back,
                   SHOAL_TUNE_OPTIONS(.sweeps = sweeps, .sweep_count = 1, .buffers = changed,
                                      .buffer_count = 2, .budget = 0.5),
                   both);
    return status ? status
                  : shoal_tune_launch(queue, program, NULL, &size, SHOAL_ARGUMENTS(x, y, N),
                                      SHOAL_TUNE_OPTIONS(.budget = 0.5), one);
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        values[i] = (float)(i % 7);
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_tune_report *both = NULL;
    shoal_tune_report *one = NULL;
    bool failed = shoal_device_open(argc > 1 ? argv[1] : "cpu", &device) ||
                  shoal_queue_create(device, &queue) ||
                  shoal_program_build(device, source, NULL, &program) ||
                  shoal_buffer_create(device, sizeof values, SHOAL_MEMORY_DEVICE, values, &x) ||
                  shoal_buffer_create(device, sizeof values, SHOAL_MEMORY_DEVICE, values, &y) ||
                  tune(queue, &both, &one);
    if (failed)
        (void)fprintf(stderr, "%s\n", shoal_last_error());
    else
        printf("Tuning made both launches %.1f times as fast, and one alone %.1f times.\n%s\n",
               both->reference->seconds / both->best->seconds,
               one->reference->seconds / one->best->seconds,
               both->is_saved || one->is_saved ? "Later launches use that." : "Nothing was saved.");
    shoal_tune_report_release(both);
    shoal_tune_report_release(one);
    shoal_buffer_release(x);
    shoal_buffer_release(y);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return failed;
}
