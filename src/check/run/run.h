/* The child process, which runs one launch on one thread and observes it.
 *
 * Blocks run in rising order. In a block each warp, and in a warp each thread, runs until it must
 * wait. One time, which rises at every synchronisation, serves them all. Each access leaves a stamp
 * in a shadow of the memory, and is judged against the stamps that it finds there.
 *
 * The process ends with the launch, so little is freed, and a failure just ends it. */
#ifndef SHOAL_CHECK_RUN_RUN_H
#define SHOAL_CHECK_RUN_RUN_H

#include "check/run/clocks.h"
#include "check/trial.h"

#define SHOAL_FIBERS 1
#define SHOAL_INLINE ALWAYS_INLINE
#include "lang/preludes/cpu/switch.h"

/* From the top: the time, the thread's rank, the site, and the two bits below. So a
 * later stamp is larger, and 0 is none. A site is a line of the source, numbered in the log. */
typedef uint64_t shoal_stamp;

enum { VOLATILE_BIT = 1, IN_FLIGHT_BIT = 2, SITE_SHIFT = 2, RANK_SHIFT = 18, TIME_SHIFT = 28 };
enum { UNKNOWN_SITE = 0, PRELUDE_SITE, ENTRY_SITE, FIRST_SITE };

static inline uint16_t stamp_site(shoal_stamp stamp)
{
    return (uint16_t)(stamp >> SITE_SHIFT);
}

static inline uint16_t stamp_rank(shoal_stamp stamp)
{
    return (uint16_t)((stamp >> RANK_SHIFT) % SHOAL_CPU_BLOCK_THREADS);
}

/* Of what a thread has learnt through fences and atomics, or has to pass on. */
typedef struct shoal_knowledge {
    shoal_clock *acquired;
    shoal_clock *fenced;      /* what an atomic of its own releases to the device */
    shoal_clock *fenced_near; /* and to its block, beyond that */
} shoal_knowledge;

typedef enum shoal_thread_state {
    THREAD_FRESH,
    THREAD_READY,
    THREAD_AT_BARRIER,
    THREAD_AT_MEETING,
    THREAD_ENDED
} shoal_thread_state;

typedef struct shoal_thread {
    shoal_fiber fiber;
    shoal_thread_state state;
    uint16_t site;       /* of its last access or wait */
    uint16_t stack;      /* which one it has */
    bool has_left;       /* a `return` is the last that it did, so nobody should wait for it */
    bool is_after_fence; /* it has stored nothing since one */
    uint32_t mask, met;  /* of its warp function */
    uint64_t offer;
    uint64_t place; /* a digest of the calls that led to its barrier */
    shoal_knowledge knowledge;
} shoal_thread;

/* Here and in a block, a time is a stamp that all earlier ones are less than. */
typedef struct shoal_warp {
    uint32_t alive, ready, at_meeting;
    uint32_t strayed; /* ended without a `return` */
    shoal_stamp met;  /* when all its lanes last did */
    shoal_stamp last_met_in_part;
    uint64_t offers[SHOAL_WARP_LANES];
    shoal_stamp lanes_met[SHOAL_WARP_LANES][SHOAL_WARP_LANES]; /* directly or through others */
} shoal_warp;

/* An asynchronous tile copy that has not been waited for. */
typedef struct shoal_flight {
    const void *to, *from;
    size_t bytes;
    uint16_t site;
} shoal_flight;

enum { MOST_FLIGHTS = 8 };

typedef struct shoal_block {
    uint64_t index;
    uint64_t seat; /* differs among the blocks that have started and not ended */
    shoal_stamp started, met;
    uint32_t alive;
    uint32_t at_barrier;
    uint32_t stacks_in_use;
    int32_t stray; /* a thread that ended without a `return` since the last barrier, or -1 */
    uint32_t tickets, landed; /* counts of its asynchronous copies */
    bool is_barrier_fresh;
    bool is_after_atomic; /* on global memory, with no volatile write there since */
    bool has_knowledge;   /* it, or one of its threads */
    shoal_knowledge knowledge;
} shoal_block;

