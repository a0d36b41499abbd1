/* Building the one kernel that a request means, or else saying which there are. */
#ifndef SHOAL_CLI_KERNEL_CHOICE_H
#define SHOAL_CLI_KERNEL_CHOICE_H

#include "request.h"

/* Returns an exit code. The program has that kernel alone. */
int build_chosen_kernel(shoal_device *device, const kernel_request *request,
                        shoal_program **program);

/* To standard error: every kernel with its parameters, and then the variables. */
void print_contents(const shoal_program *program);

#endif
