/* The fixed schedule: which thread runs next, and which block. */
#include <string.h>

#include "check/run/run.h"

enum {
    POLLS_PER_TURN = 8,    /* that see nothing new, before a thread lets the others run */
    POLLS_PER_THREAD = 32, /* the same for a block, on top of the next */
    POLLS_PER_STINT = 4096
};

/* A thread is taken to spin while it finds one value at one address from one line. */
static struct poll {
    uintptr_t address;
    uint64_t value;
    uint32_t rank;
} polls[256];
static uint32_t idle_polls_of_thread, idle_polls_of_block;

static uint32_t positions[SHOAL_CPU_BLOCK_THREADS][3];

void shoal_note_poll(uintptr_t address, size_t size, uint16_t site)
{
    struct poll *last = &polls[site % (sizeof polls / sizeof *polls)];
    uint64_t value = 0;
    memcpy(&value, (const void *)address, min_size(size, sizeof value));
    const bool is_idle =
        last->address == address && last->value == value && last->rank == shoal_run.rank;
    *last = (struct poll){address, value, shoal_run.rank};
    idle_polls_of_thread += is_idle;
    idle_polls_of_block += is_idle;
}

void shoal_yield_if_spinning(void)
{
    if (idle_polls_of_thread >= POLLS_PER_TURN)
        shoal_suspend_thread(THREAD_READY);
}

void shoal_suspend_thread(shoal_thread_state state)
{
    settle_write();
    shoal_thread *thread = shoal_run.thread;
    thread->state = state;
    (void)shoal_switch(&thread->fiber, &shoal_run.scheduler);
    thread->has_left = false;
}

void shoal_abandon_thread(void)
{
    shoal_run.trial->log->lost_threads = shoal_run.thread->has_left = true;
    shoal_run.tile_element_size = 0;
    shoal_suspend_thread(THREAD_ENDED);
    __builtin_unreachable();
}

static void live(void)
{
    const shoal_check_trial *trial = shoal_run.trial;
    const shoal_cpu_launch launch = {.arguments = trial->words};
    trial->program->module->entries[trial->plan->kernel->index](&launch, NULL, 0, 0);
    shoal_suspend_thread(THREAD_ENDED);
}

/* Staggered, or the tops would share a cache set. */
char *shoal_top_of_stack(uint32_t rank)
{
    const shoal_cpu_stacks *stacks = shoal_run.trial->stacks;
    return stacks->first_top + rank * stacks->stride - rank * CACHE_LINE % SHOAL_CPU_STAGGER_BYTES;
}

/* A thread that never waits leaves its stack to the next, which is kinder to the caches. */
static void start_thread(shoal_thread *thread)
{
    void (*const start)(void) = live;
    memcpy(&thread->fiber.resume, &start, sizeof start);
    thread->stack = (uint16_t)shoal_run.block.stacks_in_use;
    thread->fiber.stack = shoal_top_of_stack(thread->stack) - SHOAL_CALL_BYTES;
    thread->site = UNKNOWN_SITE;
    thread->has_left = thread->is_after_fence = false;
}

static void run_thread(shoal_warp *warp, uint32_t rank)
{
    shoal_block *block = &shoal_run.block;
    shoal_thread *thread = shoal_run.thread = &shoal_run.threads[rank];
    shoal_run.rank = shoal_run.board->rank = rank;
    shoal_run.now = shoal_run.now >> TIME_SHIFT << TIME_SHIFT | (shoal_stamp)rank << RANK_SHIFT;
    memcpy(shoal_run.board->thread, positions[rank], sizeof positions[rank]);
    idle_polls_of_thread = 0;
    const bool is_fresh = thread->state == THREAD_FRESH;
    if (is_fresh)
        start_thread(thread);
    thread->state = THREAD_READY;
    shoal_run.own_stack_top = (uintptr_t)shoal_top_of_stack(thread->stack);
    (void)shoal_switch(&shoal_run.scheduler, &thread->fiber);

    const uint32_t lane = 1U << rank % SHOAL_WARP_LANES;
    block->stacks_in_use += is_fresh && thread->state != THREAD_ENDED;
    if (thread->state != THREAD_READY)
        warp->ready &= ~lane;
    block->at_barrier += thread->state == THREAD_AT_BARRIER;
    warp->at_meeting |= thread->state == THREAD_AT_MEETING ? lane : 0;
    if (thread->state != THREAD_ENDED)
        return;
    warp->alive &= ~lane;
    block->alive--;
    warp->strayed |= thread->has_left ? 0 : lane;
    if (!thread->has_left && block->stray < 0)
        block->stray = (int32_t)rank;
}

