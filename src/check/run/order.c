/* Happens-before.
 *
 * A barrier or a warp function needs only its time. A fence puts all that happens before it into a
 * clock, with entries for threads, warps and blocks, which mailboxes.c passes on. */
#include <string.h>

#include "check/run/run.h"

enum { FIRST_WARP_SLOT = SHOAL_CPU_BLOCK_THREADS, BLOCK_SLOT = 2047, SLOT_BITS = 11 };
enum { FIRST_CAPACITY = 1 << 10 };

static uint64_t key_of(uint64_t block, uint32_t slot)
{
    return block << SLOT_BITS | slot;
}

shoal_stamp shoal_advance_time(void)
{
    const uint64_t time = (shoal_run.now >> TIME_SHIFT) + 1;
    if (time >> (64 - TIME_SHIFT))
        shoal_end_run(SHOAL_OUT_OF_STAMPS);
    shoal_run.now += (uint64_t)1 << TIME_SHIFT;
    return time << TIME_SHIFT;
}

/* Which block ran when. */
static struct stint {
    shoal_stamp start;
    uint64_t block;
    shoal_stamp last_atomic;
} * stints;
static size_t stint_count, stint_capacity;

void shoal_begin_stint(void)
{
    if (stint_count == stint_capacity) {
        struct stint *old = stints;
        stint_capacity = max_size(2 * stint_capacity, FIRST_CAPACITY);
        stints = shoal_run_allocate(stint_capacity * sizeof *stints);
        if (old)
            memcpy(stints, old, stint_count * sizeof *stints);
        shoal_run_free(old, stint_count * sizeof *stints);
    }
    shoal_run.stint = shoal_advance_time();
    stints[stint_count++] = (struct stint){shoal_run.stint, shoal_run.block.index, 0};
}

static const struct stint *stint_of(shoal_stamp stamp)
{
    if (stamp >= shoal_run.stint)
        return &stints[stint_count - 1];
    size_t low = 0;
    for (size_t high = stint_count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(stints[middle].start <= stamp ? &low : &high) = middle;
    }
    return &stints[low];
}

uint64_t shoal_block_of(shoal_stamp stamp)
{
    return stint_of(stamp)->block;
}

void shoal_note_global_atomic(void)
{
    stints[stint_count - 1].last_atomic = shoal_run.now >> TIME_SHIFT << TIME_SHIFT;
    shoal_run.block.is_after_atomic = true;
}

shoal_stamp shoal_last_atomic_near(shoal_stamp stamp)
{
    return stint_of(stamp)->last_atomic;
}

static bool covers(const shoal_clock *clock, uint64_t block, shoal_stamp stamp)
{
    const uint32_t rank = stamp_rank(stamp);
    return clock && (stamp < shoal_clock_time(clock, key_of(block, rank)) ||
                     stamp < shoal_clock_time(clock, key_of(block, BLOCK_SLOT)) ||
                     stamp < shoal_clock_time(
                                 clock, key_of(block, FIRST_WARP_SLOT + rank / SHOAL_WARP_LANES)));
}

static bool is_ordered_in_block(shoal_stamp stamp)
{
    const uint32_t own = shoal_run.rank;
    const uint32_t other = stamp_rank(stamp);
    const shoal_warp *warp = &shoal_run.warps[own / SHOAL_WARP_LANES];
    if (stamp < shoal_run.block.met || other == own)
        return true;
    return other / SHOAL_WARP_LANES == own / SHOAL_WARP_LANES &&
           (stamp < warp->met ||
            (stamp < warp->last_met_in_part &&
             stamp < warp->lanes_met[own % SHOAL_WARP_LANES][other % SHOAL_WARP_LANES]));
}

bool shoal_is_ordered_slowly(shoal_stamp stamp)
{
    const uint64_t block = shoal_block_of(stamp);
    if (block == shoal_run.block.index && is_ordered_in_block(stamp))
        return true;
    return shoal_run.block.has_knowledge &&
           (covers(shoal_run.thread->knowledge.acquired, block, stamp) ||
            covers(shoal_run.block.knowledge.acquired, block, stamp));
}

