/* Timing launches and copies. The rules at the top of <shoal/device.h> hold. The environment
 * variable SHOAL_TRACE=FILE traces a whole program instead, and shoal_environment_status tells if
 * that file can't be written. */
#ifndef SHOAL_PROFILE_H
#define SHOAL_PROFILE_H

#include <shoal/kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* It holds no other handle, and never changes. */
typedef struct shoal_profile shoal_profile;

typedef enum shoal_activity_kind {
    SHOAL_ACTIVITY_LAUNCH = 1,
    SHOAL_ACTIVITY_WRITE = 2,
    SHOAL_ACTIVITY_READ = 3,
    SHOAL_ACTIVITY_COPY = 4,
    SHOAL_ACTIVITY_FILL = 5,
    SHOAL_ACTIVITY_SORT = 6 /* of a buffer on the CPU; on other devices it shows as its launches */
} shoal_activity_kind;

/* Blocks, counted with x fastest, that one core ran in a row. This struct never grows. */
typedef struct shoal_block_span {
    uint64_t first_block;
    uint64_t block_count;
    uint64_t start; /* in nanoseconds after the launch's start */
    uint64_t nanoseconds;
    uint64_t core; /* which of the device's threads */
} shoal_block_span;

/* A piece of queued work. It belongs to its profile, and grows at the end. */
typedef struct shoal_activity {
    shoal_activity_kind kind;
    const char *name;     /* the kernel's, or "write", "read", "copy", "fill" or "sort" */
    uint64_t start;       /* in nanoseconds after the profile's start */
    uint64_t nanoseconds; /* by the device's clock, without compiling */
    /* Bytes read plus bytes written, so twice the size of a copy or a sort. A launch is taken to
     * pass once over each of its buffers, from the argument's offset on. */
    uint64_t traffic;
    uint32_t grid[3];
    uint32_t block[3];

    /* The rest is for launches on the CPU, and 0 or NULL for all else. */
    size_t core_count;
    const uint64_t *busy; /* nanoseconds that each core spent in blocks; it was idle for the rest */
    double imbalance;     /* the busiest core's time over the mean: 1 if the work is even */
    /* These cover each block once, in rising order. Up to 256 blocks, each has its own. Of more,
     * neighbours share one if they take under 2 microseconds, or to keep to about 65,536 spans. */
    size_t span_count;
    const shoal_block_span *spans;
} shoal_activity;

/* Does what shoal_launch and a wait would, and gives a profile of that launch. */
SHOAL_API shoal_status shoal_profile_launch(shoal_queue *queue, shoal_program *program,
                                            const char *kernel, const shoal_launch_size *size,
                                            const shoal_argument *arguments, size_t argument_count,
                                            shoal_profile **profile);

/* Between these two, each launch and copy that any thread puts on the queue is timed, those of
 * sorts too. A queue has one such recording at a time. shoal_profile_end waits, and ends it even
 * if it fails. Once a profile has a million spans, further launches get a few dozen for each core.
 * A call that finds 4,096 activities not yet waited for blocks until half of them are done. */
SHOAL_API shoal_status shoal_profile_begin(shoal_queue *queue);
SHOAL_API shoal_status shoal_profile_end(shoal_queue *queue, shoal_profile **profile);

/* In the queue's order. shoal_profile_at gives NULL past the end. */
SHOAL_API size_t shoal_profile_count(const shoal_profile *profile);
SHOAL_API const shoal_activity *shoal_profile_at(const shoal_profile *profile, size_t index);

/* The profile as Chrome trace JSON, and as a timeline in SVG. Like snprintf, these store at most
 * `size` bytes, the NUL included, and return the length of the whole text. */
SHOAL_API size_t shoal_profile_trace(const shoal_profile *profile, char *text, size_t size);
SHOAL_API size_t shoal_profile_svg(const shoal_profile *profile, char *text, size_t size);

SHOAL_API void shoal_profile_release(shoal_profile *profile);

/* The traffic in bytes a second of the fastest of a few copies between two buffers of `size` bytes,
 * which it allocates. Small ones fit a cache, so choose a size like that of the work. It blocks. */
SHOAL_API shoal_status shoal_device_copy_rate(shoal_device *device, size_t size, double *rate);

#ifdef __cplusplus
}
#endif

#endif