/* Until its lanes have ended, wait for the block, or seem to spin. */
static void run_warp(uint32_t index)
{
    shoal_warp *warp = &shoal_run.warps[index];
    const uint32_t polls_before = idle_polls_of_block;
    do {
        for (uint32_t rest = warp->ready; rest; rest &= rest - 1)
            run_thread(warp, index * SHOAL_WARP_LANES + (uint32_t)__builtin_ctz(rest));
        if (!warp->at_meeting)
            return;
        shoal_settle_meetings(index);
    } while (idle_polls_of_block - polls_before < POLLS_PER_TURN);
}

static void begin_block(uint64_t index, uint64_t seat)
{
    shoal_run.block =
        (shoal_block){.index = index, .seat = seat, .alive = shoal_run.thread_count, .stray = -1};
    for (uint32_t rank = 0; rank < shoal_run.thread_count; rank++)
        shoal_run.threads[rank].state = THREAD_FRESH;
    for (uint32_t i = 0; i < shoal_run.warp_count; i++) {
        shoal_warp *warp = &shoal_run.warps[i];
        size_t lanes = min_size(shoal_run.thread_count - i * SHOAL_WARP_LANES, SHOAL_WARP_LANES);
        warp->alive = warp->ready = (uint32_t)(((uint64_t)1 << lanes) - 1);
        warp->at_meeting = warp->strayed = 0;
    }
    shoal_begin_stint();
    shoal_run.block.started = shoal_run.block.met = shoal_run.stint;
}

/* False if it seems to wait for another block. */
static bool run_block(void)
{
    const shoal_block *block = &shoal_run.block;
    position_of(block->index, shoal_run.trial->plan->grid, shoal_run.board->block);
    idle_polls_of_block = 0;
    while (block->alive > 0) {
        if (idle_polls_of_block > POLLS_PER_STINT + POLLS_PER_THREAD * shoal_run.thread_count)
            return false;
        if (block->at_barrier == block->alive)
            shoal_open_barrier();
        for (uint32_t i = 0; i < shoal_run.warp_count; i++)
            run_warp(i);
    }
    shoal_land_tiles(block->tickets);
    shoal_forget_block();
    shoal_run.blocks_ended++;
    return true;
}

/* A block that spins is parked while others run, so blocks may wait for later ones too. */
void shoal_run_all_blocks(void)
{
    const shoal_launch_plan *plan = shoal_run.trial->plan;
    for (uint32_t rank = 0; rank < shoal_run.thread_count; rank++)
        position_of(rank, plan->block, positions[rank]);
    const uint64_t count = (uint64_t)plan->grid[0] * plan->grid[1] * plan->grid[2];
    uint64_t next = 0;
    uint64_t seat = 1;
    for (bool has_ended = false; shoal_run.blocks_ended < count;) {
        const bool may_begin = next < count && shoal_has_room_to_park();
        if ((has_ended || !may_begin) && shoal_unpark_block())
            shoal_begin_stint();
        else
            begin_block(next++, seat);
        has_ended = run_block();
        if (!has_ended) {
            seat += shoal_run.block.seat == seat;
            shoal_park_block();
        }
    }
}
