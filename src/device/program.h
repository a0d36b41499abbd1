/* Programs and their launches, between the entry points and the back ends. */
#ifndef SHOAL_DEVICE_PROGRAM_H
#define SHOAL_DEVICE_PROGRAM_H

#include <shoal/image.h>

#include "device/backend.h"

/* The caller has set the source's text, name, definitions and folders. */
shoal_status shoal_make_program(shoal_device *device, shoal_source *source, uint32_t flags,
                                shoal_program **made);

shoal_status shoal_load_program(shoal_device *device, const shoal_image *image,
                                shoal_program **made);

/* The limits of every back end. `flags` may be NULL. */
shoal_status shoal_check_parameter_count(const shoal_kernel_facts *facts);
shoal_status shoal_check_compiler_flags(const char *const *flags);

/* With a NULL name, the program's only kernel. */
shoal_status shoal_find_kernel(const shoal_program *program, const char *name,
                               const shoal_kernel **kernel);

/* Fails for a program built with SHOAL_BUILD_DESCRIBE. */
shoal_status shoal_check_compiled(const shoal_program *program);

static inline size_t count_visible_kernels(const shoal_program *program)
{
    return program->kernel_count - (program->translation && program->translation->has_initialiser);
}

/* Checks the arguments against the signature of the plan's kernel, and converts them into `values`:
 * one for each parameter of plan->kernel->info. */
shoal_status shoal_bind_arguments(const shoal_launch_plan *plan, const shoal_argument *arguments,
                                  size_t count, shoal_value values[SHOAL_MOST_PARAMETERS]);

/* For a program that is built: gives its variables their memory and initial values. After a failure
 * too, they are released with the program. */
shoal_status shoal_make_variables(shoal_program *program);
void shoal_release_variables(shoal_program *program);
shoal_status shoal_find_variable(shoal_program *program, const char *name, shoal_buffer **buffer);

/* Copies a caller's size, which may be of another version. */
shoal_status shoal_read_launch_size(const char *function, const shoal_launch_size *given,
                                    shoal_launch_size *size);

/* The sizes that tuning may choose, as SHOAL_LAUNCH_ANY_* flags. */
uint32_t shoal_open_sizes(const shoal_launch_size *size, const shoal_kernel *kernel);

/* Sets the sizes of a plan that has its program and kernel. With nothing to run, grid[0] is 0. */
shoal_status shoal_plan_sizes(const shoal_launch_size *size, shoal_launch_plan *plan);

#endif
