#include "margins.h"

#include <string.h>

#include "cli/diagnostics.h"

enum { MARGIN_BYTES = 1 << 16 };

/* It differs among the parameters, so that a copy from one margin to another shows. */
static unsigned char margin_byte(size_t index)
{
    return (unsigned char)(0xC1 + index);
}

static size_t margin_for(const shoal_device_info *info, size_t bytes)
{
    /* Oclgrind finds stray reads too, but only if it knows the true size. */
    const bool checks_itself = strstr(info->name, "Oclgrind") != NULL;
    return checks_itself || bytes + 2 * MARGIN_BYTES > info->max_buffer ? 0 : MARGIN_BYTES;
}

shoal_status create_with_margins(shoal_device *device, shoal_queue *queue,
                                 const kernel_request *request, const kernel_value *value,
                                 size_t index, shoal_argument *argument)
{
    const size_t bytes = array_bytes(&value->array);
    const size_t margin =
        request->is_checked ? 0 : margin_for(shoal_device_describe(device), bytes);
    shoal_buffer *buffer = NULL;
    shoal_status status =
        shoal_buffer_create(device, bytes + 2 * margin, request->memory_kind, NULL, &buffer);
    *argument = shoal_buffer_argument_at(buffer, margin);
    if (status == SHOAL_OK)
        status = shoal_buffer_fill(queue, buffer, 0, margin_byte(index), margin);
    if (status == SHOAL_OK)
        status = shoal_buffer_fill(queue, buffer, margin + bytes, margin_byte(index), margin);
    if (status == SHOAL_OK)
        status = shoal_buffer_write(queue, buffer, margin, value->array.data, bytes);
    return status == SHOAL_OK ? shoal_queue_wait(queue) : status;
}

int check_margins(shoal_queue *queue, const kernel_value *value, size_t index,
                  shoal_argument argument)
{
    static unsigned char found[MARGIN_BYTES];
    const size_t margin = argument.offset;
    const size_t size = shoal_type_size(value->array.layout.type);
    const size_t starts[] = {0, margin + array_bytes(&value->array)};
    for (size_t side = 0; side < 2; side++) {
        shoal_status status =
            shoal_buffer_read(queue, argument.as.buffer, starts[side], found, margin);
        if (status == SHOAL_OK)
            status = shoal_queue_wait(queue);
        if (status != SHOAL_OK)
            return exit_code_of(status);
        for (size_t i = 0; i < margin; i++) {
            if (found[i] == margin_byte(index))
                continue;
            const char *name = value->parameter->name;
            const ptrdiff_t element =
                (ptrdiff_t)((starts[side] + i) / size) - (ptrdiff_t)(margin / size);
            return fail(EXIT_SYSTEM, "the kernel wrote to %s[%td], but %s has %zu elements", name,
                        element, name, value->array.layout.count);
        }
    }
    return EXIT_DONE;
}
