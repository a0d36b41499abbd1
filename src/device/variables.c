/* A program's __device__ and __constant__ variables. Where the back end has none of its own, each
 * is a buffer that the program owns, and that a launch passes after the caller's arguments. */
#include <stdlib.h>
#include <string.h>

#include "device/handles.h"
#include "device/program.h"

static shoal_status queue_initial_values(shoal_queue *queue, shoal_program *program)
{
    const shoal_backend_table *table = program->device->table;
    const shoal_translation *translation = program->translation;
    for (size_t i = 0; i < translation->variable_count; i++) {
        shoal_buffer *buffer = program->variables[i];
        RETURN_IF_FAILED(table->fill(queue, buffer, 0, 0, buffer->size));
    }
    if (!translation->has_initialiser)
        return SHOAL_OK;
    shoal_value values[SHOAL_MOST_PARAMETERS];
    shoal_launch_plan plan = {.program = program,
                              .kernel = &program->kernels[program->kernel_count - 1],
                              .grid = {1, 1, 1},
                              .block = {1, 1, 1},
                              .values = values};
    RETURN_IF_FAILED(shoal_bind_arguments(&plan, NULL, 0, values));
    return table->launch(queue, &plan);
}

shoal_status shoal_make_variables(shoal_program *program)
{
    const shoal_translation *translation = program->translation;
    shoal_device *device = program->device;
    if (translation->variable_count == 0 || device->table->open_variable)
        return SHOAL_OK;
    program->variables = calloc(translation->variable_count, sizeof(shoal_buffer *));
    if (!program->variables)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a program's list of variables");
    for (size_t i = 0; i < translation->variable_count; i++) {
        const shoal_variable_facts *variable = &translation->variables[i];
        shoal_status status = shoal_buffer_create(device, variable->bytes, SHOAL_MEMORY_DEVICE,
                                                  NULL, &program->variables[i]);
        if (status != SHOAL_OK)
            return shoal_fail(status, "the variable %s: %s", variable->info.name,
                              shoal_last_error());
    }
    shoal_queue *queue = NULL;
    RETURN_IF_FAILED(shoal_make_queue(device, NULL, &queue));
    shoal_status status = queue_initial_values(queue, program);
    if (status == SHOAL_OK)
        status = shoal_finish_queue(queue);
    shoal_queue_release(queue);
    return status;
}

void shoal_release_variables(shoal_program *program)
{
    for (size_t i = 0; program->variables && i < program->translation->variable_count; i++)
        shoal_buffer_release(program->variables[i]);
    free(program->variables);
}

shoal_status shoal_find_variable(shoal_program *program, const char *name, shoal_buffer **buffer)
{
    const shoal_translation *translation = program->translation;
    const shoal_backend_table *table = program->device->table;
    RETURN_IF_FAILED(shoal_check_compiled(program));
    for (size_t i = 0; i < translation->variable_count; i++) {
        if (strcmp(name, translation->variables[i].info.name) != 0)
            continue;
        if (table->open_variable)
            return table->open_variable(program, &translation->variables[i], buffer);
        *buffer = program->variables[i];
        shoal_retain(&(*buffer)->references);
        return SHOAL_OK;
    }
    shoal_set_error("the program has no variable named '%s' that can be set; it has%s", name,
                    translation->variable_count ? "" : " none");
    for (size_t i = 0; i < translation->variable_count; i++)
        shoal_set_error("%s%s %s", shoal_last_error(), i ? "," : "",
                        translation->variables[i].info.name);
    return SHOAL_ERROR_ARGUMENT;
}
