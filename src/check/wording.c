/* Findings in words. */
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check/findings.h"

enum { POSITION_BYTES = 40, RANGES_SHOWN = 8, NULL_PAGE_BYTES = 1 << 20 };
enum { USUAL_ELEMENT = 4, LARGEST_ELEMENT = 64 };

static const struct {
    const char *name, *noun, *verb;
} actions[] = {
    [SHOAL_READS] = {"read", "a read", "reads it here"},
    [SHOAL_WRITES] = {"write", "a write", "writes it here"},
    [SHOAL_UPDATES] = {"atomic", "an atomic", "uses an atomic on it here"},
    [SHOAL_WAITS] = {"wait", "", "waits here"},
    [SHOAL_ENDS] = {"end", "", "goes on to the kernel's end instead"},
    [SHOAL_RUNS] = {"run", "", "is here"},
};

/* The array that a sighting is in. */
typedef struct subject {
    shoal_span name;
    int64_t origin; /* the offset of its element 0 */
    int64_t size, element_size;
    bool is_block, is_dynamic;
} subject;

size_t shoal_element_size(const shoal_parameter_info *parameter)
{
    return parameter->size;
}

/* Of the parameters that share a buffer, the one that starts nearest before the offset. */
static void name_buffer(const shoal_check_trial *trial, const shoal_sighting *sighting,
                        subject *array)
{
    const shoal_kernel_info *kernel = trial->plan->kernel->info;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const int64_t origin = (int64_t)trial->plan->values[i].as.offset;
        const bool is_nearer = array->origin > sighting->offset
                                   ? origin < array->origin
                                   : origin > array->origin && origin <= sighting->offset;
        if (trial->area_of[i] != sighting->area || (array->name.bytes && !is_nearer))
            continue;
        const char *name = kernel->parameters[i]->name;
        array->name = (shoal_span){name, strlen(name)};
        array->origin = origin;
        array->element_size = (int64_t)shoal_element_size(kernel->parameters[i]);
    }
}

static subject subject_of(const shoal_check_trial *trial, const shoal_sighting *sighting)
{
    subject array = {{NULL, 0}, 0, 0, 0, true, false};
    const size_t area = (size_t)sighting->area;
    if (area >= trial->area_count) {
        const shoal_block_array *named = &trial->program->arrays[area - trial->area_count];
        array.name = named->name;
        array.size = (int64_t)named->size;
    } else {
        array.size = (int64_t)trial->areas[area].size;
        array.is_block = array.is_dynamic = !trial->areas[area].buffer;
        const char *name = trial->plan->kernel->facts->dynamic_name;
        name = name ? name : "extern __shared__";
        if (array.is_dynamic)
            array.name = (shoal_span){name, strlen(name)};
        else
            name_buffer(trial, sighting, &array);
    }
    /* Where the type is not known, the access is the best guess at an element. */
    if (array.element_size == 0)
        array.element_size = sighting->size <= LARGEST_ELEMENT ? sighting->size : USUAL_ELEMENT;
    return array;
}

static int64_t index_of(const subject *array, int64_t offset)
{
    const int64_t bytes = offset - array->origin;
    return bytes / array->element_size - (bytes % array->element_size < 0);
}

/* A line that is not known is taken to be the kernel's first. */
static void add_party(shoal_kept_finding *kept, const shoal_check_trial *trial,
                      const shoal_actor *actor)
{
    const shoal_line *line = trial->log->sites[actor->site];
    const shoal_kernel_facts *kernel = trial->plan->kernel->facts;
    shoal_party *party = &kept->parties[kept->finding.party_count];
    kept->party_list[kept->finding.party_count++] = party;
    party->action = actions[actor->action].name;
    party->file =
        shoal_keep_text(kept, "%s", line ? trial->program->lines.files[line->file] : kernel->file);
    party->line = line ? line->number : kernel->line;
    position_of(actor->block, trial->plan->grid, party->block);
    position_of(actor->rank, trial->plan->block, party->thread);
}

