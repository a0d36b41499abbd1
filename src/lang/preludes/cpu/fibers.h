/* How the threads of a block take turns.
 *
 * Their fibers stand in a row, and each passes control to the next; the place after the last is the
 * scheduler's. Without warp functions the row is the whole block, and passing control once is a
 * barrier. With them each warp is a row, which runs until all its lanes wait for the block.
 *
 * This part gives the rest of the prelude:
 *   shoal_meet_block()             the barrier
 *   shoal_is_first_past_barrier()  true for one thread, before the others go on
 *   shoal_meet_warp(mask, bits)    the lanes that met, once those in `mask` have offered `bits`
 *   shoal_offered_by(lane)         what a lane of that meeting offered */
SHOAL_INLINE uint shoal_lane(void)
{
    return shoal_thread_rank() % warpSize;
}

#if SHOAL_FIBERS

enum {
    SHOAL_ROW =
        SHOAL_WARPS && SHOAL_MOST_THREADS > (int)warpSize ? (int)warpSize : (int)SHOAL_MOST_THREADS,
    SHOAL_MOST_ROWS = (SHOAL_MOST_THREADS + SHOAL_ROW - 1) / SHOAL_ROW,
    SHOAL_LINE_BYTES = 64
};

#define SHOAL_ROWS ((SHOAL_THREADS + SHOAL_ROW - 1) / SHOAL_ROW)

/* Sets of lanes. One that is alive and in neither of the other sets runs at its next turn. */
typedef struct shoal_warp {
    uint alive, at_barrier, at_meeting;
} shoal_warp;

typedef struct shoal_scheduler {
    shoal_fiber rows[SHOAL_MOST_ROWS][SHOAL_ROW + 1];
    /* Only one warp is ever amid a meeting, so all share these. */
    uint masks[warpSize], met[warpSize];
    uint64_t offers[warpSize], settled_offers[warpSize];
} shoal_scheduler;

SHOAL_ASSERT(sizeof(shoal_scheduler) <= SHOAL_CPU_SCHEDULER_BYTES, "the library gives enough");

static __thread shoal_scheduler *shoal_shared_state;
static __thread const uint64_t *shoal_arguments;
static __thread shoal_fiber *shoal_this_fiber;
static __thread shoal_warp shoal_this_warp;
static __thread uint shoal_threads_alive, shoal_blocks_done;
static __thread bool shoal_barrier_is_fresh;

SHOAL_INLINE void shoal_pass_control(void)
{
    uint x = threadIdx.x, y = threadIdx.y, z = threadIdx.z;
    shoal_this_fiber = shoal_switch(shoal_this_fiber, shoal_this_fiber + 1);
    threadIdx.x = x;
    if (SHOAL_BLOCK_Y != 1)
        threadIdx.y = y;
    if (SHOAL_BLOCK_Z != 1)
        threadIdx.z = z;
}

SHOAL_INLINE void shoal_meet_block(void)
{
    uint me = 1U << shoal_lane();
    if (SHOAL_WARPS)
        shoal_this_warp.at_barrier |= me;
    do
        shoal_pass_control();
    while (SHOAL_WARPS && shoal_this_warp.at_barrier & me);
}

SHOAL_INLINE bool shoal_is_first_past_barrier(void)
{
    bool is_first = shoal_barrier_is_fresh;
    shoal_barrier_is_fresh = false;
    return is_first;
}

SHOAL_INLINE void shoal_begin_fiber(shoal_fiber *self)
{
    uint place = (uint)(self - shoal_shared_state->rows[0]);
    uint rank = place - place / (SHOAL_ROW + 1);
    shoal_this_fiber = self;
    threadIdx.x = rank % SHOAL_SIZE(X, x);
    threadIdx.y = rank / SHOAL_SIZE(X, x) % SHOAL_SIZE(Y, y);
    threadIdx.z = rank / (SHOAL_SIZE(X, x) * SHOAL_SIZE(Y, y));
}

/* Barriers no longer wait for this thread. Returns as the same thread of the next block. */
SHOAL_INLINE void shoal_end_thread(void)
{
    uint blocks_done = shoal_blocks_done;
    shoal_threads_alive--;
    if (SHOAL_WARPS)
        shoal_this_warp.alive &= ~(1U << shoal_lane());
    do
        shoal_pass_control();
    while (shoal_blocks_done == blocks_done);
}

SHOAL_INLINE uint shoal_row_length(uint row)
{
    return row + 1 < SHOAL_ROWS ? SHOAL_ROW : SHOAL_THREADS - row * SHOAL_ROW;
}

SHOAL_INLINE void shoal_run_row(shoal_scheduler *scheduler, uint row)
{
    shoal_switch(&scheduler->rows[row][shoal_row_length(row)], scheduler->rows[row]);
}

#else

SHOAL_INLINE void shoal_meet_block(void)
{
}

