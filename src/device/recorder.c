/* Each launch or copy is queued between two marks, whose times are read after a wait. */
#include "device/recorder.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "device/handles.h"
#include "trace/block_log.h"
#include "trace/call.h"
#include "trace/events.h"
#include "trace/profile.h"

enum { MOST_PENDING = 4096, SPANS_PER_LAUNCH = 1 << 16, SPANS_PER_PROFILE = 1 << 20 };

struct shoal_record {
    shoal_record *next;
    shoal_queue *queue;
    shoal_mark *start, *end;
    shoal_launch_probe probe;
    uint64_t queued_at;
    int cancel_state;
    bool is_timed;
    shoal_activity activity; /* its start is by the device's clock until the batch is placed */
    char name[];
};

typedef struct shoal_recorder {
    struct shoal_recorder *inherited; /* from before a fork, where its commands may still write */
    pid_t process;
    /* Held from a record's first mark to its second, so that no other thread's work comes between.
     * Recursive, as a back end may wait for the queue while it launches. */
    pthread_mutex_t lock;
    shoal_record *first, **end;
    uint64_t recorded, read; /* counts of records */
    uint64_t latest_end;
    shoal_queue_tracks tracks;
    shoal_profile *profile; /* NULL unless one is being recorded */
    uint64_t profile_from;  /* its first record */
    size_t spans_left;
    bool has_gaps;
} shoal_recorder;

/* Numbers are used again, or a program that makes a queue for each sort would get a track each. */
static _Atomic uint64_t taken_numbers;
enum { REUSED_NUMBERS = 64 };

static uint32_t take_number(void)
{
    static _Atomic uint32_t next_other = REUSED_NUMBERS;
    for (uint32_t number = 0; number < REUSED_NUMBERS; number++)
        if (!(atomic_fetch_or(&taken_numbers, UINT64_C(1) << number) >> number & 1))
            return number;
    return atomic_fetch_add(&next_other, 1);
}

static void free_recorder(shoal_recorder *recorder)
{
    if (recorder->tracks.number < REUSED_NUMBERS)
        atomic_fetch_and(&taken_numbers, ~(UINT64_C(1) << recorder->tracks.number));
    shoal_profile_release(recorder->profile);
    free(recorder);
}

void shoal_free_recorder(shoal_queue *queue)
{
    shoal_recorder *recorder = atomic_load(&queue->recorder);
    while (recorder) {
        shoal_recorder *inherited = recorder->inherited;
        free_recorder(recorder);
        recorder = inherited;
    }
}

/* This process's recorder of the queue, locked; NULL without memory. */
static shoal_recorder *lock_recorder(shoal_queue *queue, int *cancel_state)
{
    shoal_recorder *found = atomic_load(&queue->recorder);
    if (!found || found->process != getpid()) {
        shoal_recorder *made = malloc(sizeof *made);
        if (!made)
            return NULL;
        *made = (shoal_recorder){.inherited = found,
                                 .process = getpid(),
                                 .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                                 .end = &made->first,
                                 .tracks = {getpid(), take_number(), 0}};
        if (atomic_compare_exchange_strong(&queue->recorder, &found, made))
            found = made;
        else
            free_recorder(made);
    }
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, cancel_state);
    (void)pthread_mutex_lock(&found->lock);
    return found;
}

static void unlock_recorder(shoal_recorder *recorder, int cancel_state)
{
    (void)pthread_mutex_unlock(&recorder->lock);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}

static void free_record(shoal_record *record)
{
    if (record->probe.event)
        record->queue->device->table->close_probe(&record->probe);
    free(record->probe.blocks);
    shoal_mark_release(record->start);
    shoal_mark_release(record->end);
    free(record);
}

static bool measure(shoal_mark *from, shoal_mark *to, uint64_t *nanoseconds)
{
    double seconds = 0;
    shoal_status status = from->queue->device->table->mark_seconds(from, to, &seconds);
    *nanoseconds = seconds > 0 ? (uint64_t)(seconds * 1e9) : 0;
    return status == SHOAL_OK;
}

/* Reads the times of `count` records, as from 0 at the first mark, and returns where that lies on
 * the host's clock. A device with a clock of its own is placed as early as it can be, given that
 * nothing starts before it is queued. */
static uint64_t read_clocks(shoal_recorder *recorder, uint64_t count)
{
    uint64_t origin = recorder->latest_end;
    uint64_t clock = 0;
    shoal_mark *previous = NULL;
    for (shoal_record *record = recorder->first; count-- > 0; record = record->next) {
        uint64_t gap = 0;
        shoal_activity *activity = &record->activity;
        record->is_timed = measure(record->start, record->end, &activity->nanoseconds) &&
                           (!previous || measure(previous, record->start, &gap));
        activity->start = clock + gap;
        clock = activity->start + activity->nanoseconds;
        previous = record->end;
        origin = max_size(origin, record->queued_at - min_size(record->queued_at, activity->start));
    }
    return origin;
}