static const char *race_hint(const shoal_sighting *race, bool is_block)
{
    const shoal_actor *first = &race->actors[0];
    const shoal_actor *second = &race->actors[1];
    const bool is_one_block = first->block == second->block;
    if (first->is_in_flight || second->is_in_flight)
        return "the tile is still being copied; call shoal_tile_wait first";
    if (second->action == SHOAL_UPDATES)
        return is_one_block ? "put __syncthreads() between them, or make both atomics"
                            : "make both atomics, or do the plain access in another launch";
    if (is_one_block && first->is_volatile && second->is_volatile &&
        first->rank / SHOAL_WARP_LANES == second->rank / SHOAL_WARP_LANES)
        return "volatile doesn't keep a warp in step; put __syncwarp() between them, or use "
               "__shfl_down_sync";
    if (first->action == SHOAL_WRITES)
        return is_one_block ? "give each thread elements of its own, or let only one thread write"
                            : "give each block elements of its own, by blockIdx or shoal_split";
    if (first->site == second->site)
        return is_block || is_one_block
                   ? "for a shared count use an atomic; else read into a variable, call "
                     "__syncthreads(), and then write"
                   : "for a shared count use an atomic; else write to another buffer";
    return is_one_block ? "put __syncthreads() between them"
                        : "blocks run in any order; use two launches, or __threadfence() and then "
                          "an atomic after the write";
}

static void word_race(shoal_kept_finding *kept, const shoal_sighting *race, const char *element,
                      bool is_block)
{
    shoal_finding *finding = &kept->finding;
    const char *who = race->actors[0].block == race->actors[1].block ? "threads" : "blocks";
    const bool are_writes = race->actors[0].action == race->actors[1].action;
    finding->hint = race_hint(race, is_block);
    if (race->kind == SHOAL_FINDING_RACE) {
        finding->message =
            shoal_keep_text(kept, "race on %s between %s: %s and %s", element, who,
                            actions[race->actors[0].action].noun,
                            are_writes ? "another" : actions[race->actors[1].action].noun);
    } else if (race->is_many_valued) {
        finding->kind = SHOAL_FINDING_RACE;
        finding->message = shoal_keep_text(
            kept, "race on %s between blocks: they overlap, and write the same data twice",
            element);
    } else {
        finding->is_fault = false;
        finding->message =
            shoal_keep_text(kept, "several %s write the same value to %s", who, element);
        finding->hint = "this is harmless for a flag; else let only one of them write";
    }
}

static void word_bounds(shoal_kept_finding *kept, const shoal_sighting *stray, const subject *array)
{
    shoal_finding *finding = &kept->finding;
    const int64_t length = index_of(array, array->size);
    const int64_t lowest = index_of(array, stray->lowest);
    const int64_t highest = index_of(array, stray->highest);
    if (stray->offset >= 0 && finding->index < length) /* it starts inside */
        finding->index = length;
    const char *others =
        lowest < highest ? shoal_keep_text(kept, "; bad indices go from %" PRId64 " to %" PRId64,
                                           lowest, highest)
                         : "";
    finding->message = shoal_keep_text(
        kept, "%s of %s[%" PRId64 "] is out of bounds: it has %" PRId64 " element%s%s",
        actions[stray->actors[0].action].noun, finding->name, finding->index, length,
        length == 1 ? "" : "s", others);
    const bool has_wrapped =
        finding->index > INT32_MAX && finding->index <= UINT32_MAX && length < INT32_MAX;
    finding->hint = has_wrapped
                        ? "an unsigned index has gone below 0; guard the first thread or element"
                    : stray->offset < 0 ? "the index is negative; guard the first thread or element"
                    : array->is_dynamic ? "give the launch more block memory, by --shared or "
                                          "shared_bytes, or check the index"
                    : array->is_block   ? "compare the array's size with the block's, and the index"
                                        : "compare the index with the length first, as in "
                                          "`if (i < n)`, and the length with the buffer";
}

static void word_stray_pointer(shoal_kept_finding *kept, const shoal_sighting *stray)
{
    const bool is_null = (uint64_t)stray->offset < NULL_PAGE_BYTES;
    kept->finding.message = shoal_keep_text(
        kept, "%s through %s is out of bounds", actions[stray->actors[0].action].noun,
        is_null ? "a null pointer" : "a pointer into no buffer or array");
    kept->finding.hint =
        is_null ? "pass a buffer, or test the pointer first"
                : "look for a pointer that was never set, a huge index, or a write to a constant";
}

