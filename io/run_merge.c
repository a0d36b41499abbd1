/* Each run shows its next records in a window. Of the windows whose runs go on, one has the least
 * last record. That is the bound: no record outside the windows belongs before it, so all up to it
 * can be taken. With keys in no special order, one such round nearly empties every window. */
#include <fcntl.h>
#include <stdlib.h>

#include "memory.h"
#include "parallel.h"
#include "runs.h"

enum {
    LEAST_WINDOW_BYTES = 8 << 10,
    MOST_WINDOW_BYTES = 8 << 20,
    FAN_IN_OF_TINY_BUDGETS = 8,
    MOST_FAN_IN = 2048,
    /* The system is asked to fetch this much of a run at once, however small the windows are. */
    READ_AHEAD_BYTES = 256 << 10
};

typedef struct window {
    io_run rest;
    off_t announced; /* to the system, as soon needed */
    char *data;
    uint32_t *starts; /* of the records and of what follows them, where their sizes vary */
    size_t size;
    size_t count;
    size_t first; /* that hasn't been taken */
    size_t cut;   /* the first that this round leaves */
} window;

typedef struct merging {
    const io_runs *runs;
    window *windows;
    size_t count;
    size_t window_bytes;
    size_t window_records;
    size_t wanted;
    io_pass pass;
} merging;

static size_t start_of(const merging *job, const window *own, size_t index)
{
    const size_t size = job->runs->records.size;
    return size > 0 ? index * size : own->starts[index];
}

static const char *record_at(const merging *job, const window *own, size_t index)
{
    return own->data + start_of(job, own, index);
}

static bool goes_on(const merging *job, const window *own)
{
    return own->rest.next < own->rest.end || start_of(job, own, own->count) < own->size;
}

static void find_records(const merging *job, window *own)
{
    if (job->runs->records.size > 0) {
        own->count = own->size / job->runs->records.size;
        return;
    }
    size_t count = 0;
    for (size_t at = 0; count < job->window_records && own->size - at >= sizeof(uint32_t);) {
        at += io_record_size(own->data + at);
        if (at > own->size)
            break;
        own->starts[++count] = (uint32_t)at;
    }
    own->count = count;
}

static void read_ahead(const merging *job, window *own)
{
    const off_t needed = own->rest.next + (off_t)job->window_bytes;
    if (needed <= own->announced || own->announced >= own->rest.end)
        return;
    const off_t end = (off_t)io_least((size_t)needed + READ_AHEAD_BYTES, (size_t)own->rest.end);
    (void)posix_fadvise(job->runs->file->output.descriptor, own->announced, end - own->announced,
                        POSIX_FADV_WILLNEED);
    own->announced = end;
}

/* Waiting until half is taken keeps the moving in proportion to the reading. */
static bool refill(const merging *job, window *own, io_error *error)
{
    if (2 * own->first < own->count || !goes_on(job, own))
        return true;
    const size_t taken = start_of(job, own, own->first);
    own->size -= taken;
    own->first = 0;
    memmove(own->data, own->data + taken, own->size);
    const size_t more =
        io_least(job->window_bytes - own->size, (size_t)(own->rest.end - own->rest.next));
    if (!io_spill_read(job->runs->file, own->rest.next, own->data + own->size, more, error))
        return false;
    own->rest.next += (off_t)more;
    own->size += more;
    read_ahead(job, own);
    find_records(job, own);
    return true;
}

/* Equal records go by their runs. */
static bool comes_before(const merging *job, const window *own, size_t index, const window *bound,
                         bool *answer, io_error *error)
{
    const io_records *records = &job->runs->records;
    const char *record = record_at(job, own, index);
    const char *last = record_at(job, bound, bound->count - 1);
    if (own > bound)
        return records->precedes(records->context, record, last, answer, error);
    const bool succeeded = records->precedes(records->context, last, record, answer, error);
    *answer = !*answer;
    return succeeded;
}

/* The first probe settles a run that has nothing to give, as most have if the input had order. */
static bool cut_at_bound(const merging *job, window *own, const window *bound, io_error *error)
{
    size_t low = own->first;
    for (size_t high = own->count, probe = low; low < high; probe = low + (high - low) / 2) {
        bool is_before = false;
        if (!comes_before(job, own, probe, bound, &is_before, error))
            return false;
        if (is_before)
            low = probe + 1;
        else
            high = probe;
    }
    own->cut = low;
    return true;
}

static bool plan_round(const merging *job, io_error *error)
{
    const window *bound = NULL;
    for (window *own = job->windows; own < job->windows + job->count; own++) {
        if (!refill(job, own, error))
            return false;
        own->cut = own->count;
        bool is_least = goes_on(job, own);
        if (is_least && bound != NULL &&
            !comes_before(job, own, own->count - 1, bound, &is_least, error))
            return false;
        bound = is_least ? own : bound;
    }
    for (window *own = job->windows; bound != NULL && own < job->windows + job->count; own++) {
        if (own != bound && !cut_at_bound(job, own, bound, error))
            return false;
    }
    return true;
}

static size_t bytes_in_round(const merging *job, const window *own)
{
    return start_of(job, own, own->cut) - start_of(job, own, own->first);
}

/* Tells whether the round had any records, and the batch had room for them. */
static bool take_round(const merging *job, io_batch *batch)
{
    size_t count = batch->count;
    size_t size = batch->size;
    for (const window *own = job->windows; own < job->windows + job->count; own++) {
        count += own->cut - own->first;
        size += bytes_in_round(job, own);
    }
    if (count == batch->count || count > job->count * job->window_records ||
        size > job->count * job->window_bytes)
        return false;
    for (window *own = job->windows; own < job->windows + job->count; own++) {
        const size_t bytes = bytes_in_round(job, own);
        memcpy(batch->data + batch->size, record_at(job, own, own->first), bytes);
        batch->size += bytes;
        own->first = own->cut;
    }
    batch->count = count;
    return true;
}

