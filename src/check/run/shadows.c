/* The shadows of buffers and block arrays, and accesses that are in none of them. */
#include <string.h>

#include "check/bits.h"
#include "check/run/run.h"

enum { WIDEST_CELL_SHIFT = 4, WIDEST_ELEMENT = 16 };
enum { COMPARED_BYTES = 4096 };

static void make_area_shadow(shoal_shadow *shadow, const shoal_area *area)
{
    *shadow = (shoal_shadow){
        .start = area->copy,
        .size = area->size,
        .cell_shift = WIDEST_CELL_SHIFT,
        .is_block = !area->buffer,
        .is_const = area->is_const,
        .holds_numbers = area->element_size > 0,
        .blank = area->blank,
    };
}

void shoal_make_shadows(void)
{
    const shoal_check_trial *trial = shoal_run.trial;
    const shoal_checked_program *program = trial->program;
    shoal_run.shadow_count = trial->area_count + program->array_count;
    shoal_run.shadows = shoal_run_allocate(shoal_run.shadow_count * sizeof *shoal_run.shadows);
    for (size_t i = 0; i < trial->area_count; i++)
        make_area_shadow(&shoal_run.shadows[i], &trial->areas[i]);

    char *storage = (char *)program->module->prepare_thread() - program->anchor_offset;
    shoal_run.storage = (uintptr_t)storage;
    shoal_run.storage_bytes = program->module->storage_bytes;
    shoal_run.arrays = shoal_run_allocate(((shoal_run.storage_bytes >> SHOAL_ARRAY_SHIFT) + 1) *
                                          sizeof(shoal_shadow *));
    for (size_t i = 0; i < program->array_count; i++) {
        const shoal_block_array *array = &program->arrays[i];
        shoal_shadow *shadow = &shoal_run.shadows[trial->area_count + i];
        *shadow = (shoal_shadow){storage + array->offset, array->size, WIDEST_CELL_SHIFT,
                                 .is_block = true, .is_ours = array->is_ours};
        for (size_t at = 0; at < array->size; at += 1 << SHOAL_ARRAY_SHIFT)
            shoal_run.arrays[(array->offset + at) >> SHOAL_ARRAY_SHIFT] = shadow;
    }
    for (size_t i = 0; i < shoal_run.shadow_count; i++)
        shoal_run.shadows[i].area = (int32_t)i;
}

shoal_stamp *shoal_make_plane(shoal_shadow *shadow, unsigned plane)
{
    return shadow->planes[plane] = shoal_run_allocate(cells_of(shadow) * sizeof(shoal_stamp));
}

void shoal_refine_shadow(shoal_shadow *shadow, unsigned cell_shift)
{
    const size_t old_cells = cells_of(shadow);
    const unsigned split = shadow->cell_shift - cell_shift;
    shadow->cell_shift = cell_shift;
    for (unsigned plane = 0; plane < PLANES; plane++) {
        shoal_stamp *old = shadow->planes[plane];
        if (!old)
            continue;
        shoal_stamp *finer = shoal_make_plane(shadow, plane);
        for (size_t cell = 0; cell < cells_of(shadow); cell++)
            if (old[cell >> split]) /* so that untouched pages stay so */
                finer[cell] = old[cell >> split];
        shoal_run_free(old, old_cells * sizeof *old);
    }
}

static size_t distance_to(const shoal_shadow *shadow, uintptr_t address)
{
    const uintptr_t start = (uintptr_t)shadow->start;
    return address < start ? start - address : address - min_size(address, start + shadow->size);
}

static const shoal_shadow *nearest_array(uintptr_t address, size_t least)
{
    const shoal_shadow *found = NULL;
    for (size_t i = shoal_run.trial->area_count; i < shoal_run.shadow_count; i++) {
        const shoal_shadow *shadow = &shoal_run.shadows[i];
        /* An array that this launch has not used is most likely another kernel's. */
        const bool is_used = shadow->planes[WRITES] || shadow->planes[READS];
        const size_t distance = distance_to(shadow, address);
        if (!shadow->is_ours && distance < least && (is_used || distance < SHOAL_MARGIN_BYTES)) {
            found = shadow;
            least = distance;
        }
    }
    return found;
}

static bool is_in_slots(uintptr_t address)
{
    return address - shoal_run.slots < shoal_run.slot_bytes;
}

static const shoal_shadow *nearest(uintptr_t address, size_t reach)
{
    if (!is_in_slots(address))
        return nearest_array(address, reach);
    const shoal_shadow *shadow =
        &shoal_run.shadows[(address - shoal_run.slots) >> shoal_run.slot_shift];
    return distance_to(shadow, address) < reach ? shadow : NULL;
}

/* The array that the access was meant for, or NULL. An unsigned index that has gone below 0 is 2^32
 * elements from its array, and perhaps nearer to another. */
