/* A stand-in for NVIDIA's driver, written against the toolkit's header. It runs no kernel. It keeps
 * memory on the host, holds queued work back until it is waited for, notes each breach of the
 * driver's rules, and fails on demand. For one thread. */
#ifndef TESTS_CUDA_STAND_IN_H
#define TESTS_CUDA_STAND_IN_H

#include <stdbool.h>
#include <stdint.h>

#include <cuda.h>

enum {
    STAND_IN_GPUS = 2,
    STAND_IN_MEMORY = 1 << 20,
    STAND_IN_USUAL_BLOCK_MEMORY = 48 << 10,
    STAND_IN_MOST_BLOCK_MEMORY = 227 << 10,
    STAND_IN_PARAMETERS = 8
};

typedef struct stand_in_launch {
    char kernel[64];
    unsigned grid[3], block[3], shared_bytes;
    CUstream stream;
    uint64_t parameters[STAND_IN_PARAMETERS];
} stand_in_launch;

typedef struct stand_in_state {
    /* What tests set. */
    int version, gpu_count, capability;
    bool lacks_concurrent_access;
    CUresult start_result, cubin_result, ptx_result;
    int calls_until_failure; /* the call that takes this to 0 fails; calls that clean up don't count
                              */
    int kernel_threads, kernel_block_memory;
    int parameter_bytes[STAND_IN_PARAMETERS]; /* of the next launch, ended by a 0 */

    /* What they read. */
    const char *breach; /* the first, or NULL */
    int starts, live_objects, context_depth, launches, cubins;
    stand_in_launch launch;
    char *ptx; /* the latest loaded */
} stand_in_state;

extern stand_in_state stand_in;

/* The rest is shared by the stand-in's files. */
#define STEP(step)                                                                                 \
    do {                                                                                           \
        CUresult failure = (step);                                                                 \
        if (failure != CUDA_SUCCESS)                                                               \
            return failure;                                                                        \
    } while (0)

CUresult stand_in_require(bool condition, const char *breach);
CUresult stand_in_call(void); /* one that needs a context, and may be made to fail */
CUresult stand_in_cleanup(void);
int stand_in_current_gpu(void);
void *stand_in_new(size_t bytes);
CUresult stand_in_delete(void *object);

/* A copy, a fill with `byte` if `source` is NULL, or nothing if `size` is 0. Returns its number. */
int stand_in_queue(CUstream stream, void *destination, const void *source, int byte, size_t size);

/* Whether queued work starts to read or write in this range. A launch "writes" its function. */
bool stand_in_is_touched(const void *start, size_t size);

#endif