static bool fill_batch(void *context, io_batch *batch, io_error *error)
{
    merging *job = context;
    const size_t capacity = job->count * job->window_bytes;
    if (!io_batch_reserve(batch, capacity, job->runs->records.file, error))
        return false;
    while (batch->size <= capacity / 2 && batch->count < job->wanted) {
        if (!plan_round(job, error))
            return false;
        if (!take_round(job, batch))
            break;
    }
    batch->kept = io_least(batch->count, job->wanted);
    job->wanted -= batch->kept;
    job->pass.progress.done += batch->size;
    return true;
}

static size_t fan_in_of(const io_runs *runs)
{
    const size_t share = io_share_of(runs->budget);
    const size_t by_windows = io_most(share / LEAST_WINDOW_BYTES, FAN_IN_OF_TINY_BUDGETS);
    const size_t by_records = share / (runs->largest + runs->records.overhead);
    return io_most(io_least(io_least(by_windows, by_records), MOST_FAN_IN), 2);
}

/* A window's cost is divided as an average record's is, but any record must fit. */
static void size_windows(merging *job)
{
    const io_runs *runs = job->runs;
    const size_t cost = io_least(io_share_of(runs->budget) / job->count, MOST_WINDOW_BYTES);
    const size_t average = (runs->record_bytes - 1) / runs->record_count + 1;
    job->window_records = io_most(cost / (average + runs->records.overhead), 1);
    job->window_bytes = io_most(job->window_records * average, runs->largest);
}

/* Merges the runs after `*last`, which it moves on. `deliver` is the pass's last stage. */
static bool merge_runs(merging *job, io_run *last, io_stage deliver, io_error *error)
{
    const io_records *records = &job->runs->records;
    size_windows(job);
    const size_t stride = records->size > 0 ? 0 : job->window_records + 1;
    job->windows = io_resize(NULL, job->count, sizeof *job->windows, records->file, error);
    uint32_t *starts = io_resize(NULL, job->count * stride, sizeof *starts, records->file, error);
    char *data =
        io_resize(NULL, job->count * job->window_bytes + IO_SPARE_BYTES, 1, records->file, error);
    bool succeeded = job->windows != NULL && starts != NULL && data != NULL;
    for (size_t i = 0; succeeded && i < job->count; i++) {
        succeeded = io_run_follow(job->runs->file, last, error);
        job->windows[i] = (window){*last, last->next, .data = data + i * job->window_bytes,
                                   .starts = starts + i * stride};
        if (stride > 0)
            starts[i * stride] = 0;
    }
    job->pass.stages[0] = (io_stage){fill_batch, job};
    job->pass.stages[1] = (io_stage){records->sort, records->context};
    job->pass.stages[2] = deliver;
    succeeded = succeeded && io_run_pass(&job->pass, job->runs->budget, error);
    free(data);
    free(starts);
    free(job->windows);
    return succeeded;
}

typedef struct saving {
    const io_records *records;
    io_spill *file;
} saving;

static bool save_batch(void *context, io_batch *batch, io_error *error)
{
    const saving *job = context;
    return job->records->save(job->records->context, batch, &job->file->output, error);
}

static size_t groups_of(size_t count, size_t fan_in)
{
    return (count - 1) / fan_in + 1;
}

static bool merge_groups(const io_runs *runs, size_t first, io_spill *target, io_error *error)
{
    const size_t fan_in = fan_in_of(runs);
    const size_t groups = groups_of(runs->count, fan_in);
    merging job = {runs, .pass.progress = {"merging", 0, runs->saved_bytes, 1}};
    for (size_t left = groups; left > fan_in; left = groups_of(left, fan_in))
        job.pass.progress.passes_after++;
    saving saver = {&runs->records, target};
    io_run last = {0, 0};
    for (size_t group = 0; group < groups; group++) {
        job.count = io_part_start(runs->count, groups, group + 1) -
                    io_part_start(runs->count, groups, group);
        job.wanted = first;
        job.pass.is_continued = group + 1 < groups;
        io_run merged;
        if (!io_run_start(target, &merged, error) ||
            !merge_runs(&job, &last, (io_stage){save_batch, &saver}, error) ||
            !io_run_finish(target, &merged, error))
            return false;
    }
    return true;
}

bool io_runs_reduce(io_runs *runs, size_t first, io_error *error)
{
    while (runs->count > fan_in_of(runs)) {
        io_spill *target = io_spill_open(runs->budget, error);
        off_t end = 0;
        const bool succeeded = target != NULL && merge_groups(runs, first, target, error) &&
                               io_spill_tell(target, &end, error);
        io_spill_close(runs->file);
        runs->file = target;
        runs->count = groups_of(runs->count, fan_in_of(runs));
        runs->saved_bytes = (size_t)end;
        if (!succeeded)
            return false;
    }
    return true;
}

bool io_runs_merge(const io_runs *runs, size_t first, io_batch_task *deliver, size_t passes_after,
                   io_error *error)
{
    if (runs->count == 0)
        return true;
    const size_t average = runs->record_bytes / runs->record_count;
    const size_t total = first < runs->record_count ? first * average : runs->record_bytes;
    merging job = {runs, .count = runs->count, .wanted = first,
                   .pass.progress = {"merging", 0, total, passes_after}};
    io_run last = {0, 0};
    return merge_runs(&job, &last, (io_stage){deliver, runs->records.context}, error);
}