/* What lies between the marks may include compiling, so a back end's own account comes first. */
static void place(shoal_record *record, uint64_t origin)
{
    const shoal_backend_table *table = record->queue->device->table;
    shoal_activity *activity = &record->activity;
    activity->start = table->mark_time ? table->mark_time(record->start) : origin + activity->start;
    uint64_t own = 0;
    if (record->probe.event && table->probe_nanoseconds(&record->probe, &own) == SHOAL_OK) {
        activity->start += activity->nanoseconds - min_size(own, activity->nanoseconds);
        activity->nanoseconds = own;
    }
    const shoal_block_log *log = record->probe.blocks;
    if (log && log->end) {
        activity->start = log->start;
        activity->nanoseconds = log->end - log->start;
        activity->core_count = log->cores;
        activity->span_count = atomic_load(&log->count);
        activity->spans = log->spans;
    }
}

typedef struct traced_record {
    const shoal_record *record;
    shoal_queue_tracks before, after;
} traced_record;

static void put_record(shoal_page *page, void *context)
{
    traced_record *traced = context;
    const shoal_record *record = traced->record;
    traced->after = shoal_put_activity(page, traced->before, record->queue->device->info.selector,
                                       &record->activity);
}

static void publish(shoal_recorder *recorder, shoal_record *record)
{
    shoal_activity *activity = &record->activity;
    activity->start = max_size(activity->start, recorder->latest_end);
    recorder->latest_end = activity->start + activity->nanoseconds;
    if (shoal_is_tracing()) {
        traced_record traced = {record, recorder->tracks, recorder->tracks};
        shoal_trace(put_record, &traced);
        recorder->tracks = traced.after;
    }
}

/* Blocks until the records before number `end` are done, and hands their times on. */
static void read_records(shoal_recorder *recorder, uint64_t end)
{
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    uint64_t origin = read_clocks(recorder, end - min_size(end, recorder->read));
    for (; recorder->read < end; recorder->read++) {
        shoal_record *record = recorder->first;
        if (record->is_timed) {
            place(record, origin);
            publish(recorder, record);
        }
        if (recorder->profile && recorder->read >= recorder->profile_from)
            recorder->has_gaps |=
                !record->is_timed || !shoal_add_activity(recorder->profile, &record->activity);
        recorder->first = record->next;
        free_record(record);
    }
    if (!recorder->first)
        recorder->end = &recorder->first;
    (void)shoal_restore_error(&earlier, SHOAL_OK);
}

static bool queue_mark(shoal_queue *queue, shoal_mark **mark)
{
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    shoal_status status = shoal_make_mark(queue, mark);
    (void)shoal_restore_error(&earlier, SHOAL_OK);
    return status == SHOAL_OK;
}

/* Unless it gives NULL, the recorder stays locked until shoal_end_record. */
static shoal_record *begin_record(shoal_queue *queue, shoal_activity activity)
{
    int cancel_state = 0;
    bool is_traced = shoal_is_tracing();
    shoal_recorder *recorder = may_record(queue) ? lock_recorder(queue, &cancel_state) : NULL;
    if (!recorder)
        return NULL;
    if (recorder->recorded - recorder->read >= MOST_PENDING)
        read_records(recorder, recorder->recorded - MOST_PENDING / 2);
    size_t name_bytes = strlen(activity.name) + 1;
    shoal_record *record =
        is_traced || recorder->profile ? malloc(sizeof *record + name_bytes) : NULL;
    if (record) {
        *record = (shoal_record){.queue = queue,
                                 .queued_at = shoal_nanoseconds(),
                                 .cancel_state = cancel_state,
                                 .activity = activity};
        record->activity.name = memcpy(record->name, activity.name, name_bytes);
        if (recorder->profile)
            record->probe.most_spans = min_size(recorder->spans_left, SPANS_PER_LAUNCH);
        if (queue_mark(queue, &record->start))
            return record;
    }
    free(record);
    recorder->has_gaps = true;
    unlock_recorder(recorder, cancel_state);
    return NULL;
}

void shoal_end_record(shoal_record *record, bool is_queued)
{
    shoal_queue *queue = record->queue;
    shoal_recorder *recorder = atomic_load(&queue->recorder);
    int cancel_state = record->cancel_state;
    if (record->probe.blocks)
        recorder->spans_left -= min_size(recorder->spans_left, record->probe.blocks->capacity);
    recorder->has_gaps |= record->probe.lacks_memory;
    if (is_queued && queue_mark(queue, &record->end)) {
        *recorder->end = record;
        recorder->end = &record->next;
        recorder->recorded++;
    } else {
        recorder->has_gaps |= is_queued;
        if (is_queued && record->probe.blocks) /* the launch must be done with its log */
            (void)queue->device->table->wait(queue);
        free_record(record);
    }
    unlock_recorder(recorder, cancel_state);
}

