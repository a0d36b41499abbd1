/* Timing a queue's work, for a profile or for SHOAL_TRACE:
 *
 *     shoal_record *record = record_work(queue, SHOAL_ACTIVITY_FILL, size);
 *     return end_record(record, queue->device->table->fill(...));
 *
 * Work that can't be timed is still done, and no failure of the timing shows before
 * shoal_end_recording. */
#ifndef SHOAL_DEVICE_RECORDER_H
#define SHOAL_DEVICE_RECORDER_H

#include <shoal/profile.h>

#include "device/backend.h"
#include "trace/file.h"

typedef struct shoal_record shoal_record;

/* For all but launches. */
shoal_record *shoal_record_work(shoal_queue *queue, shoal_activity_kind kind, size_t size);
void shoal_end_record(shoal_record *record, bool is_queued);

/* In place of the back end's `launch`. */
shoal_status shoal_record_launch(shoal_queue *queue, shoal_launch_plan *plan);

static inline bool may_record(const shoal_queue *queue)
{
    return UNLIKELY(shoal_may_trace() ||
                    atomic_load_explicit(&queue->recorder, memory_order_relaxed));
}

static inline shoal_record *record_work(shoal_queue *queue, shoal_activity_kind kind, size_t size)
{
    return may_record(queue) ? shoal_record_work(queue, kind, size) : NULL;
}

static inline shoal_status end_record(shoal_record *record, shoal_status status)
{
    if (UNLIKELY(record))
        shoal_end_record(record, status == SHOAL_OK);
    return status;
}

/* In place of the back end's `wait`: it then reads the times of what it waited for. */
shoal_status shoal_record_wait(shoal_queue *queue);

/* For shoal_profile_begin and shoal_profile_end. */
shoal_status shoal_begin_recording(shoal_queue *queue);
shoal_status shoal_end_recording(shoal_queue *queue, shoal_profile **profile);

/* When the queue goes. Each record holds it, so none is left. */
void shoal_free_recorder(shoal_queue *queue);

#endif
