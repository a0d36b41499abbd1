#include "device/program.h"

#include <stdlib.h>
#include <string.h>

#include "device/handles.h"
#include "device/image.h"
#include "device/tuned_size.h"

static void free_program(shoal_program *program)
{
    shoal_release_variables(program);
    if (program->shipment)
        shoal_release_shipment(program->shipment);
    else
        shoal_translation_release(program->translation);
    free(program->compiler);
    for (char **flag = program->compiler_flags; *flag; flag++)
        free(*flag);
    for (size_t i = 0; i < program->kernel_count; i++)
        shoal_forget_tuned_sizes(&program->kernels[i]);
    free(program->kernels);
    free(program->warnings);
    free(program);
}

/* Warnings that there is no memory for are dropped: the program is no worse for it. */
void shoal_add_warnings(shoal_program *program, const char *text)
{
    size_t length = strlen(text);
    size_t kept = program->warnings ? strlen(program->warnings) : 0;
    char *warnings = length ? realloc(program->warnings, kept + length + sizeof "\n") : NULL;
    if (!warnings)
        return;
    char *end = stpcpy(warnings + kept, text);
    if (end[-1] != '\n')
        memcpy(end, "\n", sizeof "\n");
    program->warnings = warnings;
}

shoal_status shoal_check_parameter_count(const shoal_kernel_facts *facts)
{
    if (facts->info.parameter_count > SHOAL_MOST_PARAMETERS)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s:%u: error: the kernel %s has more than %d parameters; pass some "
                          "in a buffer",
                          facts->file, facts->line, facts->info.name, SHOAL_MOST_PARAMETERS);
    return SHOAL_OK;
}

static shoal_status list_kernels(shoal_program *program)
{
    const shoal_translation *translation = program->translation;
    program->kernels = calloc(translation->kernel_count, sizeof *program->kernels);
    if (!program->kernels)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a program's list of kernels");
    program->kernel_count = translation->kernel_count;
    uint32_t device_limit = program->device->info.max_block_threads;
    for (size_t i = 0; i < translation->kernel_count; i++) {
        const shoal_kernel_facts *facts = &translation->kernels[i];
        RETURN_IF_FAILED(shoal_check_parameter_count(facts));
        bool is_bounded = facts->max_threads > 0 && facts->max_threads < device_limit;
        program->kernels[i] = (shoal_kernel){
            .facts = facts,
            .info = &facts->info,
            .index = i,
            .max_block_threads = is_bounded ? facts->max_threads : device_limit,
        };
    }
    return SHOAL_OK;
}

static shoal_status keep_word(const char *word, char **copy)
{
    *copy = strdup(word);
    return *copy ? SHOAL_OK : shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a build's options");
}

shoal_status shoal_check_compiler_flags(const char *const *flags)
{
    for (size_t i = 0; flags && flags[i]; i++) {
        const char *flag = flags[i];
        if (i == SHOAL_MOST_COMPILER_FLAGS)
            return shoal_fail(SHOAL_ERROR_ARGUMENT, "there are more than %d compiler flags",
                              SHOAL_MOST_COMPILER_FLAGS);
        if (flag[0] == '-' && flag[1] && strchr("DUI", flag[1]))
            return shoal_fail(SHOAL_ERROR_ARGUMENT,
                              "the compiler flag %s would come too late for #if and #include; give "
                              "it as a definition or an include folder",
                              flag);
    }
    return SHOAL_OK;
}

static shoal_status keep_compiler(shoal_program *program, const shoal_source *source)
{
    RETURN_IF_FAILED(shoal_check_compiler_flags(source->compiler_flags));
    for (size_t i = 0; source->compiler_flags && source->compiler_flags[i]; i++)
        RETURN_IF_FAILED(keep_word(source->compiler_flags[i], &program->compiler_flags[i]));
    return source->compiler ? keep_word(source->compiler, &program->compiler) : SHOAL_OK;
}