shoal_record *shoal_record_work(shoal_queue *queue, shoal_activity_kind kind, size_t size)
{
    static const char *const names[] = {[SHOAL_ACTIVITY_WRITE] = "write",
                                        [SHOAL_ACTIVITY_READ] = "read",
                                        [SHOAL_ACTIVITY_COPY] = "copy",
                                        [SHOAL_ACTIVITY_FILL] = "fill",
                                        [SHOAL_ACTIVITY_SORT] = "sort"};
    uint64_t traffic = kind == SHOAL_ACTIVITY_FILL ? size : 2 * (uint64_t)size;
    return begin_record(queue,
                        (shoal_activity){.kind = kind, .name = names[kind], .traffic = traffic});
}

/* A buffer that is passed twice counts once, from its lower offset. */
static uint64_t estimate_traffic(const shoal_launch_plan *plan)
{
    const shoal_value *values = plan->values;
    uint64_t traffic = 0;
    for (size_t i = 0; i < plan->kernel->info->parameter_count; i++) {
        if (!(plan->kernel->info->parameters[i]->flags & SHOAL_PARAMETER_POINTER) ||
            !values[i].buffer)
            continue;
        uint64_t counted_from = values[i].buffer->size;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (values[earlier].buffer == values[i].buffer)
                counted_from = min_size(counted_from, values[earlier].as.offset);
        traffic += counted_from - min_size(counted_from, values[i].as.offset);
    }
    return traffic;
}

shoal_status shoal_record_launch(shoal_queue *queue, shoal_launch_plan *plan)
{
    shoal_activity activity = {.kind = SHOAL_ACTIVITY_LAUNCH,
                               .name = plan->kernel->info->name,
                               .traffic = estimate_traffic(plan)};
    memcpy(activity.grid, plan->grid, sizeof activity.grid);
    memcpy(activity.block, plan->block, sizeof activity.block);
    TRACE_SCOPE("shoal_launch", NULL, 0, "kernel", activity.name);
    shoal_record *record = begin_record(queue, activity);
    plan->probe = record ? &record->probe : NULL;
    return end_record(record, queue->device->table->launch(queue, plan));
}

/* Gives the count of records so far. */
static uint64_t read_until(shoal_queue *queue, uint64_t end)
{
    int cancel_state = 0;
    shoal_recorder *recorder =
        atomic_load(&queue->recorder) ? lock_recorder(queue, &cancel_state) : NULL;
    if (!recorder)
        return 0;
    read_records(recorder, end);
    uint64_t recorded = recorder->recorded;
    unlock_recorder(recorder, cancel_state);
    return recorded;
}

static shoal_status wait_traced(shoal_queue *queue)
{
    TRACE_SCOPE("shoal_queue_wait", NULL, 0, "device", queue->device->info.selector);
    return queue->device->table->wait(queue);
}

shoal_status shoal_record_wait(shoal_queue *queue)
{
    uint64_t awaited = read_until(queue, 0);
    shoal_status status = wait_traced(queue);
    (void)read_until(queue, awaited);
    return status;
}

shoal_status shoal_begin_recording(shoal_queue *queue)
{
    /* A queue that can take no mark says why now. */
    shoal_mark *trial = NULL;
    RETURN_IF_FAILED(shoal_make_mark(queue, &trial));
    shoal_mark_release(trial);

    int cancel_state = 0;
    shoal_profile *profile = shoal_make_profile(&queue->device->info);
    shoal_recorder *recorder = profile ? lock_recorder(queue, &cancel_state) : NULL;
    if (!recorder) {
        shoal_profile_release(profile);
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a profile");
    }
    bool is_free = !recorder->profile;
    if (is_free) {
        recorder->profile = profile;
        recorder->profile_from = recorder->recorded;
        recorder->spans_left = SPANS_PER_PROFILE;
        recorder->has_gaps = false;
    }
    unlock_recorder(recorder, cancel_state);
    if (is_free)
        return SHOAL_OK;
    shoal_profile_release(profile);
    return shoal_fail(SHOAL_ERROR_ARGUMENT, "the queue is being profiled already");
}

shoal_status shoal_end_recording(shoal_queue *queue, shoal_profile **profile)
{
    shoal_status status = shoal_finish_queue(queue);
    int cancel_state = 0;
    shoal_recorder *recorder = lock_recorder(queue, &cancel_state);
    shoal_profile *made = recorder ? recorder->profile : NULL;
    bool has_gaps = made && recorder->has_gaps;
    if (recorder) {
        recorder->profile = NULL;
        unlock_recorder(recorder, cancel_state);
    }
    if (status == SHOAL_OK && !made)
        status = shoal_fail(SHOAL_ERROR_ARGUMENT,
                            "the queue is not being profiled; call shoal_profile_begin first");
    if (status == SHOAL_OK && has_gaps)
        status = shoal_fail(SHOAL_ERROR_DEVICE, "the work was done, but some of it could not be "
                                                "timed, most likely for lack of memory");
    if (status == SHOAL_OK)
        *profile = made;
    else
        shoal_profile_release(made);
    return status;
}
