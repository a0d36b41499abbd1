/* Finding the fastest settings that give the same results. docs/tune.md describes the search, and
 * which later launches use what it saves.
 *
 * The calls block, and run their callbacks on the caller's thread. They may be made from several
 * threads at once, but timings then disturb each other. A candidate that crashes takes the process
 * with it: the command `shoal tune` survives that. A report is the caller's to release. */
#ifndef SHOAL_TUNE_H
#define SHOAL_TUNE_H

#include <shoal/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SHOAL_MAX_SWEEPS 16

/* One setting, and the values to try, best in rising order. This struct never grows.
 *
 * The library itself applies the sweeps named "block" and "grid", to each launch of the callback's
 * thread that leaves that size open, also by a SHOAL_LAUNCH_ANY_* flag. For them 0 is the untuned
 * size, and a `count` of 0 asks for that and shoal_tune_usual_values. */
typedef struct shoal_sweep {
    const char *name; /* 1 to 63 bytes, with no '=' */
    const int64_t *values;
    size_t count;
} shoal_sweep;

/* What the buffer ends up with may depend on the threads' order, so it is not compared. */
#define SHOAL_TUNE_BUFFER_IGNORED 0x1U

/* A buffer that the work changes. All of it is restored before each trial, and compared after.
 * This struct never grows. */
typedef struct shoal_tune_buffer {
    shoal_buffer *buffer;
    shoal_type type; /* the tolerance holds for SHOAL_F32 and SHOAL_F64; all else must be equal */
    uint32_t flags;  /* SHOAL_TUNE_BUFFER_IGNORED */
} shoal_tune_buffer;

typedef enum shoal_verdict {
    SHOAL_VERDICT_ACCEPTED = 0,
    SHOAL_VERDICT_DIFFERS = 1, /* its output is not the reference's */
    SHOAL_VERDICT_REFUSED = 2, /* it doesn't compile, or the device won't launch it */
    SHOAL_VERDICT_FAILED = 3   /* it failed while it ran */
} shoal_verdict;

/* This and the next two structs belong to the library, and grow at the end. */
typedef struct shoal_trial {
    shoal_queue *queue;
    const int64_t *values; /* one for each sweep */
    /* The callback may set the rest, to time or to judge the work itself. */
    double seconds;
    shoal_verdict verdict;
    const char *reason; /* it is copied */
} shoal_trial;

typedef struct shoal_candidate {
    const int64_t *values;
    shoal_verdict verdict;
    uint32_t runs;      /* that were timed */
    double seconds;     /* their median */
    double spread;      /* from their lower to their upper quartile, in seconds */
    const char *reason; /* why it was rejected, or "" */
} shoal_candidate;

typedef struct shoal_tune_report {
    size_t sweep_count;
    const char *const *names;         /* of the sweeps */
    const shoal_candidate *reference; /* the first candidate that ran */
    const shoal_candidate *best;      /* the reference, if none of the sweeps' own was accepted */
    size_t candidate_count;           /* how many of the `combinations` were tried */
    const shoal_candidate *const *candidates; /* the best, the rest by time, the rejected */
    uint64_t combinations;
    uint64_t trials;
    double seconds;  /* that the search took */
    bool is_settled; /* the best has beaten each close rival, or tied within 2% */
    bool is_saved;   /* not if the best is slower than what it would replace */
} shoal_tune_report;

/* Does the work once, with the trial's values, and need not wait for the queue. A failure rejects
 * the candidate, with shoal_last_error as the reason. */
typedef shoal_status shoal_trial_function(shoal_trial *trial, void *context);

/* Called after each trial of the search. Until that ends, `best` and `reference` may be NULL, and
 * `candidates` is in the order of their first trials. False ends it, and nothing is saved. */
typedef bool shoal_progress_function(const shoal_tune_report *so_far, void *context);

#define SHOAL_TUNE_NO_SAVE 0x1U

/* Zero, NULL and `struct_size` work as in shoal_options. */
typedef struct shoal_tune_options {
    uint32_t struct_size;
    uint32_t flags; /* SHOAL_TUNE_NO_SAVE */
    const shoal_sweep *sweeps;
    size_t sweep_count;
    /* Values to try first, one for each sweep, which win only if the sweeps have them. By default
     * 0 for "block" and "grid", and the first value of any other. */
    const int64_t *reference;
    const shoal_tune_buffer *buffers;
    size_t buffer_count;
    double tolerance; /* floats may differ by this, or by this share of a reference above 1 */
    double budget;    /* in seconds; 0: 30. A trial that has begun is not cut short */
    const char *name; /* saves the best values for shoal_tuned_value; at most 150 bytes */
    shoal_progress_function *progress;
    void *context; /* for both callbacks */
} shoal_tune_options;

