/* Judging each access: its bounds, whether the memory was written, and whether it races. */
#include <string.h>

#include "base/arithmetic.h"
#include "check/bits.h"
#include "check/run/run.h"

enum { MOST_COMPARED_BYTES = 256, LARGEST_STRUCT = 256 };

typedef struct access {
    shoal_shadow *shadow;
    size_t offset, size;
    shoal_stamp stamp;
    shoal_stamp floor; /* older stamps are of other blocks' memory, or none */
    shoal_action action;
} access;

static shoal_sighting sighting_of(shoal_finding_kind kind, const access *own, size_t cell)
{
    return (shoal_sighting){
        .kind = kind,
        .area = own->shadow->area,
        .offset = (int64_t)(cell << own->shadow->cell_shift),
        .size = (uint32_t)min_size(own->size, UINT32_MAX),
        .actor_count = 1,
        .actors = {shoal_actor_of(own->stamp, own->action)},
    };
}

static uint32_t line_at(uint16_t site)
{
    const shoal_line *line = shoal_run.trial->log->sites[site];
    return line ? line->number : 0;
}

/* The first party, by whose line repeats are folded, is the same whichever of the two came first:
 * a read before a write, a write before an atomic, and else the later line. */
static shoal_sighting conflict_of(const access *own, size_t cell, shoal_stamp stamp,
                                  shoal_action action)
{
    shoal_sighting race = sighting_of(SHOAL_FINDING_RACE, own, cell);
    const shoal_actor other = shoal_actor_of(stamp, action);
    const bool is_other_first = action != own->action
                                    ? action < own->action
                                    : line_at(other.site) > line_at(race.actors[0].site);
    race.actors[1] = is_other_first ? race.actors[0] : other;
    race.actors[0] = is_other_first ? other : race.actors[0];
    race.actor_count = 2;
    return race;
}

NEVER_INLINE void report_race(const access *own, size_t cell, shoal_stamp stamp, unsigned plane)
{
    const shoal_action action = plane == WRITES                             ? SHOAL_WRITES
                                : plane == UPDATES                          ? SHOAL_UPDATES
                                : plane == POLLS && !(stamp & VOLATILE_BIT) ? SHOAL_UPDATES
                                                                            : SHOAL_READS;
    const shoal_sighting race = conflict_of(own, cell, stamp, action);
    shoal_report(&race);
}

/* A hook comes before its store, so whether that changes anything shows only later. */
static struct {
    access own;
    size_t cell, bytes;
    shoal_stamp other;
    char before[MOST_COMPARED_BYTES];
} pending;

static const char *pending_bytes(void)
{
    return pending.own.shadow->start + (pending.cell << pending.own.shadow->cell_shift);
}

NEVER_INLINE void await_write(const access *own, size_t cell, shoal_stamp other)
{
    if (!shoal_run.has_pending_write) {
        pending.own = *own;
        pending.cell = cell;
        pending.other = other;
        pending.bytes = 0;
        shoal_run.has_pending_write = true;
    }
    const size_t bytes = (size_t)1 << own->shadow->cell_shift;
    if ((cell - pending.cell) * bytes == pending.bytes && pending.bytes < MOST_COMPARED_BYTES) {
        memcpy(pending.before + pending.bytes, pending_bytes() + pending.bytes, bytes);
        pending.bytes += bytes;
    }
}

void shoal_judge_pending_write(void)
{
    shoal_run.has_pending_write = false;
    shoal_sighting race = conflict_of(&pending.own, pending.cell, pending.other, SHOAL_WRITES);
    if (memcmp(pending.before, pending_bytes(), pending.bytes) == 0) {
        race.kind = SHOAL_FINDING_SAME_VALUE;
        for (size_t i = 0; i < pending.bytes; i++)
            race.detail = (race.detail + (unsigned char)pending.before[i]) * GOLDEN_RATIO;
    }
    shoal_report(&race);
}

ALWAYS_INLINE shoal_stamp stamp_at(const access *own, unsigned plane, size_t cell)
{
    const shoal_stamp *stamps = own->shadow->planes[plane];
    return stamps ? stamps[cell] : 0;
}

ALWAYS_INLINE void set_stamp(const access *own, unsigned plane, size_t cell, shoal_stamp stamp)
{
    shoal_stamp *stamps = own->shadow->planes[plane];
    (stamps ? stamps : shoal_make_plane(own->shadow, plane))[cell] = stamp;
}

ALWAYS_INLINE bool conflicts(const access *own, shoal_stamp stamp)
{
    return stamp >= own->floor && !is_ordered(stamp);
}

