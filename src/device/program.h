/* Programs and their launches, between the entry points and the back ends. */
#ifndef SHOAL_DEVICE_PROGRAM_H
#define SHOAL_DEVICE_PROGRAM_H

#include "device/backend.h"

/* The caller has set the source's text, name, definitions and folders. */
shoal_status shoal_make_program(shoal_device *device, shoal_source *source, uint32_t flags,
                                shoal_program **made);

/* With a NULL name, the program's only kernel. */
shoal_status shoal_find_kernel(const shoal_program *program, const char *name,
                               const shoal_kernel **kernel);

/* Checks the arguments against the kernel's signature, and converts them into `values`. */
shoal_status shoal_bind_arguments(const shoal_device *device, const shoal_kernel_info *kernel,
                                  const shoal_argument *arguments, size_t count,
                                  shoal_value values[SHOAL_MOST_PARAMETERS]);

/* Copies a caller's size, which may be of another version. */
shoal_status shoal_read_launch_size(const char *function, const shoal_launch_size *given,
                                    shoal_launch_size *size);

/* The sizes that tuning may choose, as SHOAL_LAUNCH_ANY_* flags. */
uint32_t shoal_open_sizes(const shoal_launch_size *size, const shoal_kernel *kernel);

/* Sets the sizes of a plan that has its program and kernel. With nothing to run, grid[0] is 0. */
shoal_status shoal_plan_sizes(const shoal_launch_size *size, shoal_launch_plan *plan);

#endif