static void word_access(shoal_kept_finding *kept, const shoal_check_trial *trial,
                        const shoal_sighting *sighting)
{
    shoal_finding *finding = &kept->finding;
    const subject array = subject_of(trial, sighting);
    finding->name = shoal_keep_text(kept, "%.*s", (int)array.name.size, array.name.bytes);
    finding->index = index_of(&array, sighting->offset);
    if (sighting->kind == SHOAL_FINDING_OUT_OF_BOUNDS) {
        word_bounds(kept, sighting, &array);
        return;
    }
    const char *element = shoal_keep_text(kept, "%s[%" PRId64 "]", finding->name, finding->index);
    if (sighting->kind != SHOAL_FINDING_UNINITIALIZED) {
        word_race(kept, sighting, element, array.is_block);
        return;
    }
    finding->message =
        shoal_keep_text(kept, "%s of %s, which is uninitialized: it was never written",
                        actions[sighting->actors[0].action].noun, element);
    finding->hint = array.is_block
                        ? "block memory starts with no value; write each element that is "
                          "read, and then call __syncthreads()"
                        : "write it first, or give the buffer initial values";
}

static void word_divergence(shoal_kept_finding *kept, const shoal_sighting *sighting)
{
    shoal_finding *finding = &kept->finding;
    if (sighting->is_in_warp) {
        finding->message = shoal_keep_text(
            kept, "divergent warp function: only some lanes of its mask 0x%08" PRIx64 " reach it",
            sighting->detail);
        finding->hint = "move it out of the branch, or pass the mask that __ballot_sync gives for "
                        "the branch's condition";
    } else {
        finding->message = "divergent barrier: only some of the block's threads reach it";
        finding->hint = "move it out of the branch or loop, so that every thread that has not "
                        "returned calls it as often";
    }
}

static void word_stop(shoal_kept_finding *kept, const shoal_check_trial *trial,
                      const shoal_sighting *sighting)
{
    shoal_finding *finding = &kept->finding;
    if (sighting->kind == SHOAL_FINDING_TIMEOUT) {
        const bool is_set = trial->time_limit > 0;
        finding->message = shoal_keep_text(
            kept, "the kernel did not end within the time limit of %g s%s",
            is_set ? trial->time_limit : SHOAL_SECONDS_PER_BLOCK, is_set ? "" : " for a block");
        finding->hint = "look at this loop's condition, and for a wait that nobody ends; if the "
                        "kernel is only slow, raise the time limit";
    } else if (sighting->detail == SIGABRT) {
        finding->message = shoal_keep_text(
            kept, "%s", *trial->log->assertion ? trial->log->assertion : "the kernel aborted");
        finding->hint = "the check stopped here";
    } else if (sighting->detail == SIGFPE) {
        finding->message = "the kernel crashed: an integer division by zero, or one that overflows";
        finding->hint = "test the divisor first";
    } else {
        finding->message = "the kernel crashed: a bad access or instruction";
        finding->hint = "look for an index outside a local array, a misaligned vector, "
                        "a missing return, or more than 128 KiB of stack";
    }
}

static const char *spell(char text[POSITION_BYTES], const uint32_t at[3], const uint32_t sizes[3])
{
    if (sizes[2] > 1)
        (void)snprintf(text, POSITION_BYTES, "(%u,%u,%u)", at[0], at[1], at[2]);
    else if (sizes[1] > 1)
        (void)snprintf(text, POSITION_BYTES, "(%u,%u)", at[0], at[1]);
    else
        (void)snprintf(text, POSITION_BYTES, "%u", at[0]);
    return text;
}

static const char *party_line(shoal_kept_finding *kept, const shoal_launch_plan *plan,
                              const shoal_party *party, shoal_action action)
{
    char block[POSITION_BYTES];
    char thread[POSITION_BYTES];
    return shoal_keep_text(kept, "%s:%u: note: block %s, thread %s %s\n", party->file, party->line,
                           spell(block, party->block, plan->grid),
                           spell(thread, party->thread, plan->block), actions[action].verb);
}

