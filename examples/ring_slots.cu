/* Hands out the slots of a ring with the wrapping increment. Six threads and four slots give the
 * tickets 0 1 2 3 0 1, in some order, and leave the counter at 2.
 *
 * $ shoal run examples/ring_slots.cu --block 6 counter=zeros:1 tickets=out:6 capacity=4 n=6 \
 *       --print counter
 * counter = 2
 */

__global__ void take_slots(uint32_t *counter, uint32_t *tickets, uint32_t capacity, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    // atomicInc returns the old value, and wraps to 0 after the limit, which is the last slot.
    // Slots come round again, so threads that wrote to theirs could overwrite each other. Here each
    // stores its ticket at its own index; ring_producers.cu shows the safe way to fill a ring.
    tickets[i] = atomicInc(counter, capacity - 1);
}
