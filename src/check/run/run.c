#include "check/run/run.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "device/cpu/processor.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

shoal_run_state shoal_run;

/* Straight to the system: the exit handlers and unflushed streams here are the parent's. */
void shoal_end_run(shoal_outcome outcome)
{
    shoal_run.trial->log->outcome = outcome;
    for (;;)
        (void)syscall(SYS_exit_group, 0);
}

static void prefer_huge_pages(void *start, size_t bytes)
{
    if (bytes >= 2 * HUGE_PAGE_BYTES)
        (void)madvise(start, bytes, MADV_HUGEPAGE);
}

void *shoal_run_allocate(size_t bytes)
{
    void *start = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        shoal_end_run(SHOAL_OUT_OF_MEMORY);
    prefer_huge_pages(start, bytes);
    return start;
}

void shoal_run_free(void *memory, size_t bytes)
{
    if (memory)
        (void)munmap(memory, bytes);
}

static void fill_copies(const shoal_check_trial *trial)
{
    for (size_t i = 0; i < trial->area_count; i++) {
        const shoal_area *area = &trial->areas[i];
        if (!area->buffer)
            continue;
        prefer_huge_pages(area->copy, area->size);
        memcpy(area->copy, shoal_cpu_address(area->buffer, 0), area->size);
    }
}

static void fill_switchboard(const shoal_check_trial *trial)
{
    shoal_switchboard *board = shoal_run.board = trial->program->switchboard;
    memcpy(board->block_size, trial->plan->block, sizeof board->block_size);
    memcpy(board->grid, trial->plan->grid, sizeof board->grid);
    board->threads = shoal_run.thread_count;
    board->dynamic = trial->areas[trial->area_count - 1].copy;
    for (size_t i = 0; shoal_hook_at(i); i++)
        board->hooks[i] = shoal_hook_at(i)->function;
}

void shoal_run_as_child(const shoal_check_trial *trial)
{
    const uint32_t threads = threads_of(trial->plan);
    shoal_run = (shoal_run_state){
        .trial = trial,
        .slots = (uintptr_t)trial->slots,
        .slot_bytes = trial->area_count << trial->slot_shift,
        .slot_shift = trial->slot_shift,
        .stacks = (uintptr_t)trial->stacks->first_top - trial->stacks->stride,
        .stack_bytes = threads * trial->stacks->stride,
        .own_stack_bytes = trial->stacks->stride,
        .module = trial->program->start,
        .module_bytes = trial->program->extent,
        .thread_count = threads,
        .warp_count = (uint32_t)divide_up(threads, SHOAL_WARP_LANES),
    };
    shoal_run.site_at = shoal_run_allocate(shoal_run.module_bytes * sizeof *shoal_run.site_at);
    shoal_run.threads = shoal_run_allocate(threads * sizeof *shoal_run.threads);
    shoal_run.warps = shoal_run_allocate(shoal_run.warp_count * sizeof *shoal_run.warps);
    trial->log->site_count = FIRST_SITE;
    fill_copies(trial);
    fill_switchboard(trial);
    shoal_make_shadows();
    (void)shoal_reset_float_state();
    shoal_catch_signals();
    shoal_run_all_blocks();
    shoal_stop_timer();
    shoal_list_touched_bytes();
    shoal_end_run(SHOAL_FINISHED);
}