/* For each cell the shadow keeps two stamps of each kind: one that nothing since has been ordered
 * after, and one of another thread. Polls are volatile reads and atomic loads. */
typedef enum shoal_plane { WRITES = 0, READS = 2, UPDATES = 4, POLLS = 6, PLANES = 8 } shoal_plane;

typedef struct shoal_shadow {
    char *start;
    size_t size;
    unsigned cell_shift; /* lowered when an access has only a part of a cell */
    int32_t area;
    bool is_block, is_ours;
    bool is_const;      /* so nothing is recorded */
    bool holds_numbers; /* and so no padding */
    const uint64_t *blank;
    shoal_stamp *planes[PLANES]; /* each NULL until it is needed */
} shoal_shadow;

/* Where a hook was called from. */
typedef struct shoal_caller {
    uintptr_t address;
    const struct shoal_frame *frame;
} shoal_caller;

typedef struct shoal_frame {
    const struct shoal_frame *outer;
    uintptr_t return_address;
} shoal_frame;

#define CALLER()                                                                                   \
    ((shoal_caller){(uintptr_t)__builtin_return_address(0) - 1,                                    \
                    ((const shoal_frame *)__builtin_frame_address(0))->outer})

typedef struct shoal_run_state {
    shoal_stamp now;   /* the time and the running thread's rank */
    shoal_stamp stint; /* since when this block has been running without a break */
    shoal_thread *thread;
    uint32_t rank;
    bool has_pending_write;
    bool has_parked;

    uintptr_t slots, slot_bytes, stacks, stack_bytes, storage, storage_bytes, module, module_bytes;
    uintptr_t own_stack_top, own_stack_bytes; /* of the running thread */
    unsigned slot_shift;
    uint16_t *site_at; /* for each address in the module, once it is known */
    shoal_shadow *shadows;
    size_t shadow_count;
    shoal_shadow **arrays; /* by their place in the thread-local storage */

    shoal_block block;
    shoal_flight flights[MOST_FLIGHTS];
    uint32_t tile_element_size; /* during a tile copy; else 0 */
    shoal_thread *threads;
    shoal_warp *warps;
    uint32_t thread_count, warp_count;
    shoal_fiber scheduler;
    volatile uint64_t blocks_ended;

    const shoal_check_trial *trial;
    shoal_switchboard *board;
} shoal_run_state;

extern shoal_run_state shoal_run;

/* run.c */
_Noreturn void shoal_end_run(shoal_outcome outcome);
void *shoal_run_allocate(size_t bytes); /* zeroed, and taken only as it is touched */
void shoal_run_free(void *memory, size_t bytes);

/* log.c */
uint16_t shoal_look_up_site(shoal_caller caller);
unsigned shoal_count_user_calls(shoal_caller caller);
uint64_t shoal_place_of(shoal_caller caller);
shoal_actor shoal_actor_of(shoal_stamp stamp, shoal_action action);
shoal_actor shoal_actor_in_block(uint32_t rank, shoal_action action);
void shoal_report(const shoal_sighting *sighting);

/* The innermost line of the user's among the callers. */
ALWAYS_INLINE uint16_t site_of(shoal_caller caller)
{
    uintptr_t offset = caller.address - shoal_run.module;
    uint16_t site = offset < shoal_run.module_bytes ? shoal_run.site_at[offset] : UNKNOWN_SITE;
    return site >= FIRST_SITE ? site : shoal_look_up_site(caller);
}

/* order.c */
shoal_stamp shoal_advance_time(void);
void shoal_begin_stint(void);
uint64_t shoal_block_of(shoal_stamp stamp);
void shoal_note_global_atomic(void);
shoal_stamp shoal_last_atomic_near(shoal_stamp stamp); /* the time of its block's, or 0 */
bool shoal_is_ordered_slowly(shoal_stamp stamp);
void shoal_order_barrier(void);
void shoal_order_meeting(uint32_t warp, uint32_t lanes);
void shoal_order_fence(bool is_for_device);
void shoal_forget_block(void);