/* One of the two stamps of a kind that is not ordered before this access, or 0. */
ALWAYS_INLINE shoal_stamp find_conflict(const access *own, unsigned plane, size_t cell)
{
    if (!own->shadow->planes[plane])
        return 0;
    const shoal_stamp first = stamp_at(own, plane, cell);
    if (conflicts(own, first))
        return first;
    const shoal_stamp second = stamp_at(own, plane + 1, cell);
    return conflicts(own, second) ? second : 0;
}

ALWAYS_INLINE bool share_warp(shoal_stamp a, shoal_stamp b)
{
    return a >= shoal_run.stint && b >= shoal_run.stint &&
           stamp_rank(a) / SHOAL_WARP_LANES == stamp_rank(b) / SHOAL_WARP_LANES;
}

/* A volatile word of global memory may be its own message, as in a scan's look-back, and needs no
 * fence then. It does if it is data that an atomic hands off: its writer went on to an atomic, and
 * its reader has just come from one. Within a warp, volatile marks a belief in lockstep. */
NEVER_INLINE bool is_volatile_message(const access *own, shoal_stamp other, unsigned plane)
{
    const bool is_write_and_read = (plane == WRITES) != (own->action == SHOAL_WRITES);
    if (own->shadow->is_block || !is_write_and_read || plane == UPDATES ||
        own->action == SHOAL_UPDATES || share_warp(other, own->stamp))
        return false;
    return plane != WRITES || !shoal_run.block.is_after_atomic ||
           other >= shoal_last_atomic_near(other);
}

ALWAYS_INLINE bool judge_conflict(const access *own, size_t cell, shoal_stamp other, unsigned plane)
{
    if (own->stamp & other & VOLATILE_BIT && is_volatile_message(own, other, plane))
        return false;
    report_race(own, cell, other, plane);
    return true;
}

ALWAYS_INLINE bool races_with(const access *own, unsigned plane, size_t cell)
{
    const shoal_stamp other = find_conflict(own, plane, cell);
    return UNLIKELY(other) && judge_conflict(own, cell, other, plane);
}

/* Two writes that are both kept had one value, or have been reported, so a read needs only one. */
ALWAYS_INLINE bool races_with_writes(const access *own, size_t cell)
{
    const shoal_stamp first = stamp_at(own, WRITES, cell);
    if (!conflicts(own, first))
        return false;
    const shoal_stamp second = stamp_at(own, WRITES + 1, cell);
    if (second >= own->floor && is_ordered(second))
        return false;
    return judge_conflict(own, cell, first, WRITES);
}

/* Of three accesses that nothing orders, it keeps two that are not of one warp, since one warp
 * function could order both of those. */
ALWAYS_INLINE void remember(const access *own, unsigned plane, size_t cell)
{
    const shoal_stamp first = stamp_at(own, plane, cell);
    if (!conflicts(own, first)) {
        set_stamp(own, plane, cell, own->stamp);
        return;
    }
    if (share_warp(first, own->stamp)) {
        const shoal_stamp second = stamp_at(own, plane + 1, cell);
        if (!share_warp(first, second) && conflicts(own, second))
            return;
    }
    set_stamp(own, plane + 1, cell, own->stamp);
}

ALWAYS_INLINE void supersede(const access *own, unsigned plane, size_t cell)
{
    set_stamp(own, plane, cell, own->stamp);
    if (stamp_at(own, plane + 1, cell))
        set_stamp(own, plane + 1, cell, 0);
}

ALWAYS_INLINE void remember_write(const access *own, size_t cell, bool has_raced)
{
    const shoal_stamp other = find_conflict(own, WRITES, cell);
    if (!other) {
        supersede(own, WRITES, cell);
        return;
    }
    set_stamp(own, WRITES, cell, other);
    set_stamp(own, WRITES + 1, cell, own->stamp);
    if (!has_raced)
        await_write(own, cell, other);
}

ALWAYS_INLINE bool is_blank(const access *own, size_t cell)
{
    if (stamp_at(own, WRITES, cell) >= own->floor || stamp_at(own, UPDATES, cell) >= own->floor)
        return false;
    const shoal_shadow *shadow = own->shadow;
    const size_t first = cell << shadow->cell_shift;
    const size_t end = (cell + 1) << shadow->cell_shift;
    if (shadow->is_block)
        return true;
    return shadow->holds_numbers ? find_bit(shadow->blank, first, end, true) < end
                                 : find_bit(shadow->blank, first, end, false) == end;
}

/* A struct is copied with its padding, so there it is enough that some part was written. */
ALWAYS_INLINE void check_written(const access *own, size_t first, size_t end, unsigned flags)
{
    const bool may_have_padding =
        !own->shadow->holds_numbers && !(flags & ACCESS_WHOLE) && own->size <= LARGEST_STRUCT;
    size_t cell = first;
    while (cell < end && is_blank(own, cell) == may_have_padding)
        cell++;
    if (UNLIKELY((cell == end) == may_have_padding)) {
        const shoal_sighting read =
            sighting_of(SHOAL_FINDING_UNINITIALIZED, own, may_have_padding ? first : cell);
        shoal_report(&read);
    }
}

