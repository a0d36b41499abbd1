/* Buffers with a margin on each side. A kernel that writes a little outside one would else spoil
 * other memory unnoticed; this way it harms nothing, and is found out afterwards. */
#ifndef SHOAL_CLI_KERNEL_MARGINS_H
#define SHOAL_CLI_KERNEL_MARGINS_H

#include "request.h"
#include "value.h"

/* Makes the buffer for a pointer's value. The argument's offset is the size of each margin, which
 * may be 0. `index` is the parameter's. Release the buffer also after a failure. */
shoal_status create_with_margins(shoal_device *device, shoal_queue *queue,
                                 const kernel_request *request, const kernel_value *value,
                                 size_t index, shoal_argument *argument);

/* Returns an exit code, and names the first element written if a margin has changed. */
int check_margins(shoal_queue *queue, const kernel_value *value, size_t index,
                  shoal_argument argument);

#endif