/* mailboxes.c */
void shoal_acquire_from(uintptr_t address);
void shoal_release_to(uintptr_t address, bool is_block);

/* Whether the access with this stamp happens before the running thread's next one. */
ALWAYS_INLINE bool is_ordered(shoal_stamp stamp)
{
    if (UNLIKELY(stamp & IN_FLIGHT_BIT))
        return false;
    if (stamp >= shoal_run.stint) {
        if (stamp < shoal_run.block.met || stamp_rank(stamp) == shoal_run.rank)
            return true;
        if (stamp_rank(stamp) / SHOAL_WARP_LANES != shoal_run.rank / SHOAL_WARP_LANES &&
            !shoal_run.block.has_knowledge)
            return false;
    } else if (!shoal_run.block.has_knowledge && !shoal_run.has_parked) {
        return false;
    }
    return shoal_is_ordered_slowly(stamp);
}

/* shadows.c */
void shoal_make_shadows(void);
shoal_stamp *shoal_make_plane(shoal_shadow *shadow, unsigned plane);
void shoal_refine_shadow(shoal_shadow *shadow, unsigned cell_shift);
/* Reports it. It returns only if the access will do no harm, and else ends the thread. */
void shoal_judge_stray_access(uintptr_t address, size_t size, shoal_action action,
                              shoal_caller caller);
void shoal_list_touched_bytes(void);

static inline size_t cells_of(const shoal_shadow *shadow)
{
    return (shadow->size >> shadow->cell_shift) + 1;
}

/* accesses.c */
enum {
    ACCESS_VOLATILE = 1,
    ACCESS_WHOLE = 2 /* no byte is padding */,
    ACCESS_BLIND = 4 /* it ignores the old value */,
    ACCESS_STORE_ONLY = 8 /* and acquires nothing */
};

void shoal_observe_range(const void *start, size_t size, shoal_action action, unsigned flags,
                         shoal_caller caller);
void shoal_observe_atomic(uintptr_t address, size_t size, bool writes, unsigned flags,
                          shoal_caller caller);
/* Stamps a range that has been observed, without judging it again. */
void shoal_restamp(const void *start, size_t size, shoal_plane plane, shoal_stamp stamp);
void shoal_judge_pending_write(void);

/* Before anything that may change memory or the running thread. */
static inline void settle_write(void)
{
    if (UNLIKELY(shoal_run.has_pending_write))
        shoal_judge_pending_write();
}

#define HOOK(name, function)                                                                       \
    {                                                                                              \
        name, (shoal_any_function *)(function)                                                     \
    }

/* Each is ended by one with no name. */
extern const shoal_hook shoal_access_hooks[], shoal_atomic_hooks[];

/* scheduler.c */
void shoal_run_all_blocks(void);
void shoal_suspend_thread(shoal_thread_state state);
_Noreturn void shoal_abandon_thread(void);
void shoal_note_poll(uintptr_t address, size_t size, uint16_t site);
void shoal_yield_if_spinning(void);
char *shoal_top_of_stack(uint32_t rank);

/* meetings.c */
void shoal_settle_meetings(uint32_t index);
void shoal_open_barrier(void);
bool shoal_is_first_past_barrier(void);

/* tiles.c */
int shoal_copy_tile(void *to, const void *from, size_t bytes, size_t element_size, bool is_async);
void shoal_wait_for_tile(int ticket);
void shoal_land_tiles(uint32_t last_ticket);

/* parking.c */
void shoal_park_block(void);
bool shoal_has_room_to_park(void);
bool shoal_unpark_block(void); /* false if none is parked */

/* signals.c */
void shoal_catch_signals(void);
void shoal_stop_timer(void);
_Noreturn void shoal_crash(int signal_number);

#endif
