/* The entry point for checking a launch. */
#include "check/check.h"

#include <stdlib.h>
#include <string.h>

#include "base/versioned.h"
#include "device/handles.h"
#include "device/program.h"

_Static_assert(sizeof(shoal_check_options) ==
                   2 * sizeof(uint32_t) + sizeof(double) + sizeof(void *),
               "shoal_check_options must have no implicit padding");

static const shoal_versioned options_layout = {
    .argument = "options",
    .type = "shoal_check_options",
    .initialiser = "SHOAL_CHECK_OPTIONS_INIT",
    .size = sizeof(shoal_check_options),
    .first_size = offsetof(shoal_check_options, outputs) + sizeof(void *),
    .narrow_bytes = offsetof(shoal_check_options, time_limit),
};

static shoal_status mark_output(const shoal_kernel_info *kernel, const char *name,
                                shoal_inspection *inspection)
{
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const shoal_parameter_info *parameter = kernel->parameters[i];
        if (strcmp(parameter->name, name) == 0 && parameter->flags & SHOAL_PARAMETER_POINTER) {
            inspection->is_output[i] = true;
            return SHOAL_OK;
        }
    }
    return shoal_fail(SHOAL_ERROR_ARGUMENT, "kernel %s: the output '%s' is no pointer parameter",
                      kernel->name, name);
}

static shoal_status read_options(const char *function, const shoal_check_options *given,
                                 const shoal_kernel_info *kernel, shoal_inspection *inspection)
{
    shoal_check_options options = SHOAL_CHECK_OPTIONS_INIT;
    if (given)
        RETURN_IF_FAILED(shoal_read_versioned(function, &options_layout, given, &options));
    if (options.flags)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.flags has the unknown bits 0x%x",
                          function, options.flags);
    if (!(options.time_limit >= 0))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.time_limit is %g, which is no time",
                          function, options.time_limit);
    inspection->time_limit = options.time_limit;
    for (const char *const *name = options.outputs; name && *name; name++)
        RETURN_IF_FAILED(mark_output(kernel, *name, inspection));
    return SHOAL_OK;
}

shoal_status shoal_check_launch(shoal_queue *queue, shoal_program *program, const char *kernel,
                                const shoal_launch_size *size, const shoal_argument *arguments,
                                size_t argument_count, const shoal_check_options *options,
                                shoal_findings **findings)
{
    REQUIRE_RESULT(findings);
    REQUIRE(queue);
    REQUIRE(program);
    REQUIRE(size);
    if (argument_count > 0)
        REQUIRE(arguments);
    RETURN_IF_FAILED(check_same_device(__func__, "the program", program->device, queue));
    if (queue->device->table != &shoal_cpu_backend)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s: checks run on the device cpu, not on %s; build the program for it",
                          __func__, queue->device->info.selector);
    shoal_launch_size own_size;
    RETURN_IF_FAILED(shoal_read_launch_size(__func__, size, &own_size));
    shoal_value values[SHOAL_MOST_PARAMETERS];
    shoal_launch_plan plan = {.program = program, .values = values};
    RETURN_IF_FAILED(shoal_find_kernel(program, kernel, &plan.kernel));
    RETURN_IF_FAILED(shoal_bind_arguments(&plan, arguments, argument_count, values));
    shoal_inspection inspection = {0};
    RETURN_IF_FAILED(read_options(__func__, options, plan.kernel->info, &inspection));
    RETURN_IF_FAILED(shoal_finish_queue(queue));
    shoal_findings *found = calloc(1, sizeof *found);
    if (!found)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a check's findings");
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    const shoal_status status = shoal_inspect_sizes(&plan, own_size, &inspection, found);
    if (status == SHOAL_OK)
        *findings = found;
    else
        shoal_findings_release(found);
    return shoal_restore_error(&earlier, status);
}
