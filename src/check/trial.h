/* One checked launch: what the child process that runs it is given, and what it gives back. */
#ifndef SHOAL_CHECK_TRIAL_H
#define SHOAL_CHECK_TRIAL_H

#include <shoal/check.h>

#include "check/program.h"

enum {
    SHOAL_MOST_SIGHTINGS = 256,
    SHOAL_MOST_SITES = 1 << 16,
    SHOAL_NO_AREA = -1,
    SHOAL_MARGIN_BYTES = 1 << 16, /* around each copy; an access there harms nothing */
    SHOAL_SECONDS_PER_BLOCK = 10,
    SHOAL_WARP_LANES = 32
};

/* A buffer, or the extern __shared__ memory. In sightings the program's block arrays are numbered
 * after these. */
typedef struct shoal_area {
    shoal_buffer *buffer; /* NULL for block memory */
    char *copy;           /* what the kernel works on */
    size_t size;
    size_t element_size; /* 0 if the elements are no numbers */
    bool is_const;       /* by every parameter that has it */
    uint64_t *blank;     /* the bytes that were never written before the launch, or NULL */
    uint64_t *touched;   /* the child's answer: those that the kernel wrote */
} shoal_area;

typedef enum shoal_action {
    SHOAL_READS,
    SHOAL_WRITES,
    SHOAL_UPDATES, /* by an atomic */
    SHOAL_WAITS,
    SHOAL_ENDS,
    SHOAL_RUNS
} shoal_action;

typedef struct shoal_actor {
    uint64_t block;
    uint16_t rank;
    uint16_t site;
    uint8_t action; /* a shoal_action */
    bool is_volatile;
    bool is_in_flight; /* it is an asynchronous tile copy */
} shoal_actor;

/* A finding before it is put into words. */
typedef struct shoal_sighting {
    shoal_finding_kind kind;
    int32_t area;
    int64_t offset; /* in bytes; with no area, an address */
    uint32_t size;  /* of the access */
    uint32_t actor_count;
    shoal_actor actors[2];
    int64_t lowest, highest; /* offsets among its repeats */
    uint64_t count;
    uint64_t detail;     /* a warp function's mask, a signal's number, or a digest of a value */
    bool is_in_warp;     /* divergence at a warp function */
    bool is_many_valued; /* same values: different blocks agree on data, not on one flag */
} shoal_sighting;

typedef enum shoal_outcome {
    SHOAL_DIED, /* without a word */
    SHOAL_FINISHED,
    SHOAL_STOPPED, /* by its last sighting */
    SHOAL_OUT_OF_MEMORY,
    SHOAL_OUT_OF_STAMPS,
    SHOAL_WROTE_TO_CONST /* whose reads were not recorded, so the trial must be repeated */
} shoal_outcome;

/* In memory that both processes share. */
typedef struct shoal_log {
    shoal_outcome outcome;
    bool lost_threads; /* some were ended at a stray access, so their work is missing */
    uint32_t count;
    shoal_sighting sightings[SHOAL_MOST_SIGHTINGS];
    char assertion[256];
    uint32_t site_count;
    const shoal_line *sites[SHOAL_MOST_SITES]; /* NULL if the line is unknown */
} shoal_log;

typedef struct shoal_check_trial {
    const shoal_checked_program *program;
    const shoal_launch_plan *plan;
    double time_limit; /* 0: SHOAL_SECONDS_PER_BLOCK */
    bool prints;       /* what the kernel prints */
    uint64_t words[SHOAL_MOST_PARAMETERS];
    int area_of[SHOAL_MOST_PARAMETERS]; /* for each parameter, or SHOAL_NO_AREA */
    shoal_area areas[SHOAL_MOST_PARAMETERS + 1];
    size_t area_count;
    /* Each copy is amid a slot of addresses, so wide that a wrong index hardly reaches the next. */
    char *slots;
    unsigned slot_shift;
    shoal_cpu_stacks *stacks;
    shoal_log *log;
} shoal_check_trial;

static inline uint32_t threads_of(const shoal_launch_plan *plan)
{
    return plan->block[0] * plan->block[1] * plan->block[2];
}

/* A block's or a thread's x, y and z. */
static inline void position_of(uint64_t index, const uint32_t sizes[3], uint32_t position[3])
{
    position[0] = (uint32_t)(index % sizes[0]);
    position[1] = (uint32_t)(index / sizes[0] % sizes[1]);
    position[2] = (uint32_t)(index / sizes[0] / sizes[1]);
}

/* Makes the copies and runs the kernel. The caller has set all up to `words`, and the areas but for
 * `copy` and `touched`. Call shoal_end_trial whatever the result. */
shoal_status shoal_run_trial(shoal_check_trial *trial);
void shoal_end_trial(shoal_check_trial *trial);

/* The child's whole life. */
_Noreturn void shoal_run_as_child(const shoal_check_trial *trial);

#endif
