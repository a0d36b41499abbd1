/* Stands in for the CPU prelude's fibers, since the checker runs the threads itself. The names here
 * are defined in assembly, by check/text.c. Positions are const so that reading them is not
 * observed, and sizes are variables so that one compilation serves every block size. */

#define __thread /* there is one thread, and such storage is for block arrays alone */

#define SHOAL_CHECKER SHOAL_EXTERN __attribute__((visibility("hidden")))

SHOAL_CHECKER const __typeof__(threadIdx) shoal_checked_threadIdx;
SHOAL_CHECKER const __typeof__(blockIdx) shoal_checked_blockIdx;
SHOAL_CHECKER __typeof__(blockDim) shoal_checked_blockDim;
SHOAL_CHECKER const __typeof__(gridDim) shoal_checked_gridDim;
SHOAL_CHECKER const uint shoal_checked_rank, shoal_checked_threads;
SHOAL_CHECKER char *const shoal_checked_dynamic;

#define threadIdx shoal_checked_threadIdx
#define blockIdx shoal_checked_blockIdx
#define blockDim shoal_checked_blockDim
#define gridDim shoal_checked_gridDim
#define SHOAL_THREADS ((int)shoal_checked_threads)
#define shoal_thread_rank() (+shoal_checked_rank)
#define shoal_lane() (shoal_checked_rank % 32)
#define shoal_dynamic_block_memory() ((void *)shoal_checked_dynamic)
#define shoal_is_block_memory(address) false /* so that every atomic is seen as one */

SHOAL_CHECKER void shoal_meet_block(void);
SHOAL_CHECKER bool shoal_is_first_past_barrier(void);
SHOAL_CHECKER uint shoal_meet_warp(uint mask, uint64_t bits);
SHOAL_CHECKER uint64_t shoal_offered_by(uint lane);
SHOAL_CHECKER void shoal_checked_fence(bool is_for_device);
SHOAL_CHECKER int shoal_checked_tile(const volatile void *to, const volatile void *from,
                                     size_t bytes, size_t element_size, bool is_async);
SHOAL_CHECKER void shoal_checked_tile_wait(int ticket);
SHOAL_CHECKER void shoal_checked_return(void);

#define SHOAL_FENCE_HOOK(is_for_device) shoal_checked_fence(is_for_device)
#define SHOAL_TILE_HOOK(to, from, bytes)                                                           \
    shoal_checked_tile(to, from, bytes, sizeof *(to), shoal_is_async)

enum { shoal_is_async }; /* which last.h shadows */
