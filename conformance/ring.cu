// The ring. Each thread does its rounds, and keeps each result and each value that it popped.
__global__ void use_ring(shoal_ring *ring, bool pushes, bool pops, uint rounds, int *push_results,
                         int *pop_results, uint64_t *popped)
{
    uint first = (blockIdx.x * blockDim.x + threadIdx.x) * rounds;
    for (uint i = first; i < first + rounds; i++) {
        uint64_t value = 0;
        if (pushes)
            push_results[i] = shoal_ring_push(ring, ((uint64_t)1 << 40) + i);
        if (pops)
            pop_results[i] = shoal_ring_pop(ring, &value);
        popped[i] = value;
    }
}
