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

// No sequence of calls reaches these two states in time, so one thread stages them in the ring's
// private fields. The ring has two slots.
__global__ void stage_ring(shoal_ring *ring, bool is_stalled, int64_t *out)
{
    uint64_t value = 0;
    if (is_stalled) {
        ring->tail += 1; // a producer has claimed the first slot, and not filled it
        out[0] = shoal_ring_push(ring, 7);
        out[1] = shoal_ring_pop(ring, &value);
        return;
    }
    ring->head = ring->head_seen = ring->tail = (uint64_t)-2;
    for (int i = 0; i < 8; i += 2) {
        shoal_ring_push(ring, 100 + i);
        shoal_ring_push(ring, 101 + i);
        shoal_ring_push(ring, 0); // refused
        for (int j = i; j < i + 2; j++)
            out[j] = shoal_ring_pop(ring, &value) == SHOAL_RING_OK ? (int64_t)value : -1;
    }
}