static shoal_status build(shoal_program *program, shoal_source *source)
{
    shoal_device *device = program->device;
    source->missing_features = ~device->info.features & (SHOAL_FEATURE_F64 | SHOAL_FEATURE_WARPS);
    RETURN_IF_FAILED(keep_compiler(program, source));
    RETURN_IF_FAILED(device->table->choose_target(device, source));
    RETURN_IF_FAILED(shoal_translate(source, &program->translation));
    RETURN_IF_FAILED(list_kernels(program));
    shoal_add_warnings(program, program->translation->warnings);
    if (program->flags & SHOAL_BUILD_DESCRIBE)
        return SHOAL_OK;
    shoal_status status = device->table->build(program);
    if (status == SHOAL_ERROR_COMPILE)
        shoal_set_error("%s%s", shoal_last_error(), program->translation->advice);
    return status;
}

static shoal_status load(shoal_program *program, const shoal_image *image)
{
    RETURN_IF_FAILED(shoal_read_image(image, program->device, &program->shipment));
    program->translation = &program->shipment->translation;
    RETURN_IF_FAILED(list_kernels(program));
    return program->device->table->build(program);
}

/* Of a source, or else of an image. */
static shoal_status make(shoal_device *device, shoal_source *source, const shoal_image *image,
                         uint32_t flags, shoal_program **made)
{
    shoal_program *program = shoal_allocate_handle(device->table->program_bytes);
    if (!program)
        return SHOAL_ERROR_MEMORY;
    *program = (shoal_program){.device = device, .references = 1, .flags = flags};
    shoal_status status = source ? build(program, source) : load(program, image);
    if (status != SHOAL_OK) {
        free_program(program);
        return status;
    }
    shoal_retain(&device->references);
    status = flags & SHOAL_BUILD_DESCRIBE ? SHOAL_OK : shoal_make_variables(program);
    if (status == SHOAL_OK)
        *made = program;
    else
        shoal_program_release(program);
    return status;
}

shoal_status shoal_make_program(shoal_device *device, shoal_source *source, uint32_t flags,
                                shoal_program **made)
{
    device = chosen_device(device);
    RETURN_IF_FAILED(shoal_load_compiler(device->table->backend));
    return make(device, source, NULL, flags, made);
}

shoal_status shoal_load_program(shoal_device *device, const shoal_image *image,
                                shoal_program **made)
{
    device = chosen_device(device);
    RETURN_IF_FAILED(check_usable(device));
    return make(device, NULL, image, 0, made);
}

void shoal_program_release(shoal_program *program)
{
    if (!program || !drop_reference(&program->references))
        return;
    shoal_device *device = program->device;
    if (!shoal_is_inherited(device) && !(program->flags & SHOAL_BUILD_DESCRIBE))
        device->table->close_program(program);
    free_program(program);
    shoal_device_release(device);
}

shoal_status shoal_check_compiled(const shoal_program *program)
{
    if (UNLIKELY(program->flags & SHOAL_BUILD_DESCRIBE))
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "the program was built with SHOAL_BUILD_DESCRIBE, and so has no code");
    return SHOAL_OK;
}

static bool are_alike(const char *a, const char *b)
{
    for (;; a++, b++) {
        while (*a == ' ')
            a++;
        while (*b == ' ')
            b++;
        if (*a != *b || !*a)
            return *a == *b;
    }
}

shoal_status shoal_find_kernel(const shoal_program *program, const char *name,
                               const shoal_kernel **kernel)
{
    RETURN_IF_FAILED(shoal_check_compiled(program));
    size_t count = count_visible_kernels(program);
    for (size_t i = 0; i < count; i++) {
        *kernel = &program->kernels[i];
        if (name ? are_alike(name, (*kernel)->info->name) : count == 1)
            return SHOAL_OK;
    }
    if (name)
        shoal_set_error("the program has no kernel named '%s'; it has", name);
    else
        shoal_set_error("the program has several kernels, so name one of");
    for (size_t i = 0; i < count; i++)
        shoal_set_error("%s%s %s", shoal_last_error(), i ? "," : "",
                        program->kernels[i].info->name);
    if (name && strchr(name, '<'))
        shoal_set_error("%s. Name a template's instance in the build's options.kernels",
                        shoal_last_error());
    return SHOAL_ERROR_ARGUMENT;
}
