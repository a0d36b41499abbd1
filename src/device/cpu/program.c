/* Building compiles all of a program's kernels for blocks of one thread, which finds every error
 * and serves the kernels that use SHOAL_FOR. The first launch with any other block compiles that
 * one kernel again, for that size. A program of an image has all its modules from the start. */
#include <stdlib.h>
#include <string.h>

#include "device/cpu/blocks.h"
#include "device/cpu/cpu.h"
#include "device/cpu/processor.h"
#include "device/cpu/queue.h"
#include "device/cpu/watch.h"
#include "device/image.h"

enum { FIBER_BLOCK = 32 /* a whole warp, and few enough stacks for the first level of the TLB */ };

shoal_status shoal_cpu_choose_target(shoal_device *device, shoal_source *source)
{
    (void)device;
    static const char *const definitions[] = {"SHOAL_RING_LOAD=shoal_load_acquire",
                                              "SHOAL_RING_STORE=shoal_store_release",
                                              "SHOAL_RING_CAS=shoal_ordered_cas", NULL};
    shoal_compiler compiler;
    RETURN_IF_FAILED(shoal_find_compiler(source->compiler, &compiler));
    source->target = compiler.is_cxx ? SHOAL_TARGET_CXX : SHOAL_TARGET_C;
    source->target_definitions = definitions;
    return SHOAL_OK;
}

/* Two threads may add the same variant, which only wastes a compilation. */
static shoal_status add_module(shoal_cpu_program *program, const shoal_variant *variant,
                               shoal_module **module, char **warnings)
{
    RETURN_IF_FAILED(shoal_load_module(&program->compiler, variant, module, warnings));
    (*module)->next = atomic_load(&program->modules);
    while (!atomic_compare_exchange_weak(&program->modules, &(*module)->next, *module))
        continue;
    return SHOAL_OK;
}

static shoal_status adopt_modules(shoal_cpu_program *program)
{
    const shoal_shipment *shipment = program->base.shipment;
    for (size_t i = 0; i < shipment->module_count; i++) {
        if (shipment->modules[i].level > shoal_get_processor()->level)
            continue;
        shoal_module *module = NULL;
        shoal_status status = shoal_adopt_module(shipment, i, &module);
        if (status != SHOAL_OK) {
            shoal_cpu_close_program(&program->base);
            return status;
        }
        module->next = atomic_exchange(&program->modules, module);
    }
    return SHOAL_OK;
}

shoal_status shoal_cpu_build(shoal_program *base)
{
    shoal_cpu_program *program = (shoal_cpu_program *)base;
    if (base->shipment)
        return adopt_modules(program);
    RETURN_IF_FAILED(shoal_find_compiler(base->compiler, &program->compiler));
    program->compiler.flags = base->compiler_flags;
    program->compiler.contracts = base->flags & SHOAL_BUILD_CONTRACT;
    program->compiler.debugs = base->flags & SHOAL_BUILD_DEBUG;
    shoal_variant whole = {base->translation, 0, base->kernel_count, .block = {1, 1, 1}};
    shoal_module *module = NULL;
    char *warnings = NULL;
    RETURN_IF_FAILED(add_module(program, &whole, &module, &warnings));
    if (warnings)
        shoal_add_warnings(base, warnings);
    free(warnings);
    return SHOAL_OK;
}

void shoal_cpu_close_program(shoal_program *program)
{
    shoal_forget_program(program);
    shoal_module *module = atomic_load(&((shoal_cpu_program *)program)->modules);
    while (module) {
        shoal_module *next = module->next;
        shoal_unload_module(module);
        module = next;
    }
}

uint32_t shoal_cpu_suit_block(const shoal_program *program, const shoal_kernel *kernel,
                              bool by_items)
{
    (void)program;
    if (!by_items)
        return 1;
    return kernel->facts->uses & (SHOAL_USES_BARRIER | SHOAL_USES_WARPS) ? FIBER_BLOCK
                                                                         : SHOAL_PLAIN_BLOCK;
}

static bool has_room(const shoal_module *module, const shoal_launch_plan *plan)
{
    return module->block_memory + plan->shared_bytes <= SHOAL_CPU_BLOCK_MEMORY;
}

/* Where several kernels together have too much block memory, each is judged alone. */
static bool serves(const shoal_module *module, const shoal_launch_plan *plan)
{
    const shoal_variant *variant = &module->variant;
    for (size_t axis = 0; axis < 3; axis++)
        if (variant->block[axis] != plan->block[axis] && variant->block[axis] != 0)
            return false;
    return plan->kernel->index - variant->first_kernel < variant->kernel_count &&
           (variant->kernel_count == 1 || has_room(module, plan));
}

