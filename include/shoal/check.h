/* Finding a kernel's races and bad accesses, on the CPU. The rules at the top of <shoal/device.h>
 * hold. The environment variable SHOAL_CHECK=1 checks every CPU launch of a program instead. */
#ifndef SHOAL_CHECK_H
#define SHOAL_CHECK_H

#include <shoal/kernel.h>
#include <shoal/split.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shoal_findings shoal_findings;

typedef enum shoal_finding_kind {
    SHOAL_FINDING_RACE = 1,          /* two accesses that nothing orders, and one of them writes */
    SHOAL_FINDING_UNWRITTEN = 2,     /* elements of an output that nobody wrote */
    SHOAL_FINDING_OUT_OF_BOUNDS = 3, /* outside a buffer or an array, or through a stray pointer */
    SHOAL_FINDING_UNINITIALIZED = 4, /* a read of memory that was never written */
    SHOAL_FINDING_DIVERGENCE = 5,    /* a barrier or warp function that only some threads reach */
    SHOAL_FINDING_TIMEOUT = 6,
    SHOAL_FINDING_CRASH = 7,     /* a failed assertion, a division by zero, a full stack */
    SHOAL_FINDING_SAME_VALUE = 8 /* writes that nothing orders, but of one value */
} shoal_finding_kind;

/* A thread that has a part in a finding. */
typedef struct shoal_party {
    /* "read", "write", "atomic", "wait" (at a barrier or warp function), "end" or "run" */
    const char *action;
    const char *file;
    uint32_t line;
    uint32_t block[3];
    uint32_t thread[3];
} shoal_party;

/* Repeats at the same lines and in the same array are one finding, which describes the first. It
 * belongs to its shoal_findings, and like shoal_party grows at the end. */
typedef struct shoal_finding {
    shoal_finding_kind kind;
    bool is_fault; /* else it is a note, on code that may well be right */
    const char *kernel;
    const char *file;
    uint32_t line;
    uint32_t block_size[3]; /* of the launch that showed it */
    const char *message;
    const char *hint;
    const char *text; /* all of this as a compiler would print it, in whole lines */
    const char *name; /* of the parameter or array; NULL if none is involved */
    int64_t index;    /* of its element */
    uint64_t count;   /* of repeats, the first included; for unwritten elements, of those */
    size_t party_count;
    const shoal_party *const *parties; /* at most two; the first is at `line` */
    size_t range_count;
    const shoal_range *ranges; /* of unwritten elements: the first 1,000 */
} shoal_finding;

/* Zero, NULL and `struct_size` work as in shoal_options. */
typedef struct shoal_check_options {
    uint32_t struct_size;
    uint32_t flags; /* none yet */
    /* Seconds of processor time for each block size. With 0, a launch may take any time as long as
     * a block ends every 10 seconds. */
    double time_limit;
    /* The parameters whose buffers count as never written, and which the kernel must write from
     * the argument's offset to the end. A NULL ends the list. */
    const char *const *outputs;
} shoal_check_options;

#define SHOAL_CHECK_OPTIONS_INIT                                                                   \
    {                                                                                              \
        sizeof(shoal_check_options), 0, 0, NULL                                                    \
    }

/* As an argument, in C. */
#define SHOAL_CHECK_OPTIONS(...)                                                                   \
    (&(const shoal_check_options){.struct_size = sizeof(shoal_check_options), __VA_ARGS__})

/* Waits for the queue, which must be the CPU's, and then does what shoal_launch and a wait would,
 * with every access observed. If `size` leaves the block open, it tries several sizes, each on the
 * same input. The buffers get what the last of them wrote, unless it crashed or ran out of time.
 *
 * Faults are findings, not failures: the status is SHOAL_OK. The kernel runs in a child process
 * and on copies of the buffers, so it can't harm the caller. Beside those copies, the check takes
 * 8 to 32 bytes for each element that the kernel uses through a pointer that is not const. */
SHOAL_API shoal_status shoal_check_launch(shoal_queue *queue, shoal_program *program,
                                          const char *kernel, const shoal_launch_size *size,
                                          const shoal_argument *arguments, size_t argument_count,
                                          const shoal_check_options *options,
                                          shoal_findings **findings);

/* In the order in which they were found. shoal_findings_at gives NULL past the end. */
SHOAL_API size_t shoal_findings_count(const shoal_findings *findings);
SHOAL_API const shoal_finding *shoal_findings_at(const shoal_findings *findings, size_t index);

/* How many of them are faults. With none, the kernel has passed. */
SHOAL_API size_t shoal_findings_fault_count(const shoal_findings *findings);

/* The threads in a block of each launch that was checked, and 0 past the last. */
SHOAL_API uint32_t shoal_findings_block_threads(const shoal_findings *findings, size_t launch);

SHOAL_API void shoal_findings_release(shoal_findings *findings);

/* "race", "unwritten", "out-of-bounds", "uninitialized", "divergence", "timeout", "crash" or
 * "same-value"; NULL for any other number. */
SHOAL_API const char *shoal_finding_kind_name(shoal_finding_kind kind);

#ifdef __cplusplus
}
#endif

#endif
