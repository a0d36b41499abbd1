/* The entry points for tuning. */
#include "tune/tune.h"

#include <inttypes.h>
#include <string.h>

#include "base/versioned.h"
#include "device/handles.h"
#include "device/program.h"
#include "device/tuned_size.h"
#include "store/tuning.h"
#include "tune/search.h"
#include "tune/sorts.h"

_Static_assert(sizeof(shoal_tune_options) ==
                   2 * sizeof(uint32_t) + 8 * sizeof(void *) + 2 * sizeof(double),
               "shoal_tune_options must have no implicit padding");

static const shoal_versioned options_layout = {
    .argument = "options",
    .type = "shoal_tune_options",
    .initialiser = "SHOAL_TUNE_OPTIONS_INIT",
    .size = sizeof(shoal_tune_options),
    .first_size = offsetof(shoal_tune_options, context) + sizeof(void *),
    .narrow_bytes = offsetof(shoal_tune_options, sweeps),
};

#define refuse(format, ...) shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: " format, function, __VA_ARGS__)

/* A caller's options, in which each sweep has its values. */
typedef struct request {
    shoal_tune_options options;
    shoal_sweep sweeps[SHOAL_MAX_SWEEPS];
    int64_t usual_blocks[1 + SHOAL_MAX_USUAL_VALUES], usual_grids[1 + SHOAL_MAX_USUAL_VALUES];
} request;

enum { WARP_THREADS = 32, MOST_BLOCKS_A_CORE = 256 };

size_t shoal_tune_usual_values(const shoal_device *device, const char *sweep,
                               int64_t values[SHOAL_MAX_USUAL_VALUES])
{
    uint32_t size = device && sweep && values ? shoal_swept_size(sweep) : 0;
    size_t count = 0;
    if (size == SHOAL_LAUNCH_ANY_BLOCK) {
        /* A CPU runs a block's threads in turn, while a GPU idles with less than a warp. */
        uint32_t most = device->info.max_block_threads;
        bool is_small = device->info.kind != SHOAL_DEVICE_GPU || most < WARP_THREADS;
        for (int64_t threads = is_small ? 1 : WARP_THREADS; threads <= most;
             threads *= threads < WARP_THREADS / 2 ? 4 : 2)
            values[count++] = threads;
    } else if (size == SHOAL_LAUNCH_ANY_GRID) {
        int64_t cores = device->info.cores;
        if (cores > 1)
            values[count++] = 1;
        for (int64_t each = 1; each <= MOST_BLOCKS_A_CORE; each *= 2)
            values[count++] = each * cores;
    }
    return count;
}

static shoal_status check_values(const char *function, const shoal_sweep *sweep)
{
    if (sweep->count == 0 || !sweep->values)
        return refuse("the sweep '%s' has no values", sweep->name);
    for (size_t i = 0; i < sweep->count && shoal_swept_size(sweep->name); i++)
        if (sweep->values[i] < 0 || sweep->values[i] > UINT32_MAX)
            return refuse("%" PRId64 " is no size of a %s", sweep->values[i], sweep->name);
    return SHOAL_OK;
}

static shoal_status read_sweep(const char *function, const shoal_queue *queue, size_t index,
                               request *asked)
{
    shoal_sweep *sweep = &asked->sweeps[index];
    *sweep = asked->options.sweeps[index];
    if (!sweep->name || !shoal_is_tuning_name(sweep->name))
        return refuse("sweep %zu needs a name of 1 to 63 bytes, with no '='", index);
    for (size_t i = 0; i < index; i++)
        if (strcmp(asked->sweeps[i].name, sweep->name) == 0)
            return refuse("two sweeps are named '%s'", sweep->name);
    uint32_t size = shoal_swept_size(sweep->name);
    if (size && sweep->count == 0 && queue) {
        int64_t *usual = size == SHOAL_LAUNCH_ANY_BLOCK ? asked->usual_blocks : asked->usual_grids;
        usual[0] = 0;
        sweep->count = 1 + shoal_tune_usual_values(queue->device, sweep->name, usual + 1);
        sweep->values = usual;
    }
    const int64_t *reference = asked->options.reference;
    if (reference)
        RETURN_IF_FAILED(check_values(function, &(shoal_sweep){sweep->name, &reference[index], 1}));
    return check_values(function, sweep);
}

static shoal_status read_sweeps(const char *function, const shoal_queue *queue, request *asked)
{
    shoal_tune_options *options = &asked->options;
    if (options->sweep_count == 0 || options->sweep_count > SHOAL_MAX_SWEEPS || !options->sweeps)
        return refuse("give from 1 to %d sweeps", SHOAL_MAX_SWEEPS);
    uint64_t combinations = 1;
    for (size_t i = 0; i < options->sweep_count; i++) {
        RETURN_IF_FAILED(read_sweep(function, queue, i, asked));
        if (__builtin_mul_overflow(combinations, asked->sweeps[i].count, &combinations) ||
            combinations > SHOAL_MOST_COMBINATIONS)
            return refuse("the sweeps have more than %" PRIu64 " combinations",
                          SHOAL_MOST_COMBINATIONS);
    }
    options->sweeps = asked->sweeps;
    return SHOAL_OK;
}

