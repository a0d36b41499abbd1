/* Marks: readings of the monotonic clock, taken in their turn in a queue. */
#include <stdlib.h>
#include <time.h>

#include "device/cpu/cpu.h"
#include "device/cpu/queue.h"

/* The queue and the mark both hold it, and either may let go first. */
typedef struct shoal_reading {
    shoal_command command;
    atomic_int holders;
    struct timespec time;
} shoal_reading;

static shoal_status take_reading(shoal_command *command)
{
    (void)clock_gettime(CLOCK_MONOTONIC, &((shoal_reading *)command)->time);
    return SHOAL_OK;
}

static void let_go(shoal_command *command)
{
    if (atomic_fetch_sub(&((shoal_reading *)command)->holders, 1) == 1)
        free(command);
}

shoal_status shoal_cpu_open_mark(shoal_mark *base)
{
    shoal_cpu_mark *mark = (shoal_cpu_mark *)base;
    mark->reading = malloc(sizeof *mark->reading);
    if (!mark->reading)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to queue a mark");
    *mark->reading = (shoal_reading){{.run = take_reading, .discard = let_go}, .holders = 2};
    mark->ticket = shoal_submit(base->queue, &mark->reading->command);
    return SHOAL_OK;
}

static struct timespec time_of(shoal_mark *base)
{
    shoal_cpu_mark *mark = (shoal_cpu_mark *)base;
    shoal_wait_for_ticket(base->queue, mark->ticket);
    return mark->reading->time;
}

shoal_status shoal_cpu_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds)
{
    struct timespec later = time_of(end);
    struct timespec earlier = time_of(start);
    *seconds =
        (double)(later.tv_sec - earlier.tv_sec) + (double)(later.tv_nsec - earlier.tv_nsec) * 1e-9;
    return SHOAL_OK;
}

void shoal_cpu_close_mark(shoal_mark *mark)
{
    let_go(&((shoal_cpu_mark *)mark)->reading->command);
}
