#include "check/check.h"

#include <stdlib.h>
#include <string.h>

#include "check/bits.h"
#include "device/program.h"

static shoal_status fail_for_memory(void)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to check a launch");
}

static bool make_blanks(shoal_area *area)
{
    if (!area->blank)
        area->blank = calloc(bytes_for_bits(area->size), 1);
    area->is_const = false;
    return area->blank != NULL;
}

static shoal_status add_parameter(shoal_check_trial *trial, size_t index, bool is_output)
{
    const shoal_parameter_info *parameter = trial->plan->kernel->info->parameters[index];
    const shoal_value *value = &trial->plan->values[index];
    trial->area_of[index] = SHOAL_NO_AREA;
    if (!(parameter->flags & SHOAL_PARAMETER_POINTER) || !value->buffer)
        return SHOAL_OK;
    shoal_area *area = trial->areas;
    while (area->buffer && area->buffer != value->buffer)
        area++;
    trial->area_of[index] = (int)(area - trial->areas);
    if (!area->buffer) {
        *area = (shoal_area){value->buffer, .size = value->buffer->size, .is_const = true,
                             .element_size = shoal_type_size(parameter->type)};
        trial->area_count++;
        const uint64_t *blank = shoal_blank_bytes(value->buffer);
        if (blank && !make_blanks(area))
            return fail_for_memory();
        if (blank)
            memcpy(area->blank, blank, bytes_for_bits(area->size));
    }
    area->is_const &= (parameter->flags & SHOAL_PARAMETER_CONST) != 0;
    if (is_output && !make_blanks(area))
        return fail_for_memory();
    if (is_output)
        set_bits(area->blank, value->as.offset, area->size, true);
    return SHOAL_OK;
}

static bool has_race_like(const shoal_log *log, const shoal_sighting *sighting)
{
    for (uint32_t i = 0; i < log->count; i++) {
        const shoal_sighting *race = &log->sightings[i];
        if (race->kind == SHOAL_FINDING_RACE && race->area == sighting->area &&
            (race->actors[0].site == sighting->actors[0].site ||
             race->actors[1].site == sighting->actors[0].site))
            return true;
    }
    return false;
}

/* Indices that run on from one block array pass through the others. */
static bool is_overrun_of_another(const shoal_check_trial *trial, const shoal_sighting *sighting)
{
    for (const shoal_sighting *stray = trial->log->sightings; stray < sighting; stray++) {
        if (stray->kind == SHOAL_FINDING_OUT_OF_BOUNDS && stray->area != sighting->area &&
            stray->area >= (int32_t)trial->area_count &&
            sighting->area >= (int32_t)trial->area_count &&
            stray->highest - stray->lowest >= SHOAL_MARGIN_BYTES / 4 &&
            (stray->actors[0].site == sighting->actors[0].site ||
             stray->actors[0].site == sighting->actors[1].site))
            return true;
    }
    return false;
}

/* A read that races with its write may come first, and then finds nothing written. */
static bool follows_from_another(const shoal_log *log, const shoal_sighting *sighting)
{
    if (sighting->kind == SHOAL_FINDING_UNINITIALIZED)
        return log->lost_threads || has_race_like(log, sighting);
    return sighting->kind == SHOAL_FINDING_SAME_VALUE && has_race_like(log, sighting);
}

/* An element that is written in part counts as written: the rest may be a struct's padding. */
static shoal_status find_unwritten(const shoal_check_trial *trial, size_t index, bool tells_size,
                                   shoal_findings *findings)
{
    const shoal_area *area = &trial->areas[trial->area_of[index]];
    const size_t origin = trial->plan->values[index].as.offset;
    const size_t size =
        max_size(shoal_element_size(trial->plan->kernel->info->parameters[index]), 1);
    shoal_range *ranges = malloc(SHOAL_MOST_RANGES * sizeof *ranges);
    if (!ranges)
        return fail_for_memory();
    size_t count = 0;
    size_t unwritten = 0;
    for (size_t at = origin; at < area->size;) {
        const size_t start = find_bit(area->touched, at, area->size, false);
        at = find_bit(area->touched, start, area->size, true);
        const size_t first = divide_up(start - origin, size);
        const size_t end = (at - origin) / size;
        if (first < end && count < SHOAL_MOST_RANGES)
            ranges[count++] = (shoal_range){first, end - first};
        unwritten += first < end ? end - first : 0;
    }
    if (count == 0) {
        free(ranges);
        return SHOAL_OK;
    }
    return shoal_add_finding(findings,
                             shoal_word_unwritten(trial->plan, index, ranges, count, unwritten,
                                                  (area->size - origin) / size, tells_size));
}

/* Only what was written, since others may be using the rest of the buffer. */
static void copy_back(const shoal_area *area)
{
    uint64_t *blank = shoal_blank_bytes(area->buffer);
    for (size_t first = 0, end = 0; next_run(area->touched, area->size, &first, &end);) {
        memcpy(shoal_cpu_address(area->buffer, first), area->copy + first, end - first);
        if (blank)
            set_bits(blank, first, end, false);
    }
}

