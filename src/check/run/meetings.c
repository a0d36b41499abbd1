/* Letting threads past barriers and warp functions, and finding those that only some reach.
 *
 * A thread that left by `return` is not missed. One that ran on to the kernel's end is: it was
 * still running when it went round the barrier. */
#include "check/run/run.h"

static shoal_action action_of(uint32_t rank)
{
    return shoal_run.threads[rank].state == THREAD_ENDED ? SHOAL_ENDS : SHOAL_WAITS;
}

static void report_divergence(uint32_t waiting, uint32_t absent, bool is_in_warp)
{
    shoal_report(&(shoal_sighting){
        .kind = SHOAL_FINDING_DIVERGENCE,
        .area = SHOAL_NO_AREA,
        .actor_count = 2,
        .actors = {shoal_actor_in_block(waiting, SHOAL_WAITS),
                   shoal_actor_in_block(absent, action_of(absent))},
        .detail = shoal_run.threads[waiting].mask,
        .is_in_warp = is_in_warp,
    });
}

void shoal_open_barrier(void)
{
    shoal_block *block = &shoal_run.block;
    const shoal_thread *first = NULL;
    int32_t absent = block->stray;
    for (uint32_t rank = 0; rank < shoal_run.thread_count; rank++) {
        shoal_thread *thread = &shoal_run.threads[rank];
        if (thread->state != THREAD_AT_BARRIER)
            continue;
        thread->state = THREAD_READY;
        first = first ? first : thread;
        if (absent < 0 && thread->place != first->place)
            absent = (int32_t)rank;
    }
    if (absent >= 0 && first)
        report_divergence((uint32_t)(first - shoal_run.threads), (uint32_t)absent, false);
    for (uint32_t i = 0; i < shoal_run.warp_count; i++)
        shoal_run.warps[i].ready = shoal_run.warps[i].alive;
    block->at_barrier = 0;
    block->stray = -1;
    block->is_barrier_fresh = true;
    shoal_order_barrier();
}

bool shoal_is_first_past_barrier(void)
{
    const bool is_first = shoal_run.block.is_barrier_fresh;
    shoal_run.block.is_barrier_fresh = false;
    return is_first;
}

static void release(uint32_t index, uint32_t lanes)
{
    shoal_warp *warp = &shoal_run.warps[index];
    const uint32_t base = index * SHOAL_WARP_LANES;
    const uint32_t first = base + (uint32_t)__builtin_ctz(lanes);
    const uint32_t absent = shoal_run.threads[first].mask & ~lanes & (warp->alive | warp->strayed);
    if (absent)
        report_divergence(first, base + (uint32_t)__builtin_ctz(absent), true);
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        shoal_thread *thread = &shoal_run.threads[base + (uint32_t)__builtin_ctz(rest)];
        thread->state = THREAD_READY;
        thread->met = lanes;
    }
    warp->at_meeting &= ~lanes;
    warp->ready |= lanes;
    shoal_order_meeting(index, lanes);
}

/* As on the CPU device: lanes meet if their masks name the same living lanes. If no meeting is
 * complete and nobody else can come, the first goes ahead. */
void shoal_settle_meetings(uint32_t index)
{
    shoal_warp *warp = &shoal_run.warps[index];
    const shoal_thread *threads = &shoal_run.threads[index * SHOAL_WARP_LANES];
    for (uint32_t rest = warp->at_meeting; rest; rest &= rest - 1)
        warp->offers[__builtin_ctz(rest)] = threads[__builtin_ctz(rest)].offer;
    uint32_t first_group = 0;
    for (uint32_t unsorted = warp->at_meeting; unsorted;) {
        const uint32_t wanted = threads[__builtin_ctz(unsorted)].mask & warp->alive;
        uint32_t group = 0;
        for (uint32_t rest = unsorted & wanted; rest; rest &= rest - 1)
            if ((threads[__builtin_ctz(rest)].mask & warp->alive) == wanted)
                group |= rest & -rest;
        if (group == wanted)
            release(index, group);
        first_group = first_group ? first_group : group;
        unsorted &= ~group;
    }
    if (!warp->ready)
        release(index, first_group);
}