SHOAL_INLINE bool shoal_is_first_past_barrier(void)
{
    return true;
}

#endif

#if SHOAL_WARPS

SHOAL_INLINE uint shoal_meet_warp(uint mask, uint64_t bits)
{
    uint lane = shoal_lane();
    shoal_shared_state->masks[lane] = mask | 1U << lane;
    shoal_shared_state->offers[lane] = bits;
    shoal_this_warp.at_meeting |= 1U << lane;
    do
        shoal_pass_control();
    while (shoal_this_warp.at_meeting >> lane & 1);
    return shoal_shared_state->met[lane];
}

SHOAL_INLINE uint64_t shoal_offered_by(uint lane)
{
    return shoal_shared_state->settled_offers[lane];
}

/* Lets go the lanes of each meeting that is complete. If none is, a mask names lanes that will
 * never come, and the first meeting goes ahead without them. */
static void shoal_settle_meetings(shoal_scheduler *scheduler)
{
    uint waiting = shoal_this_warp.at_meeting, alive = shoal_this_warp.alive;
    uint released = 0, first_group = 0;
    for (uint rest = waiting; rest != 0;) {
        uint wanted = scheduler->masks[__builtin_ctz(rest)] & alive, group = 0;
        for (uint lane = 0; lane < warpSize; lane++)
            group |= (uint)((scheduler->masks[lane] & alive) == wanted) << lane;
        group &= waiting;
        for (uint lane = 0; lane < warpSize; lane++)
            scheduler->met[lane] = group >> lane & 1 ? group : scheduler->met[lane];
        released |= group == wanted ? group : 0;
        first_group = first_group ? first_group : group;
        rest &= ~group;
    }
    shoal_this_warp.at_meeting &= ~(released ? released : first_group);
    __builtin_memcpy(scheduler->settled_offers, scheduler->offers, sizeof scheduler->offers);
}

SHOAL_INLINE void shoal_run_block(shoal_scheduler *scheduler)
{
    uint alive[SHOAL_MOST_ROWS];
    for (uint row = 0; row < SHOAL_ROWS; row++)
        alive[row] = ~0U >> (warpSize - shoal_row_length(row));
    while (shoal_threads_alive != 0) {
        shoal_barrier_is_fresh = true;
        for (uint row = 0; row < SHOAL_ROWS; row++) {
            if (alive[row] == 0)
                continue;
            shoal_this_warp.alive = alive[row];
            shoal_this_warp.at_barrier = 0;
            for (shoal_run_row(scheduler, row); shoal_this_warp.at_meeting != 0;
                 shoal_run_row(scheduler, row))
                shoal_settle_meetings(scheduler);
            alive[row] = shoal_this_warp.alive;
        }
    }
}

#else

static __thread uint64_t shoal_lone_offer;

SHOAL_INLINE uint shoal_meet_warp(uint mask, uint64_t bits)
{
    shoal_lone_offer = bits;
    return 1;
}

SHOAL_INLINE uint64_t shoal_offered_by(uint lane)
{
    return lane == 0 ? shoal_lone_offer : 0;
}

#if SHOAL_FIBERS
SHOAL_INLINE void shoal_run_block(shoal_scheduler *scheduler)
{
    while (shoal_threads_alive != 0) {
        shoal_barrier_is_fresh = true;
        shoal_run_row(scheduler, 0);
    }
}
#endif

#endif

#if SHOAL_FIBERS

/* Stacks are a whole number of pages apart. Unless staggered, their tops would share a cache set.
 */
SHOAL_INLINE char *shoal_stack_top(const shoal_cpu_stacks *stacks, uint rank)
{
    uint stagger = rank * SHOAL_LINE_BYTES % SHOAL_CPU_STAGGER_BYTES;
    return stacks->first_top + rank * stacks->stride - stagger - SHOAL_CALL_BYTES;
}

/* Each fiber runs `thread` for every block. Afterwards they are simply abandoned. */
static void shoal_run_on_fibers(void thread(shoal_fiber *), const shoal_cpu_stacks *stacks,
                                uint64_t blocks)
{
    shoal_scheduler *scheduler = (shoal_scheduler *)stacks->scheduler;
    shoal_shared_state = scheduler;
    shoal_this_warp.at_meeting = 0; /* in an image, other kernels use the same storage */
    for (uint rank = 0; rank < SHOAL_THREADS; rank++) {
        shoal_fiber *fiber = &scheduler->rows[rank / SHOAL_ROW][rank % SHOAL_ROW];
        fiber->resume = (void *)thread;
        fiber->stack = shoal_stack_top(stacks, rank);
    }
    for (; blocks > 0; blocks--) {
        shoal_threads_alive = SHOAL_THREADS;
        shoal_run_block(scheduler);
        shoal_blocks_done++;
        shoal_next_block();
    }
}

#endif