static shoal_status check_buffers(const char *function, const shoal_queue *queue,
                                  const shoal_tune_options *options)
{
    if (options->buffer_count > 0) {
        RETURN_IF_FAILED(require_argument(function, "options.buffers", options->buffers));
        RETURN_IF_FAILED(require_argument(function, "the buffers' queue", queue));
    }
    for (size_t i = 0; i < options->buffer_count; i++) {
        const shoal_tune_buffer *each = &options->buffers[i];
        if (!each->buffer || (each->flags & ~SHOAL_TUNE_BUFFER_IGNORED))
            return refuse("options.buffers[%zu] is NULL, or has unknown flags", i);
        RETURN_IF_FAILED(check_same_device(function, "a buffer", each->buffer->device, queue));
    }
    return SHOAL_OK;
}

static shoal_status read_options(const char *function, const shoal_queue *queue,
                                 const shoal_tune_options *given, shoal_tune_options *options)
{
    *options = (shoal_tune_options)SHOAL_TUNE_OPTIONS_INIT;
    if (given)
        RETURN_IF_FAILED(shoal_read_versioned(function, &options_layout, given, options));
    if (options->flags & ~SHOAL_TUNE_NO_SAVE)
        return refuse("options.flags has the unknown bits 0x%x",
                      options->flags & ~SHOAL_TUNE_NO_SAVE);
    if (!(options->tolerance >= 0 && options->budget >= 0))
        return refuse("the tolerance (%g) and the budget (%g) must be from 0 up",
                      options->tolerance, options->budget);
    if (options->name && strlen(options->name) > SHOAL_MOST_TUNE_NAME_BYTES)
        return refuse("options.name has more than %d bytes", SHOAL_MOST_TUNE_NAME_BYTES);
    return check_buffers(function, queue, options);
}

shoal_status shoal_tune(shoal_queue *queue, shoal_trial_function *run,
                        const shoal_tune_options *options, shoal_tune_report **report)
{
    if (report)
        *report = NULL;
    if (!run)
        return require_argument(__func__, "run", NULL);
    request asked;
    RETURN_IF_FAILED(read_options(__func__, queue, options, &asked.options));
    RETURN_IF_FAILED(read_sweeps(__func__, queue, &asked));
    return shoal_tune_work(queue, run, asked.options.context, &asked.options, report);
}

typedef struct one_launch {
    shoal_launch_size size;
    const shoal_argument *arguments;
    size_t argument_count;
    const char *kernel;
    shoal_launch_plan plan;
    shoal_value values[SHOAL_MOST_PARAMETERS];
} one_launch;

static shoal_status run_launch(shoal_trial *trial, void *context)
{
    const one_launch *launch = context;
    return shoal_launch(trial->queue, launch->plan.program, launch->kernel, &launch->size,
                        launch->arguments, launch->argument_count);
}

static shoal_status plan_launch(const char *function, shoal_program *program,
                                const shoal_launch_size *size, one_launch *launch)
{
    RETURN_IF_FAILED(require_argument(function, "program", program));
    RETURN_IF_FAILED(require_argument(function, "size", size));
    if (launch->argument_count > 0)
        RETURN_IF_FAILED(require_argument(function, "arguments", launch->arguments));
    RETURN_IF_FAILED(shoal_read_launch_size(function, size, &launch->size));
    launch->plan = (shoal_launch_plan){.program = program, .values = launch->values};
    RETURN_IF_FAILED(shoal_find_kernel(program, launch->kernel, &launch->plan.kernel));
    RETURN_IF_FAILED(shoal_bind_arguments(&launch->plan, launch->arguments, launch->argument_count,
                                          launch->values));
    /* A trial of no sizes keeps what is saved out of the plan. */
    shoal_size_trial untuned = {.swept = SHOAL_LAUNCH_ANY_BLOCK | SHOAL_LAUNCH_ANY_GRID};
    shoal_size_trial *outer = shoal_set_size_trial(&untuned);
    shoal_status status = shoal_plan_sizes(&launch->size, &launch->plan);
    shoal_set_size_trial(outer);
    if (status == SHOAL_OK && launch->plan.grid[0] == 0)
        return refuse("%s", "the launch has neither blocks nor items");
    return status;
}

/* The launch's writable buffers, each once, as the options describe it if they do. */
static size_t list_outputs(const one_launch *launch, const shoal_tune_options *options,
                           shoal_tune_buffer outputs[SHOAL_MOST_PARAMETERS])
{
    const shoal_kernel_info *kernel = launch->plan.kernel->info;
    size_t count = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        shoal_tune_buffer output = {launch->values[i].buffer, kernel->parameters[i]->type, 0};
        bool is_wanted = output.buffer && !(kernel->parameters[i]->flags & SHOAL_PARAMETER_CONST);
        for (size_t j = 0; j < count; j++)
            is_wanted &= outputs[j].buffer != output.buffer;
        for (size_t j = 0; j < options->buffer_count; j++)
            if (options->buffers[j].buffer == output.buffer)
                output = options->buffers[j];
        if (is_wanted)
            outputs[count++] = output;
    }
    return count;
}