static shoal_status find_module(const shoal_launch_plan *plan, shoal_module **module)
{
    shoal_cpu_program *program = (shoal_cpu_program *)plan->program;
    *module = atomic_load(&program->modules);
    while (*module && !serves(*module, plan))
        *module = (*module)->next;
    if (!*module && plan->program->shipment)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "the image has no code for %s on this processor",
                          plan->kernel->info->name);
    if (!*module) {
        shoal_variant variant = {plan->program->translation, plan->kernel->index,
                                 .kernel_count = 1};
        memcpy(variant.block, plan->block, sizeof variant.block);
        RETURN_IF_FAILED(add_module(program, &variant, module, NULL));
    }
    if (!has_room(*module, plan))
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "kernel %s: its block memory (%zu KiB in __shared__ arrays and %u bytes "
                          "given at launch) is too much; cpu has %d bytes",
                          plan->kernel->info->name, divide_up((*module)->block_memory, 1024),
                          plan->shared_bytes, SHOAL_CPU_BLOCK_MEMORY);
    return SHOAL_OK;
}

shoal_status shoal_cpu_check_room(const shoal_launch_plan *plan)
{
    shoal_module *whole = atomic_load(&((shoal_cpu_program *)plan->program)->modules);
    while (whole->next)
        whole = whole->next;
    return has_room(whole, plan) ? SHOAL_OK : find_module(plan, &whole);
}

typedef struct launch {
    shoal_command command;
    shoal_blocks blocks;
    shoal_program *program;
    size_t argument_count;
    shoal_buffer **buffers; /* one or NULL for each argument; they follow the words */
    uint64_t words[];
} launch;

static shoal_status run_launch(shoal_command *command)
{
    return shoal_run_blocks(&((launch *)command)->blocks);
}

static void discard_launch(shoal_command *command)
{
    launch *job = (launch *)command;
    for (size_t i = 0; i < job->argument_count; i++)
        shoal_buffer_release(job->buffers[i]);
    shoal_program_release(job->program);
    free(job);
}

static void take_arguments(launch *job, const shoal_launch_plan *plan)
{
    for (size_t i = 0; i < job->argument_count; i++) {
        const shoal_value *value = &plan->values[i];
        bool is_pointer = plan->kernel->info->parameters[i]->flags & SHOAL_PARAMETER_POINTER;
        job->buffers[i] = is_pointer ? value->buffer : NULL;
        job->words[i] = is_pointer ? 0 : value->as.offset;
        if (job->buffers[i]) {
            job->words[i] = (uintptr_t)shoal_cpu_address(value->buffer, value->as.offset);
            shoal_retain(&value->buffer->references);
        }
    }
}

static shoal_blocks plan_blocks(const shoal_launch_plan *plan, const shoal_module *module,
                                const uint64_t *words)
{
    uint64_t count = (uint64_t)plan->grid[0] * plan->grid[1] * plan->grid[2];
    return (shoal_blocks){
        .prepare_thread = module->prepare_thread,
        .entry = module->entries[plan->kernel->index - module->variant.first_kernel],
        .launch = {.arguments = words,
                   .grid = {plan->grid[0], plan->grid[1], plan->grid[2]},
                   .storage_bytes = module->storage_bytes,
                   .anchor_offset = module->anchor_offset,
                   .block = {plan->block[0], plan->block[1], plan->block[2]}},
        .count = count,
        .fibers =
            shoal_count_stacks(&module->variant, plan->block[0] * plan->block[1] * plan->block[2]),
        .threads = count > 1 ? (uint32_t)min_size(count, shoal_default_threads()) : 1,
    };
}

shoal_status shoal_cpu_launch_kernel(shoal_queue *queue, const shoal_launch_plan *plan)
{
    if (UNLIKELY(shoal_is_watching()))
        return shoal_queue_watched_launch(queue, plan);
    shoal_module *module = NULL;
    RETURN_IF_FAILED(find_module(plan, &module));
    size_t count = plan->kernel->info->parameter_count;
    launch *job = malloc(sizeof *job + count * (sizeof(uint64_t) + sizeof(shoal_buffer *)));
    if (!job)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to queue a launch");
    job->command = (shoal_command){.run = run_launch, .discard = discard_launch};
    job->blocks = plan_blocks(plan, module, job->words);
    if (UNLIKELY(plan->probe)) {
        job->blocks.log = shoal_make_block_log(&job->blocks, plan->probe->most_spans);
        plan->probe->blocks = job->blocks.log;
        plan->probe->lacks_memory = !job->blocks.log;
    }
    job->program = plan->program;
    job->argument_count = count;
    job->buffers = (shoal_buffer **)(job->words + count);
    take_arguments(job, plan);
    shoal_retain(&plan->program->references);
    (void)shoal_submit(queue, &job->command);
    return SHOAL_OK;
}
