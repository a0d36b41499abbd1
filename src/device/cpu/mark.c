/* Marks: readings of the monotonic clock, taken in their turn in a queue. */
#include <stdlib.h>

#include "base/clock.h"
#include "device/cpu/cpu.h"
#include "device/cpu/queue.h"

/* The queue and the mark both hold it, and either may let go first. */
typedef struct shoal_reading {
    shoal_command command;
    atomic_int holders;
    uint64_t time;
} shoal_reading;

static shoal_status take_reading(shoal_command *command)
{
    ((shoal_reading *)command)->time = shoal_nanoseconds();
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

uint64_t shoal_cpu_mark_time(shoal_mark *base)
{
    shoal_cpu_mark *mark = (shoal_cpu_mark *)base;
    shoal_wait_for_ticket(base->queue, mark->ticket);
    return mark->reading->time;
}

shoal_status shoal_cpu_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds)
{
    uint64_t later = shoal_cpu_mark_time(end);
    *seconds = (double)(int64_t)(later - shoal_cpu_mark_time(start)) / 1e9;
    return SHOAL_OK;
}

void shoal_cpu_close_mark(shoal_mark *mark)
{
    let_go(&((shoal_cpu_mark *)mark)->reading->command);
}
