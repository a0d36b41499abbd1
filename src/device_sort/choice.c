#include "device_sort/choice.h"

#include "base/arithmetic.h"
#include "device_sort/programs.h"

/* Until a crossover has been measured, these picoseconds stand in for it. The CPU's are round
 * figures for uniform keys on one thread. The GPU's are guesses for a card on PCIe. */
static const uint64_t cpu_key_time[] = {
    [1] = 400, [2] = 1000, [4] = 4500, [8] = 8000}; /* by bytes */
enum {
    CPU_ITEM_TIME = 6000,
    CPU_SERIAL_PERCENT = 3,
    GPU_START_TIME = 1000000000, /* a queue, its buffers and the launches */
    GPU_BYTE_TIME = 350,         /* there, back and into the caller's array */
    GPU_PASS_BYTE_TIME = 5
};

static bool wins_by_estimate(const shoal_sort_task *task, unsigned threads)
{
    size_t key_bytes = shoal_type_size(task->type);
    uint64_t cpu = cpu_key_time[key_bytes] + (task->item_bytes ? CPU_ITEM_TIME : 0);
    cpu = cpu * (100 + CPU_SERIAL_PERCENT * (threads - 1)) / 100 / threads;
    uint64_t gpu = (key_bytes + min_size(task->item_bytes, sizeof(uint64_t))) *
                   (GPU_BYTE_TIME + key_bytes * GPU_PASS_BYTE_TIME);
    return gpu < cpu && task->n > GPU_START_TIME / (cpu - gpu);
}

bool shoal_beats_cpu(shoal_device *device, const shoal_sort_task *task)
{
    shoal_sort_parameters parameters;
    if (shoal_get_sort_parameters(device, class_of(task), &parameters) != SHOAL_OK)
        return false;
    unsigned threads = task->threads ? task->threads : shoal_default_threads();
    int64_t measured = parameters.values[SHOAL_DEVICE_FROM];
    if (measured == 0)
        return wins_by_estimate(task, threads);
    /* It was measured against the default threads, so with fewer the device may win sooner. */
    return task->n >= (uint64_t)measured ||
           (threads < shoal_default_threads() && wins_by_estimate(task, threads));
}