static const shoal_shadow *guess_array(uintptr_t address)
{
    const shoal_shadow *meant = nearest(address, SHOAL_MARGIN_BYTES);
    for (uintptr_t bytes = 1; !meant && bytes <= WIDEST_ELEMENT; bytes += bytes < 4 ? bytes : 4)
        meant = nearest(address - (bytes << 32), SHOAL_MARGIN_BYTES);
    return meant ? meant : nearest(address, (size_t)WIDEST_ELEMENT << 32);
}

static bool is_in_margin(const shoal_shadow *shadow, uintptr_t address, size_t size)
{
    return size <= SHOAL_MARGIN_BYTES && distance_to(shadow, address) <= SHOAL_MARGIN_BYTES &&
           distance_to(shadow, address + size) <= SHOAL_MARGIN_BYTES;
}

static bool is_in_storage(uintptr_t address)
{
    return address - shoal_run.storage < shoal_run.storage_bytes;
}

/* Constants and static variables, which are not observed. */
static bool is_modules_own(uintptr_t address, shoal_action action)
{
    const uintptr_t offset = address - shoal_run.module;
    return offset < shoal_run.module_bytes &&
           (action == SHOAL_READS ||
            (offset >= shoal_run.trial->program->statics &&
             address - (uintptr_t)shoal_run.board >= sizeof *shoal_run.board));
}

/* A GPU constructs no block memory, so what the constructor did is forgotten when it ends. */
static bool follow_guard(uintptr_t address, size_t size, shoal_action action)
{
    const shoal_checked_program *program = shoal_run.trial->program;
    for (size_t i = 0; size == 1 && i < program->guard_count; i++) {
        const shoal_guard *guard = &program->guards[i];
        if (address != shoal_run.storage + guard->offset)
            continue;
        const shoal_shadow *array = action == SHOAL_WRITES && guard->array_offset != SIZE_MAX
                                        ? shoal_run.arrays[guard->array_offset >> SHOAL_ARRAY_SHIFT]
                                        : NULL;
        for (unsigned plane = 0; array && plane < PLANES; plane++)
            if (array->planes[plane])
                memset(array->planes[plane], 0, cells_of(array) * sizeof(shoal_stamp));
        return true;
    }
    return false;
}

void shoal_judge_stray_access(uintptr_t address, size_t size, shoal_action action,
                              shoal_caller caller)
{
    if (is_modules_own(address, action) || follow_guard(address, size, action))
        return;
    const uint16_t site = site_of(caller);
    if (site == ENTRY_SITE)
        return;
    const shoal_shadow *shadow = guess_array(address);
    const bool is_harmless =
        shadow && is_in_margin(shadow, address, size) &&
        (is_in_slots(address) || (is_in_storage(address) && is_in_storage(address + size)));
    shoal_run.thread->site = site;
    shoal_report(&(shoal_sighting){
        .kind = SHOAL_FINDING_OUT_OF_BOUNDS,
        .area = shadow ? shadow->area : SHOAL_NO_AREA,
        .offset = (int64_t)(address - (shadow ? (uintptr_t)shadow->start : 0)),
        .size = (uint32_t)min_size(size, UINT32_MAX),
        .actor_count = 1,
        .actors = {shoal_actor_in_block(shoal_run.rank, action)},
    });
    if (!is_harmless)
        shoal_abandon_thread();
}

static void list_plane(const shoal_shadow *shadow, const shoal_stamp *stamps, uint64_t *touched)
{
    const size_t cells = cells_of(shadow);
    for (size_t first = 0, end = 0; stamps && first < cells; first = end + 1) {
        for (end = first; end < cells && stamps[end];)
            end++;
        set_bits(touched, first << shadow->cell_shift, end << shadow->cell_shift, true);
    }
}

/* For what no hook announced, such as a struct that a recursive function returns. */
static void list_changes(const shoal_area *area)
{
    const char *before = shoal_cpu_address(area->buffer, 0);
    for (size_t end = 0; end < area->size;) {
        const size_t first = find_bit(area->touched, end, area->size, false);
        end = find_bit(area->touched, first, min_size(first + COMPARED_BYTES, area->size), true);
        if (memcmp(area->copy + first, before + first, end - first) == 0)
            continue;
        for (size_t i = first; i < end; i++)
            if (area->copy[i] != before[i])
                set_bits(area->touched, i, i + 1, true);
    }
}

void shoal_list_touched_bytes(void)
{
    for (size_t i = 0; i < shoal_run.trial->area_count; i++) {
        const shoal_shadow *shadow = &shoal_run.shadows[i];
        uint64_t *touched = shoal_run.trial->areas[i].touched;
        if (touched) {
            list_plane(shadow, shadow->planes[WRITES], touched);
            list_plane(shadow, shadow->planes[UPDATES], touched);
            list_changes(&shoal_run.trial->areas[i]);
        }
    }
}
