/* Sorts host memory on a device, and then a buffer that stays there. Usage: buffer_sort [DEVICE] */
#include <shoal/shoal.h>
#include <stdio.h>

int main(int count, char **arguments)
{
    float prices[] = {3.5F, -1.0F, 2.0F, 3.5F};
    uint32_t order[4];
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_buffer *keys = NULL;
    shoal_buffer *indices = NULL;
    bool failed = shoal_device_open(count > 1 ? arguments[1] : "auto", &device) ||
                  shoal_sort(prices, 4, SHOAL_F32, SHOAL_OPTIONS(.device = device)) ||
                  shoal_queue_create(device, &queue) ||
                  shoal_buffer_create(device, sizeof prices, SHOAL_MEMORY_DEVICE, prices, &keys) ||
                  shoal_buffer_create(device, sizeof order, SHOAL_MEMORY_DEVICE, NULL, &indices) ||
                  shoal_buffer_argsort(queue, keys, 0, 4, SHOAL_F32, indices, 0, SHOAL_U32,
                                       SHOAL_OPTIONS(.flags = SHOAL_DESCENDING)) ||
                  shoal_buffer_read(queue, indices, 0, order, sizeof order) ||
                  shoal_queue_wait(queue);
    if (failed)
        (void)fprintf(stderr, "%s\n", shoal_last_error());
    else /* -1 2 3.5 3.5, and 2 3 1 0 */
        printf("%g %g %g %g, and %u %u %u %u\n", prices[0], prices[1], prices[2], prices[3],
               order[0], order[1], order[2], order[3]);
    shoal_buffer_release(indices);
    shoal_buffer_release(keys);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return failed;
}
