/* Finding the user's line, and folding sightings into the log. */
#include <string.h>

#include "base/arithmetic.h"
#include "check/run/run.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static uint16_t number_line(const shoal_line *line)
{
    shoal_log *log = shoal_run.trial->log;
    for (uint32_t site = FIRST_SITE; site < log->site_count; site++)
        if (log->sites[site]->number == line->number && log->sites[site]->file == line->file)
            return (uint16_t)site;
    if (log->site_count == SHOAL_MOST_SITES)
        return UNKNOWN_SITE;
    log->sites[log->site_count] = line;
    return (uint16_t)log->site_count++;
}

/* The prelude and the built-in headers have names in angle brackets, as a source with none has. */
static bool is_users(const shoal_lines *lines, const shoal_line *line)
{
    const char *file = line ? lines->files[line->file] : "<>";
    return *file != '<' || strcmp(file, shoal_run.trial->plan->kernel->facts->file) == 0;
}

static bool has_address(const shoal_line *line, uintptr_t offset)
{
    return line->start <= offset && offset < line->end;
}

static uint16_t site_in_module(uintptr_t offset)
{
    uint16_t *site = &shoal_run.site_at[offset];
    if (*site != UNKNOWN_SITE)
        return *site;
    const shoal_lines *lines = &shoal_run.trial->program->lines;
    const shoal_line *line = shoal_find_line(lines, offset);
    for (size_t i = lines->call_count; i-- > 0 && !is_users(lines, line);)
        if (has_address(&lines->calls[i], offset))
            line = &lines->calls[i];
    if (is_users(lines, line))
        *site = number_line(line);
    else
        *site = line && starts_with(lines->files[line->file], "<shoal entry>") ? ENTRY_SITE
                                                                               : PRELUDE_SITE;
    return *site;
}

static bool is_in_module(shoal_caller caller)
{
    return caller.address - shoal_run.module < shoal_run.module_bytes;
}

/* A kernel may have overwritten its stack, so frames are followed only while they make sense. */
static shoal_caller outer_caller(shoal_caller caller)
{
    const shoal_frame *frame = caller.frame;
    if (!frame || (uintptr_t)frame - shoal_run.stacks >= shoal_run.stack_bytes ||
        (uintptr_t)frame % sizeof(uintptr_t) != 0)
        return (shoal_caller){0, NULL};
    return (shoal_caller){frame->return_address - 1, frame->outer > frame ? frame->outer : NULL};
}

uint16_t shoal_look_up_site(shoal_caller caller)
{
    for (bool is_first = true; is_in_module(caller); is_first = false) {
        uint16_t site = site_in_module(caller.address - shoal_run.module);
        if (site >= FIRST_SITE || (site == ENTRY_SITE && is_first))
            return site;
        caller = outer_caller(caller);
    }
    return UNKNOWN_SITE;
}

unsigned shoal_count_user_calls(shoal_caller caller)
{
    const shoal_lines *lines = &shoal_run.trial->program->lines;
    unsigned count = 0;
    for (; is_in_module(caller); caller = outer_caller(caller)) {
        const uintptr_t offset = caller.address - shoal_run.module;
        count += is_users(lines, shoal_find_line(lines, offset));
        for (size_t i = 0; i < lines->call_count; i++)
            count += has_address(&lines->calls[i], offset) && is_users(lines, &lines->calls[i]);
    }
    return count;
}

uint64_t shoal_place_of(shoal_caller caller)
{
    uint64_t digest = 0;
    for (; is_in_module(caller); caller = outer_caller(caller))
        digest = (digest + caller.address) * GOLDEN_RATIO;
    return digest;
}

shoal_actor shoal_actor_of(shoal_stamp stamp, shoal_action action)
{
    return (shoal_actor){shoal_block_of(stamp), stamp_rank(stamp),    stamp_site(stamp),
                         (uint8_t)action,       stamp & VOLATILE_BIT, stamp & IN_FLIGHT_BIT};
}

shoal_actor shoal_actor_in_block(uint32_t rank, shoal_action action)
{
    return (shoal_actor){shoal_run.block.index, (uint16_t)rank, shoal_run.threads[rank].site,
                         (uint8_t)action,       false,          false};
}

static bool is_repeat(const shoal_sighting *a, const shoal_sighting *b)
{
    return a->actors[0].site == b->actors[0].site && a->kind == b->kind && a->area == b->area;
}

void shoal_report(const shoal_sighting *sighting)
{
    static uint32_t latest; /* a repeat is most often of this one */
    shoal_log *log = shoal_run.trial->log;
    if (latest >= log->count || !is_repeat(&log->sightings[latest], sighting))
        for (latest = 0; latest < log->count && !is_repeat(&log->sightings[latest], sighting);)
            latest++;
    shoal_sighting *first = &log->sightings[latest];
    if (latest == log->count) {
        /* Notes mustn't crowd out faults, nor those what ends the run. */
        const bool is_final =
            sighting->kind == SHOAL_FINDING_TIMEOUT || sighting->kind == SHOAL_FINDING_CRASH;
        const bool is_note = sighting->kind == SHOAL_FINDING_SAME_VALUE;
        if (latest + !is_final >= (uint32_t)SHOAL_MOST_SIGHTINGS >> is_note)
            return;
        *first = *sighting;
        first->size = shoal_run.tile_element_size ? shoal_run.tile_element_size : first->size;
        first->lowest = first->highest = sighting->offset;
        log->count++;
    }
    first->count++;
    first->lowest = sighting->offset < first->lowest ? sighting->offset : first->lowest;
    first->highest = sighting->offset > first->highest ? sighting->offset : first->highest;
    if (first->kind != SHOAL_FINDING_SAME_VALUE ||
        sighting->actors[0].block == sighting->actors[1].block)
        return;
    if (first->actors[0].block == first->actors[1].block) {
        memcpy(first->actors, sighting->actors, sizeof first->actors);
        first->offset = sighting->offset;
        first->detail = sighting->detail;
    }
    first->is_many_valued |= sighting->detail != first->detail;
}