/* NULL unless one holds the whole range. */
ALWAYS_INLINE shoal_shadow *shadow_of(uintptr_t address, size_t size)
{
    shoal_shadow *shadow = NULL;
    if (address - shoal_run.slots < shoal_run.slot_bytes)
        shadow = &shoal_run.shadows[(address - shoal_run.slots) >> shoal_run.slot_shift];
    else if (address - shoal_run.storage < shoal_run.storage_bytes)
        shadow = shoal_run.arrays[(address - shoal_run.storage) >> SHOAL_ARRAY_SHIFT];
    const size_t offset = shadow ? address - (uintptr_t)shadow->start : 0;
    return shadow && offset < shadow->size && size <= shadow->size - offset ? shadow : NULL;
}

ALWAYS_INLINE bool is_private(uintptr_t address)
{
    return shoal_run.own_stack_top - address <= shoal_run.own_stack_bytes;
}

ALWAYS_INLINE bool is_releasing(void)
{
    const shoal_knowledge *own = &shoal_run.thread->knowledge;
    const shoal_knowledge *all = &shoal_run.block.knowledge;
    return shoal_run.block.has_knowledge &&
           (own->fenced || own->fenced_near || all->fenced || all->fenced_near);
}

/* The planes say what conflicts: a write with all, and an update with a plain read too. */
ALWAYS_INLINE void judge_cells(const access *own, unsigned plane, unsigned flags)
{
    const size_t first = own->offset >> own->shadow->cell_shift;
    const size_t end = (own->offset + own->size) >> own->shadow->cell_shift;
    if (plane != WRITES && !(flags & ACCESS_BLIND) && (own->shadow->is_block || own->shadow->blank))
        check_written(own, first, end, flags);
    bool has_raced = false;
    for (size_t cell = first; cell < end; cell++) {
        if (plane == WRITES) {
            has_raced = has_raced || races_with(own, READS, cell) ||
                        races_with(own, UPDATES, cell) || races_with(own, POLLS, cell);
            remember_write(own, cell, has_raced);
            continue;
        }
        has_raced = has_raced || races_with_writes(own, cell) ||
                    (plane == READS && races_with(own, UPDATES, cell)) ||
                    (plane == UPDATES && races_with(own, READS, cell));
        /* The atomics of a hand-off follow one another, so the last comer may reset a counter. */
        if (plane == UPDATES && is_releasing())
            supersede(own, plane, cell);
        else
            remember(own, plane, cell);
    }
}

/* Returns the shadow, or NULL if the memory has none to judge by. */
ALWAYS_INLINE const shoal_shadow *observe(uintptr_t address, size_t size, unsigned plane,
                                          unsigned flags, shoal_caller caller)
{
    const bool is_load = plane == READS || (plane == POLLS && flags & ACCESS_VOLATILE);
    const shoal_action action = is_load           ? SHOAL_READS
                                : plane == WRITES ? SHOAL_WRITES
                                                  : SHOAL_UPDATES;
    if (plane == WRITES || plane == UPDATES)
        settle_write();
    shoal_shadow *shadow = shadow_of(address, size);
    if (UNLIKELY(!shadow && !is_private(address)))
        shoal_judge_stray_access(address, size, action, caller);
    if (!shadow || shadow->is_ours)
        return NULL;
    shoal_thread *thread = shoal_run.thread;
    thread->has_left = false;
    if (shadow->is_const && (plane == WRITES || plane == UPDATES))
        shoal_end_run(SHOAL_WROTE_TO_CONST);
    if (shadow->is_const)
        return shadow;
    thread->site = site_of(caller);
    thread->is_after_fence &= plane != WRITES;
    const access own = {
        .shadow = shadow,
        .offset = address - (uintptr_t)shadow->start,
        .size = size,
        .stamp =
            shoal_run.now | (shoal_stamp)thread->site << SITE_SHIFT | (flags & ACCESS_VOLATILE),
        .floor = shadow->is_block ? shoal_run.block.started : 1,
        .action = action,
    };
    if (UNLIKELY((own.offset | size) & ((1U << shadow->cell_shift) - 1))) {
        const unsigned old_shift = shadow->cell_shift;
        shoal_refine_shadow(shadow, (unsigned)__builtin_ctzll(own.offset | size));
        if (pending.own.shadow == shadow)
            pending.cell <<= old_shift - shadow->cell_shift;
    }
    judge_cells(&own, plane, flags);
    return shadow;
}