static void share(shoal_knowledge *to, const shoal_knowledge *from)
{
    shoal_clock_absorb(&to->acquired, from->acquired);
    shoal_clock_absorb(&to->fenced, from->fenced);
    shoal_clock_absorb(&to->fenced_near, from->fenced_near);
}

static void forget(shoal_knowledge *knowledge)
{
    shoal_clock_clear(&knowledge->acquired);
    shoal_clock_clear(&knowledge->fenced);
    shoal_clock_clear(&knowledge->fenced_near);
}

void shoal_order_barrier(void)
{
    shoal_block *block = &shoal_run.block;
    block->met = shoal_advance_time();
    for (uint32_t rank = 0; block->has_knowledge && rank < shoal_run.thread_count; rank++) {
        share(&block->knowledge, &shoal_run.threads[rank].knowledge);
        forget(&shoal_run.threads[rank].knowledge);
    }
}

void shoal_forget_block(void)
{
    for (uint32_t rank = 0; shoal_run.block.has_knowledge && rank < shoal_run.thread_count; rank++)
        forget(&shoal_run.threads[rank].knowledge);
    forget(&shoal_run.block.knowledge);
}

/* Times that an earlier block left in the warp are too old to order anything. */
static void order_some_lanes(shoal_warp *warp, uint32_t lanes, shoal_stamp time)
{
    shoal_stamp joined[SHOAL_WARP_LANES] = {0};
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        const shoal_stamp *known = warp->lanes_met[__builtin_ctz(rest)];
        for (uint32_t lane = 0; lane < SHOAL_WARP_LANES; lane++)
            joined[lane] = lanes >> lane & 1 ? time : max_size(joined[lane], known[lane]);
    }
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        memcpy(warp->lanes_met[__builtin_ctz(rest)], joined, sizeof joined);
    warp->last_met_in_part = time;
}

void shoal_order_meeting(uint32_t warp, uint32_t lanes)
{
    if (lanes == shoal_run.warps[warp].alive)
        shoal_run.warps[warp].met = shoal_advance_time();
    else if (lanes & (lanes - 1))
        order_some_lanes(&shoal_run.warps[warp], lanes, shoal_advance_time());
    if (!shoal_run.block.has_knowledge)
        return;
    shoal_thread *threads = &shoal_run.threads[warp * SHOAL_WARP_LANES];
    shoal_knowledge joined = {0};
    for (uint32_t rest = lanes; rest; rest &= rest - 1)
        share(&joined, &threads[__builtin_ctz(rest)].knowledge);
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        forget(&threads[__builtin_ctz(rest)].knowledge);
        share(&threads[__builtin_ctz(rest)].knowledge, &joined);
    }
    forget(&joined);
}

void shoal_order_fence(bool is_for_device)
{
    shoal_block *block = &shoal_run.block;
    shoal_knowledge *own = &shoal_run.thread->knowledge;
    const uint32_t index = shoal_run.rank / SHOAL_WARP_LANES;
    const shoal_warp *warp = &shoal_run.warps[index];
    shoal_clock **clock = is_for_device ? &own->fenced : &own->fenced_near;
    shoal_clock_absorb(clock, own->acquired);
    shoal_clock_absorb(clock, block->knowledge.acquired);
    if (block->met > block->started)
        shoal_clock_raise(clock, key_of(block->index, BLOCK_SLOT), block->met);
    if (warp->met > block->met)
        shoal_clock_raise(clock, key_of(block->index, FIRST_WARP_SLOT + index), warp->met);
    const shoal_stamp covered = max_size(warp->met, block->met);
    for (uint32_t lane = 0; warp->last_met_in_part > covered && lane < SHOAL_WARP_LANES; lane++) {
        const shoal_stamp met = warp->lanes_met[shoal_run.rank % SHOAL_WARP_LANES][lane];
        if (met > covered)
            shoal_clock_raise(clock, key_of(block->index, index * SHOAL_WARP_LANES + lane), met);
    }
    shoal_clock_raise(clock, key_of(block->index, shoal_run.rank), shoal_advance_time());
    block->has_knowledge = shoal_run.thread->is_after_fence = true;
}