#define SHOAL_TUNE_OPTIONS_INIT                                                                    \
    {                                                                                              \
        sizeof(shoal_tune_options), 0, NULL, 0, NULL, NULL, 0, 0, 0, NULL, NULL, NULL              \
    }

/* As an argument, in C. */
#define SHOAL_TUNE_OPTIONS(...)                                                                    \
    (&(const shoal_tune_options){.struct_size = sizeof(shoal_tune_options), __VA_ARGS__})

/* Tunes whatever `run` does, such as many launches, as one. It is timed by the queue's marks, or
 * with a NULL queue by the host's clock. The buffers end up as they began, unless the device fails;
 * meanwhile each takes up to three times its size in host memory.
 *
 * Before a block or a grid is saved it is timed against the untuned one, even if the budget is
 * spent, and is saved only if it wins.
 *
 * If no candidate runs, this fails as the first did. It is SHOAL_ERROR_ARGUMENT if the reference
 * doesn't repeat its own output. Having nowhere to save is no failure. `report` may be NULL. */
SHOAL_API shoal_status shoal_tune(shoal_queue *queue, shoal_trial_function *run,
                                  const shoal_tune_options *options, shoal_tune_report **report);

/* Tunes the sizes that one launch leaves open. Its writable buffers are restored and compared, so
 * the options need to list only those to be ignored. Sweeps are optional, and only of "block" and
 * "grid". */
SHOAL_API shoal_status shoal_tune_launch(shoal_queue *queue, shoal_program *program,
                                         const char *kernel, const shoal_launch_size *size,
                                         const shoal_argument *arguments, size_t argument_count,
                                         const shoal_tune_options *options,
                                         shoal_tune_report **report);

SHOAL_API void shoal_tune_report_release(shoal_tune_report *report);

/* The best value of a sweep that was tuned under options.name on this device (NULL: the CPU), or
 * `fallback`. It reads a file, so ask once. */
SHOAL_API int64_t shoal_tuned_value(const shoal_device *device, const char *name, const char *sweep,
                                    int64_t fallback);

#define SHOAL_MAX_USUAL_VALUES 32

/* Fills in what is worth trying for the sweep "block" or "grid" on this device, and returns how
 * many values that is; 0 for any other name. */
SHOAL_API size_t shoal_tune_usual_values(const shoal_device *device, const char *sweep,
                                         int64_t values[SHOAL_MAX_USUAL_VALUES]);

/* Saves a size that was found in some other way, as if tuning had. Its flags say whether the block,
 * the grid or both are saved. SHOAL_ERROR_UNAVAILABLE if there is nowhere to save. */
SHOAL_API shoal_status shoal_tune_save_launch(shoal_program *program, const char *kernel,
                                              const shoal_launch_size *size,
                                              const shoal_argument *arguments,
                                              size_t argument_count);

/* Median times for `n` keys, of the way that suits few keys and of the one that suits many. This
 * struct never grows. */
typedef struct shoal_tune_sort_timing {
    uint64_t n;
    double small_seconds, large_seconds;
} shoal_tune_sort_timing;

/* It belongs to the library, and grows at the end. Timings are by rising size. */
typedef struct shoal_tune_sort_report {
    uint64_t n, bitonic_n; /* the keys with which each algorithm's parameters were searched */
    const shoal_tune_report *radix, *bitonic;
    uint64_t radix_from; /* SHOAL_ALGORITHM_AUTO is bitonic for fewer keys */
    size_t radix_timing_count;
    const shoal_tune_sort_timing *radix_timings; /* bitonic and radix, of a buffer */
    /* The device "auto" is the CPU for fewer keys. UINT64_MAX: always. 0: a GPU lost at every size,
     * but `n` was too small to tell, so an estimate goes on deciding. */
    uint64_t device_from;
    size_t device_timing_count;
    const shoal_tune_sort_timing *device_timings; /* the CPU and the device, of host memory */
    bool is_saved;
} shoal_tune_sort_report;

/* Tunes an OpenCL or CUDA device's sorts of keys as wide as `type`, and finds the crossovers up to
 * `n` keys (0: 2^24 on a GPU, and else 2^20). A `value_size` of 0 is for keys alone, and 4 or 8 for
 * all sorts of pairs and argsorts. Of the options, only `flags`, `budget`, `progress` and `context`
 * count. It takes five times the arrays' size in host memory. All but `device_from` is saved before
 * that is measured. `report` may be NULL. */
SHOAL_API shoal_status shoal_tune_sort(shoal_device *device, shoal_type type, size_t value_size,
                                       size_t n, const shoal_tune_options *options,
                                       shoal_tune_sort_report **report);
SHOAL_API void shoal_tune_sort_report_release(shoal_tune_sort_report *report);

#ifdef __cplusplus
}
#endif

#endif