static shoal_status sweep_open_sizes(const char *function, const shoal_queue *queue,
                                     const one_launch *launch, request *asked)
{
    static const shoal_sweep usual[] = {{SHOAL_BLOCK_SWEEP, NULL, 0}, {SHOAL_GRID_SWEEP, NULL, 0}};
    uint32_t open = shoal_open_sizes(&launch->size, launch->plan.kernel);
    shoal_tune_options *options = &asked->options;
    if (!open)
        return refuse("%s", "the launch leaves no size open: leave out its block, or set "
                            "SHOAL_LAUNCH_ANY_BLOCK or SHOAL_LAUNCH_ANY_GRID");
    if (options->sweep_count == 0) {
        options->sweeps = &usual[open == SHOAL_LAUNCH_ANY_GRID];
        options->sweep_count = (size_t)__builtin_popcount(open);
        options->reference = NULL;
    }
    RETURN_IF_FAILED(read_sweeps(function, queue, asked));
    for (size_t i = 0; i < options->sweep_count; i++)
        if (!(shoal_swept_size(options->sweeps[i].name) & open))
            return refuse("'%s' is no size that the launch leaves open", options->sweeps[i].name);
    return SHOAL_OK;
}

shoal_status shoal_tune_launch(shoal_queue *queue, shoal_program *program, const char *kernel,
                               const shoal_launch_size *size, const shoal_argument *arguments,
                               size_t argument_count, const shoal_tune_options *options,
                               shoal_tune_report **report)
{
    if (report)
        *report = NULL;
    REQUIRE(queue);
    one_launch launch = {
        .arguments = arguments, .argument_count = argument_count, .kernel = kernel};
    RETURN_IF_FAILED(plan_launch(__func__, program, size, &launch));
    RETURN_IF_FAILED(check_same_device(__func__, "the program", program->device, queue));
    request asked;
    RETURN_IF_FAILED(read_options(__func__, queue, options, &asked.options));
    RETURN_IF_FAILED(sweep_open_sizes(__func__, queue, &launch, &asked));
    shoal_tune_buffer outputs[SHOAL_MOST_PARAMETERS];
    asked.options.buffer_count = list_outputs(&launch, &asked.options, outputs);
    asked.options.buffers = outputs;
    return shoal_tune_work(queue, run_launch, &launch, &asked.options, report);
}

shoal_status shoal_tune_save_launch(shoal_program *program, const char *kernel,
                                    const shoal_launch_size *size, const shoal_argument *arguments,
                                    size_t argument_count)
{
    one_launch launch = {
        .arguments = arguments, .argument_count = argument_count, .kernel = kernel};
    RETURN_IF_FAILED(plan_launch(__func__, program, size, &launch));
    if (!launch.size.flags)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: size.flags needs SHOAL_LAUNCH_ANY_BLOCK, _ANY_GRID or both",
                          __func__);
    if (!shoal_save_sizes(&launch.size, (uint32_t)launch.size.flags, &launch.plan))
        return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                          "there is no private folder to save in; set SHOAL_CACHE_DIR to one");
    return SHOAL_OK;
}

shoal_status shoal_tune_sort(shoal_device *device, shoal_type type, size_t value_size, size_t n,
                             const shoal_tune_options *options, shoal_tune_sort_report **report)
{
    enum { OTHER_KEYS = 1 << 20, MOST_KEYS = 1 << 30, BUFFER_SHARE = 32 };
    const char *function = __func__;
    if (report)
        *report = NULL;
    REQUIRE(device);
    device = device->chosen ? device->chosen : device;
    shoal_tune_options own;
    RETURN_IF_FAILED(read_options(function, NULL, options, &own));
    if (shoal_type_size(type) == 0)
        return refuse("%d is no numeric type", (int)type);
    if (value_size != 0 && value_size != sizeof(uint32_t) && value_size != sizeof(uint64_t))
        return refuse("value_size is %zu, not 0, 4 or 8", value_size);
    if (n == 1 || n > MOST_KEYS)
        return refuse("give from 2 to 2^30 keys, not %zu", n);
    if (device->info.backend == SHOAL_BACKEND_CPU)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s: the cpu device's sorts have nothing to tune", function);
    if (n == 0) {
        n = device->info.kind == SHOAL_DEVICE_GPU ? SHOAL_GPU_TUNING_KEYS : OTHER_KEYS;
        while (n > 2 && n > device->info.max_buffer / BUFFER_SHARE)
            n /= 2;
    }
    return shoal_tune_device_sorts(device, type, value_size, n, &own, report);
}