static shoal_kept_finding *begin(const shoal_launch_plan *plan, shoal_finding_kind kind)
{
    shoal_kept_finding *kept = calloc(1, sizeof *kept);
    if (!kept)
        return NULL;
    kept->finding = (shoal_finding){.kind = kind, .is_fault = true, .parties = kept->party_list};
    kept->finding.kernel = shoal_keep_text(kept, "%s", plan->kernel->info->name);
    memcpy(kept->finding.block_size, plan->block, sizeof plan->block);
    return kept;
}

static shoal_kept_finding *finish(shoal_kept_finding *kept, const char *const notes[2],
                                  bool tells_size)
{
    shoal_finding *finding = &kept->finding;
    char times[POSITION_BYTES] = "";
    char size[POSITION_BYTES] = "";
    if (finding->count > 1 && finding->kind != SHOAL_FINDING_UNWRITTEN)
        (void)snprintf(times, sizeof times, " (%" PRIu64 " times)", finding->count);
    if (tells_size)
        (void)snprintf(size, sizeof size, " (with blocks of %u)", finding->block_size[0]);
    finding->text =
        shoal_keep_text(kept, "%s:%u: %s: %s%s%s\n%s%s  hint: %s\n", finding->file, finding->line,
                        finding->is_fault ? "error" : "note", finding->message, times, size,
                        notes[0], notes[1], finding->hint);
    return kept;
}

shoal_kept_finding *shoal_word_sighting(const shoal_check_trial *trial,
                                        const shoal_sighting *sighting, bool tells_size)
{
    shoal_kept_finding *kept = begin(trial->plan, sighting->kind);
    if (!kept)
        return NULL;
    const char *notes[2] = {"", ""};
    for (uint32_t i = 0; i < sighting->actor_count && i < 2; i++) {
        add_party(kept, trial, &sighting->actors[i]);
        notes[i] = party_line(kept, trial->plan, &kept->parties[i], sighting->actors[i].action);
    }
    kept->finding.file = kept->parties[0].file;
    kept->finding.line = kept->parties[0].line;
    kept->finding.count = sighting->count;
    if (sighting->area != SHOAL_NO_AREA)
        word_access(kept, trial, sighting);
    else if (sighting->kind == SHOAL_FINDING_OUT_OF_BOUNDS)
        word_stray_pointer(kept, sighting);
    else if (sighting->kind == SHOAL_FINDING_DIVERGENCE)
        word_divergence(kept, sighting);
    else
        word_stop(kept, trial, sighting);
    return finish(kept, notes, tells_size);
}

shoal_kept_finding *shoal_word_unwritten(const shoal_launch_plan *plan, size_t parameter,
                                         shoal_range *ranges, size_t range_count, size_t unwritten,
                                         size_t elements, bool tells_size)
{
    shoal_kept_finding *kept = begin(plan, SHOAL_FINDING_UNWRITTEN);
    if (!kept) {
        free(ranges);
        return NULL;
    }
    shoal_finding *finding = &kept->finding;
    finding->ranges = kept->ranges = ranges;
    finding->range_count = range_count;
    finding->name = shoal_keep_text(kept, "%s", plan->kernel->info->parameters[parameter]->name);
    finding->file = shoal_keep_text(kept, "%s", plan->kernel->facts->file);
    finding->line = plan->kernel->facts->line;
    finding->index = (int64_t)ranges[0].offset;
    finding->count = unwritten;
    char list[RANGES_SHOWN * (POSITION_BYTES + sizeof ", ..")] = "";
    for (size_t i = 0, used = 0; i < range_count && i < RANGES_SHOWN; i++, used = strlen(list))
        (void)snprintf(list + used, sizeof list - used,
                       ranges[i].length > 1 ? "%s%zu..%zu" : "%s%zu", i ? ", " : "",
                       ranges[i].offset, ranges[i].offset + ranges[i].length - 1);
    finding->message =
        shoal_keep_text(kept, "%zu of the %zu elements of %s %s never written: %s[%s%s]", unwritten,
                        elements, finding->name, unwritten == 1 ? "was" : "were", finding->name,
                        list, range_count > RANGES_SHOWN ? ", ..." : "");
    finding->hint = range_count == 1 && ranges[0].offset + unwritten == elements
                        ? "launch enough threads, or give the remainder to a block, as shoal_split "
                          "does"
                        : "check that the threads' indices leave no gaps";
    return finish(kept, (const char *const[]){"", ""}, tells_size);
}
