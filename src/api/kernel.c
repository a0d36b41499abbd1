/* The entry points for programs and launches. */
#include <string.h>

#include "api/build_options.h"
#include "base/versioned.h"
#include "device/handles.h"
#include "device/program.h"
#include "device/recorder.h"
#include "trace/call.h"

_Static_assert(sizeof(shoal_build_options) == 2 * sizeof(uint32_t) + 6 * sizeof(void *),
               "shoal_build_options must have no implicit padding");

static const shoal_versioned build_options_layout = {
    .argument = "options",
    .type = "shoal_build_options",
    .initialiser = "SHOAL_BUILD_OPTIONS_INIT",
    .size = sizeof(shoal_build_options),
    .first_size = offsetof(shoal_build_options, kernels) + sizeof(void *),
    .narrow_bytes = offsetof(shoal_build_options, file_name),
};

shoal_status shoal_read_build_options(const char *function, const shoal_build_options *given,
                                      shoal_source *source, uint32_t *flags)
{
    shoal_build_options options = SHOAL_BUILD_OPTIONS_INIT;
    if (given)
        RETURN_IF_FAILED(shoal_read_versioned(function, &build_options_layout, given, &options));
    uint32_t unknown =
        options.flags & ~(SHOAL_BUILD_CONTRACT | SHOAL_BUILD_DESCRIBE | SHOAL_BUILD_DEBUG);
    if (unknown)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: options.flags has the unknown bits 0x%x",
                          function, unknown);
    if (!source->file_name)
        source->file_name = options.file_name;
    source->definitions = options.definitions;
    source->include_folders = options.include_folders;
    source->kernels = options.kernels && *options.kernels ? options.kernels : NULL;
    source->only_describes = options.flags & SHOAL_BUILD_DESCRIBE;
    source->compiler = options.compiler;
    source->compiler_flags = options.compiler_flags;
    *flags = options.flags;
    return SHOAL_OK;
}

static shoal_status build(const char *function, shoal_device *device, shoal_source source,
                          const shoal_build_options *given, shoal_program **program)
{
    RETURN_IF_FAILED(require_argument(function, "device", device));
    uint32_t flags = 0;
    RETURN_IF_FAILED(shoal_read_build_options(function, given, &source, &flags));
    TRACE_SCOPE(function, NULL, 0, "file", source.file_name);
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    return shoal_restore_error(&earlier, shoal_make_program(device, &source, flags, program));
}

shoal_status shoal_program_build(shoal_device *device, const char *source,
                                 const shoal_build_options *options, shoal_program **program)
{
    REQUIRE_RESULT(program);
    REQUIRE(source);
    return build(__func__, device, (shoal_source){.text = source, .length = strlen(source)},
                 options, program);
}

shoal_status shoal_program_build_file(shoal_device *device, const char *path,
                                      const shoal_build_options *options, shoal_program **program)
{
    REQUIRE_RESULT(program);
    REQUIRE(path);
    return build(__func__, device, (shoal_source){.file_name = path}, options, program);
}

shoal_status shoal_program_load(shoal_device *device, const shoal_image *image,
                                shoal_program **program)
{
    REQUIRE_RESULT(program);
    REQUIRE(device);
    REQUIRE(image);
    TRACE_SCOPE(__func__, NULL, 0, NULL, NULL);
    return shoal_load_program(device, image, program);
}

const char *shoal_program_warnings(const shoal_program *program)
{
    return program && program->warnings ? program->warnings : "";
}

size_t shoal_program_kernel_count(const shoal_program *program)
{
    return program ? count_visible_kernels(program) : 0;
}

const shoal_kernel_info *shoal_program_kernel_at(const shoal_program *program, size_t index)
{
    return index < shoal_program_kernel_count(program) ? &program->kernels[index].facts->signature
                                                       : NULL;
}

size_t shoal_program_variable_count(const shoal_program *program)
{
    return program ? program->translation->variable_count : 0;
}

const shoal_parameter_info *shoal_program_variable_at(const shoal_program *program, size_t index)
{
    return index < shoal_program_variable_count(program)
               ? &program->translation->variables[index].info
               : NULL;
}

shoal_status shoal_program_variable(shoal_program *program, const char *name, shoal_buffer **buffer)
{
    REQUIRE_RESULT(buffer);
    REQUIRE(program);
    REQUIRE(name);
    RETURN_IF_FAILED(check_usable(program->device));
    return shoal_find_variable(program, name, buffer);
}

shoal_status shoal_launch(shoal_queue *queue, shoal_program *program, const char *kernel,
                          const shoal_launch_size *size, const shoal_argument *arguments,
                          size_t argument_count)
{
    REQUIRE(queue);
    REQUIRE(program);
    REQUIRE(size);
    if (argument_count > 0)
        REQUIRE(arguments);
    shoal_device *device = queue->device;
    RETURN_IF_FAILED(check_same_device(__func__, "the program", program->device, queue));
    RETURN_IF_FAILED(check_usable(device));
    shoal_launch_size own_size;
    if (UNLIKELY(size->struct_size != sizeof *size)) {
        RETURN_IF_FAILED(shoal_read_launch_size(__func__, size, &own_size));
        size = &own_size;
    }

    shoal_value values[SHOAL_MOST_PARAMETERS];
    shoal_launch_plan plan = {.program = program, .values = values};
    RETURN_IF_FAILED(shoal_find_kernel(program, kernel, &plan.kernel));
    RETURN_IF_FAILED(shoal_bind_arguments(&plan, arguments, argument_count, values));
    RETURN_IF_FAILED(shoal_plan_sizes(size, &plan));
    if (plan.grid[0] == 0)
        return SHOAL_OK;
    return may_record(queue) ? shoal_record_launch(queue, &plan)
                             : device->table->launch(queue, &plan);
}
