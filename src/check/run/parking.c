/* Setting a block aside, with its stacks and its memory, and taking it up again. */
#include <string.h>

#include "check/run/run.h"

enum { MOST_PARKED_BYTES = 1 << 29, RED_ZONE_BYTES = 128 /* in use below a stack pointer */ };

typedef struct parked_block {
    struct parked_block *next;
    size_t size;
    char bytes[];
} parked_block;

static parked_block *first_parked, **end_of_parked = &first_parked;
static size_t parked_bytes;

/* One walk over the block's state serves to measure it, to save it and to restore it. */
typedef struct walk {
    enum { MEASURE, SAVE, RESTORE } purpose;
    char *bytes;
    size_t size;
} walk;

static void visit(walk *state, void *memory, size_t size)
{
    if (state->purpose == SAVE)
        memcpy(state->bytes + state->size, memory, size);
    else if (state->purpose == RESTORE)
        memcpy(memory, state->bytes + state->size, size);
    state->size += round_up(size, sizeof(shoal_stamp));
}

/* Meanwhile other blocks may have used more planes, or made the cells finer. */
static void visit_plane(walk *state, shoal_shadow *shadow, unsigned plane, unsigned cell_shift)
{
    shoal_stamp *stamps = shadow->planes[plane];
    bool was_there = stamps != NULL;
    visit(state, &was_there, sizeof was_there);
    if (state->purpose != RESTORE) {
        if (stamps)
            visit(state, stamps, cells_of(shadow) * sizeof *stamps);
        return;
    }
    const shoal_stamp *saved = (const shoal_stamp *)(state->bytes + state->size);
    for (size_t cell = 0; stamps && cell < cells_of(shadow); cell++)
        stamps[cell] = was_there ? saved[cell >> (cell_shift - shadow->cell_shift)] : 0;
    if (was_there)
        state->size += ((shadow->size >> cell_shift) + 1) * sizeof *saved;
}

static void visit_shadow(walk *state, shoal_shadow *shadow)
{
    unsigned cell_shift = shadow->cell_shift;
    bool was_used = shadow->is_ours || shadow->planes[WRITES] || shadow->planes[UPDATES];
    visit(state, &cell_shift, sizeof cell_shift);
    visit(state, &was_used, sizeof was_used);
    if (was_used)
        visit(state, shadow->start, shadow->size);
    for (unsigned plane = 0; plane < PLANES; plane++)
        visit_plane(state, shadow, plane, cell_shift);
}

static void visit_block(walk *state)
{
    visit(state, &shoal_run.block, sizeof shoal_run.block);
    visit(state, shoal_run.flights, sizeof shoal_run.flights);
    visit(state, shoal_run.threads, shoal_run.thread_count * sizeof *shoal_run.threads);
    visit(state, shoal_run.warps, shoal_run.warp_count * sizeof *shoal_run.warps);
    for (uint32_t rank = 0; rank < shoal_run.thread_count; rank++) {
        const shoal_thread *thread = &shoal_run.threads[rank];
        if (thread->state == THREAD_FRESH || thread->state == THREAD_ENDED)
            continue;
        char *bottom = (char *)thread->fiber.stack - RED_ZONE_BYTES;
        visit(state, bottom, (size_t)(shoal_top_of_stack(thread->stack) - bottom));
    }
    for (size_t i = 0; i < shoal_run.shadow_count; i++)
        if (shoal_run.shadows[i].is_block)
            visit_shadow(state, &shoal_run.shadows[i]);
}

void shoal_park_block(void)
{
    walk measured = {MEASURE, NULL, sizeof(parked_block)};
    visit_block(&measured);
    parked_block *parked = shoal_run_allocate(measured.size);
    parked->size = measured.size;
    visit_block(&(walk){SAVE, parked->bytes, 0});
    *end_of_parked = parked;
    end_of_parked = &parked->next;
    parked_bytes += parked->size;
    shoal_run.has_parked = true;
    /* The copy holds the clocks from here on. */
    for (uint32_t rank = 0; rank < shoal_run.thread_count; rank++)
        shoal_run.threads[rank].knowledge = (shoal_knowledge){0};
}

bool shoal_has_room_to_park(void)
{
    return parked_bytes < MOST_PARKED_BYTES;
}

bool shoal_unpark_block(void)
{
    parked_block *parked = first_parked;
    if (!parked)
        return false;
    first_parked = parked->next;
    if (!first_parked)
        end_of_parked = &first_parked;
    visit_block(&(walk){RESTORE, parked->bytes, 0});
    parked_bytes -= parked->size;
    shoal_run_free(parked, parked->size);
    return true;
}