static shoal_status conclude(const shoal_check_trial *trial, shoal_inspection *inspection,
                             shoal_findings *findings)
{
    const shoal_log *log = trial->log;
    for (uint32_t i = 0; i < log->count; i++)
        if (!follows_from_another(log, &log->sightings[i]) &&
            !is_overrun_of_another(trial, &log->sightings[i]))
            RETURN_IF_FAILED(shoal_add_finding(
                findings, shoal_word_sighting(trial, &log->sightings[i], inspection->tells_size)));
    inspection->was_stopped = log->outcome != SHOAL_FINISHED;
    if (inspection->was_stopped)
        return SHOAL_OK;
    for (size_t i = 0; i < trial->plan->kernel->info->parameter_count && !log->lost_threads; i++)
        if (inspection->is_output[i] && trial->area_of[i] != SHOAL_NO_AREA)
            RETURN_IF_FAILED(find_unwritten(trial, i, inspection->tells_size, findings));
    for (size_t i = 0; i < trial->area_count && inspection->is_kept; i++)
        if (trial->areas[i].touched)
            copy_back(&trial->areas[i]);
    return SHOAL_OK;
}

static shoal_status inspect(shoal_check_trial *trial, shoal_inspection *inspection,
                            shoal_findings *findings)
{
    RETURN_IF_FAILED(shoal_cpu_check_room(trial->plan));
    RETURN_IF_FAILED(shoal_get_checked_program(trial->plan->program, &trial->program));
    for (size_t i = 0; i < trial->plan->kernel->info->parameter_count; i++)
        RETURN_IF_FAILED(add_parameter(trial, i, inspection->is_output[i]));
    trial->areas[trial->area_count++] = (shoal_area){.size = trial->plan->shared_bytes};
    RETURN_IF_FAILED(shoal_run_trial(trial));
    return conclude(trial, inspection, findings);
}

shoal_status shoal_inspect(const shoal_launch_plan *plan, shoal_inspection *inspection,
                           shoal_findings *findings)
{
    shoal_check_trial *trial = calloc(1, sizeof *trial);
    if (!trial)
        return fail_for_memory();
    trial->plan = plan;
    trial->time_limit = inspection->time_limit;
    trial->prints = inspection->is_kept;
    const shoal_status status = inspect(trial, inspection, findings);
    shoal_end_trial(trial);
    for (size_t i = 0; i < trial->area_count; i++)
        free(trial->areas[i].blank);
    free(trial);
    return status;
}

/* By items: sizes that devices and the tuner choose. With SHOAL_FOR any size must do, so one is
 * odd, and the CPU's own is among them. Those that the kernel's limit makes equal are tried once.
 */
static size_t list_block_sizes(const shoal_launch_plan *plan, const shoal_launch_size *size,
                               uint32_t sizes[SHOAL_MOST_BLOCK_SIZES])
{
    static const uint32_t by_items[SHOAL_MOST_BLOCK_SIZES] = {32, 256, 1024};
    static const uint32_t by_grid[SHOAL_MOST_BLOCK_SIZES] = {1, 7, 64, 256};
    if (!shoal_open_sizes(size, plan->kernel) || (!size->items && !size->grid[0]))
        return 0;
    const uint32_t *usual = size->items ? by_items : by_grid;
    size_t count = 0;
    for (size_t i = 0; i < SHOAL_MOST_BLOCK_SIZES && usual[i]; i++) {
        const uint32_t threads = (uint32_t)min_size(usual[i], plan->kernel->max_block_threads);
        const bool is_too_wide = size->items && i == 2 && size->items < threads;
        if (!is_too_wide && (count == 0 || sizes[count - 1] != threads))
            sizes[count++] = threads;
    }
    return count;
}

shoal_status shoal_inspect_sizes(shoal_launch_plan *plan, shoal_launch_size size,
                                 shoal_inspection *inspection, shoal_findings *findings)
{
    /* Findings mustn't depend on what has been tuned. */
    size.flags &= ~(uint64_t)(SHOAL_LAUNCH_ANY_BLOCK | SHOAL_LAUNCH_ANY_GRID);
    uint32_t sizes[SHOAL_MOST_BLOCK_SIZES] = {size.block[0]};
    const size_t count = max_size(list_block_sizes(plan, &size, sizes), 1);
    inspection->tells_size = count > 1;
    for (size_t i = 0; i < count && !inspection->was_stopped; i++) {
        size.block[0] = sizes[i];
        RETURN_IF_FAILED(shoal_plan_sizes(&size, plan));
        plan->block[0] += plan->block[0] == 0; /* with no blocks to run, none was chosen */
        findings->block_threads[i] = threads_of(plan);
        inspection->is_kept = i + 1 == count;
        RETURN_IF_FAILED(shoal_inspect(plan, inspection, findings));
    }
    return SHOAL_OK;
}