void shoal_observe_range(const void *start, size_t size, shoal_action action, unsigned flags,
                         shoal_caller caller)
{
    if (size > 0 && action == SHOAL_READS)
        (void)observe((uintptr_t)start, size, READS, flags, caller);
    else if (size > 0)
        (void)observe((uintptr_t)start, size, WRITES, flags, caller);
}

void shoal_restamp(const void *start, size_t size, shoal_plane plane, shoal_stamp stamp)
{
    const shoal_shadow *shadow = shadow_of((uintptr_t)start, size);
    if (!shadow || !shadow->planes[plane])
        return;
    const size_t offset = (size_t)((const char *)start - shadow->start);
    for (size_t cell = offset >> shadow->cell_shift; cell < (offset + size) >> shadow->cell_shift;
         cell++) {
        shadow->planes[plane][cell] = stamp;
        if (shadow->planes[plane + 1] && shadow->planes[plane + 1][cell] & IN_FLIGHT_BIT)
            shadow->planes[plane + 1][cell] = 0;
    }
}

void shoal_observe_atomic(uintptr_t address, size_t size, bool writes, unsigned flags,
                          shoal_caller caller)
{
    shoal_yield_if_spinning();
    if (!(flags & ACCESS_STORE_ONLY))
        shoal_acquire_from(address);
    const shoal_shadow *shadow = writes ? observe(address, size, UPDATES, flags, caller)
                                        : observe(address, size, POLLS, flags, caller);
    if (writes)
        shoal_release_to(address, shadow && shadow->is_block);
    if (writes && shadow && !shadow->is_block && !(flags & ACCESS_VOLATILE))
        shoal_note_global_atomic();
    if (!(flags & ACCESS_STORE_ONLY))
        shoal_note_poll(address, size, site_of(caller));
}

/* It counts as an atomic if a fence has just prepared it, as when it sets a flag. */
static void observe_volatile_write(uintptr_t address, size_t size, shoal_caller caller)
{
    if (is_private(address))
        return;
    if (shoal_run.thread->is_after_fence) {
        shoal_observe_atomic(address, size, true,
                             ACCESS_VOLATILE | ACCESS_BLIND | ACCESS_STORE_ONLY, caller);
    } else {
        const shoal_shadow *shadow = observe(address, size, WRITES, ACCESS_VOLATILE, caller);
        if (shadow && !shadow->is_block) {
            shoal_run.block.is_after_atomic = false;
            (void)shoal_advance_time(); /* to tell a later atomic from an earlier one */
        }
    }
    shoal_run.thread->is_after_fence = false;
}

static void read_range(const void *start, size_t size)
{
    shoal_observe_range(start, size, SHOAL_READS, 0, CALLER());
}

static void write_range(const void *start, size_t size)
{
    shoal_observe_range(start, size, SHOAL_WRITES, 0, CALLER());
}

#define DEFINE_HOOKS(size)                                                                         \
    static void read_##size(uintptr_t address)                                                     \
    {                                                                                              \
        (void)observe(address, size, READS, 0, CALLER());                                          \
    }                                                                                              \
    static void write_##size(uintptr_t address)                                                    \
    {                                                                                              \
        (void)observe(address, size, WRITES, 0, CALLER());                                         \
    }                                                                                              \
    static void read_volatile_##size(uintptr_t address)                                            \
    {                                                                                              \
        if (!is_private(address))                                                                  \
            shoal_observe_atomic(address, size, false, ACCESS_VOLATILE, CALLER());                 \
    }                                                                                              \
    static void write_volatile_##size(uintptr_t address)                                           \
    {                                                                                              \
        observe_volatile_write(address, size, CALLER());                                           \
    }

#define LIST_HOOKS(prefix, size)                                                                   \
    HOOK(prefix "read" #size, read_##size), HOOK(prefix "write" #size, write_##size),              \
        HOOK(prefix "volatile_read" #size, read_volatile_##size),                                  \
        HOOK(prefix "volatile_write" #size, write_volatile_##size)

DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(4)
DEFINE_HOOKS(8)
DEFINE_HOOKS(16)

const shoal_hook shoal_access_hooks[] = {
    LIST_HOOKS("__tsan_", 1),
    LIST_HOOKS("__tsan_", 2),
    LIST_HOOKS("__tsan_", 4),
    LIST_HOOKS("__tsan_", 8),
    LIST_HOOKS("__tsan_", 16),
    LIST_HOOKS("__tsan_unaligned_", 2),
    LIST_HOOKS("__tsan_unaligned_", 4),
    LIST_HOOKS("__tsan_unaligned_", 8),
    LIST_HOOKS("__tsan_unaligned_", 16),
    HOOK("__tsan_read_range", read_range),
    HOOK("__tsan_write_range", write_range),
    HOOK("__tsan_vptr_read", read_8),
    HOOK("__tsan_vptr_update", write_8),
    {NULL, NULL},
};
