/* In the file each run follows its own length, so that memory doesn't grow with their number. */
#include "runs.h"

#include <stdlib.h>

#include "parallel.h"

bool io_run_follow(const io_spill *file, io_run *run, io_error *error)
{
    off_t length = 0;
    if (!io_spill_read(file, run->end, &length, sizeof length, error))
        return false;
    run->next = run->end + (off_t)sizeof length;
    run->end = run->next + length;
    return true;
}

bool io_run_start(io_spill *file, io_run *run, io_error *error)
{
    const off_t unknown = 0;
    return io_output_write(&file->output, &unknown, sizeof unknown, error) &&
           io_spill_tell(file, &run->next, error);
}

bool io_run_finish(io_spill *file, io_run *run, io_error *error)
{
    if (!io_spill_tell(file, &run->end, error))
        return false;
    const off_t length = run->end - run->next;
    return io_spill_seek(file, run->next - (off_t)sizeof length, error) &&
           io_output_write(&file->output, &length, sizeof length, error) &&
           io_spill_seek(file, run->end, error);
}

typedef struct forming {
    io_runs *runs;
    const io_input *input;
    io_batch_task *read;
    io_pass pass;
} forming;

static bool read_batch(void *context, io_batch *batch, io_error *error)
{
    forming *job = context;
    const bool succeeded = job->read(job->runs->records.context, batch, error);
    job->pass.progress.done = job->input->offset;
    job->pass.progress.passes_after = batch->kept > 0;
    return succeeded;
}

static bool add_run(void *context, io_batch *batch, io_error *error)
{
    io_runs *runs = context;
    if (batch->kept == 0)
        return true;
    if (runs->file == NULL && (runs->file = io_spill_open(runs->budget, error)) == NULL)
        return false;
    runs->count++;
    runs->record_count += batch->count;
    runs->record_bytes += batch->size;
    runs->largest = io_most(runs->largest, io_most(batch->largest, runs->records.size));
    io_run run;
    if (!io_run_start(runs->file, &run, error) ||
        !runs->records.save(runs->records.context, batch, &runs->file->output, error) ||
        !io_run_finish(runs->file, &run, error))
        return false;
    runs->saved_bytes = (size_t)run.end;
    return true;
}

bool io_runs_form(io_runs *runs, const io_input *input, io_batch_task *read, io_batch_task *work,
                  io_error *error)
{
    forming job = {
        runs, input, read,
        .pass = {.stages = {{read_batch, &job}, {work, runs->records.context}, {add_run, runs}},
                 .progress = {"reading", 0, input->expected_size, 1}}};
    return io_run_pass(&job.pass, runs->budget, error);
}

typedef struct redoing {
    io_runs *runs;
    size_t left;
    io_run read, written;
    io_pass pass;
} redoing;

static bool load_run(void *context, io_batch *batch, io_error *error)
{
    redoing *job = context;
    const io_spill *file = job->runs->file;
    const io_records *records = &job->runs->records;
    if (job->left == 0)
        return true;
    job->left--;
    if (!io_run_follow(file, &job->read, error))
        return false;
    batch->size = (size_t)(job->read.end - job->read.next);
    if (!io_batch_reserve(batch, batch->size, records->file, error) ||
        !io_spill_read(file, job->read.next, batch->data, batch->size, error))
        return false;
    for (size_t at = 0; at < batch->size; batch->count++)
        at += records->size > 0 ? records->size : io_record_size(batch->data + at);
    batch->kept = batch->count;
    job->pass.progress.done += batch->size;
    return true;
}

static bool replace_run(void *context, io_batch *batch, io_error *error)
{
    redoing *job = context;
    io_spill *file = job->runs->file;
    const io_records *records = &job->runs->records;
    if (!io_run_follow(file, &job->written, error))
        return false;
    return batch->kept == 0 || (io_spill_seek(file, job->written.next, error) &&
                                records->save(records->context, batch, &file->output, error) &&
                                io_output_flush(&file->output, error));
}

bool io_runs_redo(io_runs *runs, size_t count, io_batch_task *change, io_error *error)
{
    if (count == 0)
        return true;
    redoing job = {
        runs, count,
        .pass = {.stages = {{load_run, &job}, {change, runs->records.context}, {replace_run, &job}},
                 .progress = {"sorting again", 0, runs->record_bytes / runs->count * count, 1}}};
    return io_run_pass(&job.pass, runs->budget, error);
}

void io_runs_free(io_runs *runs)
{
    io_spill_close(runs->file);
    runs->file = NULL;
}
