#include "tune/tune.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "device/registry.h"
#include "device/tuned_size.h"
#include "store/tuning.h"
#include "tune/outputs.h"
#include "tune/rivals.h"

typedef struct work {
    shoal_queue *queue;
    shoal_trial_function *run;
    void *context;
    const shoal_tune_options *options;
    shoal_outputs outputs;
    shoal_size_trial sizes;
    shoal_status first_failure, latest_status;
    bool is_cancelled;
    char reason[4 * SHOAL_MESSAGE_BYTES];
} work;

double shoal_host_seconds(void)
{
    return (double)shoal_nanoseconds() * 1e-9;
}

double shoal_host_clock(void *context)
{
    (void)context;
    return shoal_host_seconds();
}

uint32_t shoal_swept_size(const char *name)
{
    return strcmp(name, SHOAL_BLOCK_SWEEP) == 0  ? SHOAL_LAUNCH_ANY_BLOCK
           : strcmp(name, SHOAL_GRID_SWEEP) == 0 ? SHOAL_LAUNCH_ANY_GRID
                                                 : 0;
}

static shoal_status run_with_sizes(work *job, shoal_trial *trial)
{
    for (size_t i = 0; i < job->options->sweep_count; i++) {
        uint32_t size = shoal_swept_size(job->options->sweeps[i].name);
        job->sizes.swept |= size;
        if (size)
            *(size == SHOAL_LAUNCH_ANY_BLOCK ? &job->sizes.block : &job->sizes.grid) =
                (uint32_t)trial->values[i];
    }
    shoal_size_trial *outer = shoal_set_size_trial(&job->sizes);
    shoal_status status = job->run(trial, job->context);
    shoal_set_size_trial(outer);
    return status;
}

static shoal_status time_on_host(work *job, shoal_trial *trial, double *seconds)
{
    double start = shoal_host_seconds();
    shoal_status status = run_with_sizes(job, trial);
    *seconds = shoal_host_seconds() - start;
    return status;
}

static shoal_status time_on_queue(work *job, shoal_trial *trial, double *seconds)
{
    shoal_mark *start = NULL;
    shoal_mark *end = NULL;
    shoal_status status = shoal_queue_mark(job->queue, &start);
    if (status == SHOAL_OK)
        status = run_with_sizes(job, trial);
    if (status == SHOAL_OK)
        status = shoal_queue_mark(job->queue, &end);
    if (status == SHOAL_OK)
        status = shoal_queue_wait(job->queue);
    if (status == SHOAL_OK)
        status = shoal_mark_seconds(start, end, seconds);
    shoal_mark_release(start);
    shoal_mark_release(end);
    return status;
}

static void reject(work *job, shoal_status status, shoal_trial *trial)
{
    (void)snprintf(job->reason, sizeof job->reason, "%s", shoal_last_error());
    trial->verdict = status == SHOAL_ERROR_DEVICE ? SHOAL_VERDICT_FAILED : SHOAL_VERDICT_REFUSED;
    trial->reason = job->reason;
    /* What was queued before the failure must not be blamed on the next candidate. */
    if (job->queue)
        (void)shoal_queue_wait(job->queue);
}

static shoal_status measure(shoal_trial *trial, void *context)
{
    work *job = context;
    RETURN_IF_FAILED(shoal_restore_outputs(&job->outputs));
    trial->queue = job->queue;
    double seconds = 0;
    shoal_status status = (job->queue ? time_on_queue : time_on_host)(job, trial, &seconds);
    job->latest_status = status;
    if (!(trial->seconds > 0))
        trial->seconds = seconds;
    if (status != SHOAL_OK)
        reject(job, status, trial);
    if (trial->verdict == SHOAL_VERDICT_ACCEPTED)
        return shoal_compare_outputs(&job->outputs, trial);
    if (job->first_failure == SHOAL_OK)
        job->first_failure = status != SHOAL_OK ? status : SHOAL_ERROR_ARGUMENT;
    return SHOAL_OK;
}

static bool report_progress(const shoal_tune_report *so_far, void *context)
{
    work *job = context;
    shoal_progress_function *progress = job->options->progress;
    job->is_cancelled = progress && !progress(so_far, job->options->context);
    return !job->is_cancelled;
}

enum { SUBJECT_BYTES = sizeof "values " + SHOAL_MOST_TUNE_NAME_BYTES };

static shoal_tuning_subject subject_named(const shoal_device *device, const char *name,
                                          char text[SUBJECT_BYTES])
{
    uint32_t count = 0;
    const shoal_device_info *info =
        device ? &device->info : shoal_backend_devices(SHOAL_BACKEND_CPU, &count);
    (void)snprintf(text, SUBJECT_BYTES, "values %s", name);
    return (shoal_tuning_subject){.device = info, .name = text};
}

int64_t shoal_tuned_value(const shoal_device *device, const char *name, const char *sweep,
                          int64_t fallback)
{
    if (!name || !sweep || strlen(name) > SHOAL_MOST_TUNE_NAME_BYTES)
        return fallback;
    char text[SUBJECT_BYTES];
    shoal_tuning_subject subject = subject_named(device, name, text);
    shoal_tuning tuning;
    shoal_tuning_read(&subject, &tuning);
    return shoal_tuning_get(&tuning, sweep, fallback);
}

static bool save_values(const work *job, const int64_t *values)
{
    shoal_tuning changes = {0};
    for (size_t i = 0; i < job->options->sweep_count; i++)
        shoal_tuning_set(&changes, job->options->sweeps[i].name, &values[i], 1);
    char text[SUBJECT_BYTES];
    shoal_tuning_subject subject =
        subject_named(job->queue ? job->queue->device : NULL, job->options->name, text);
    return shoal_tuning_save(&subject, &changes);
}

/* Only the callback knows its launches, so it runs once more, and each saves its own sizes. */
static bool save_sizes(work *job, const int64_t *values)
{
    shoal_trial trial = {.values = values};
    job->sizes.is_saving = true;
    return measure(&trial, job) == SHOAL_OK && trial.verdict == SHOAL_VERDICT_ACCEPTED &&
           !job->sizes.has_lost_any;
}

static bool keeps_a_size(const shoal_tune_report *report, const int64_t *chosen)
{
    for (size_t i = 0; i < report->sweep_count; i++)
        if (shoal_swept_size(report->names[i]) && chosen[i] == report->best->values[i])
            return true;
    return false;
}

static bool has_value(const shoal_sweep *sweep, int64_t value)
{
    for (size_t i = 0; i < sweep->count; i++)
        if (sweep->values[i] == value)
            return true;
    return false;
}

/* For the caller's own sweeps, the reference's values stand for the untuned ones. They could not
 * win if a sweep lacks one. */
static bool loses_to_reference(const work *job, const shoal_tune_report *report)
{
    for (size_t i = 0; i < report->sweep_count; i++) {
        const shoal_sweep *sweep = &job->options->sweeps[i];
        if (!(shoal_swept_size(sweep->name) & job->sizes.used) &&
            !has_value(sweep, report->reference->values[i]))
            return report->reference->seconds < report->best->seconds;
    }
    return false;
}

static void save(work *job, const shoal_search_plan *plan, shoal_tune_report *report)
{
    const shoal_tune_options *options = job->options;
    if ((options->flags & SHOAL_TUNE_NO_SAVE) || job->is_cancelled ||
        report->candidate_count == 0 || report->best != report->candidates[0])
        return;
    int64_t chosen[SHOAL_MAX_SWEEPS];
    memcpy(chosen, report->best->values, report->sweep_count * sizeof *chosen);
    if (job->sizes.used && shoal_meet_untuned_sizes(plan, report, chosen) != SHOAL_OK)
        return;
    bool wants_sizes = job->sizes.used && keeps_a_size(report, chosen);
    bool wants_values = options->name && !loses_to_reference(job, report);
    bool has_sizes = !wants_sizes || save_sizes(job, chosen);
    bool has_values = !wants_values || save_values(job, chosen);
    report->is_saved = has_sizes && has_values && (wants_sizes || wants_values);
}

static shoal_status fail_as_the_first(const work *job, const shoal_tune_report *report)
{
    if (report->candidate_count == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "tuning was ended before any candidate ran");
    return shoal_fail(job->first_failure, "no candidate ran: %s", report->candidates[0]->reason);
}

static bool may_save_sizes(const shoal_tune_options *options)
{
    for (size_t i = 0; i < options->sweep_count; i++)
        if (shoal_swept_size(options->sweeps[i].name))
            return !(options->flags & SHOAL_TUNE_NO_SAVE);
    return false;
}

static shoal_status search(work *job, shoal_tune_report **report)
{
    const shoal_tune_options *options = job->options;
    int64_t reference[SHOAL_MAX_SWEEPS];
    for (size_t i = 0; i < options->sweep_count; i++)
        reference[i] = shoal_swept_size(options->sweeps[i].name) ? 0 : options->sweeps[i].values[0];
    shoal_search_plan plan = {
        .sweeps = options->sweeps,
        .sweep_count = options->sweep_count,
        .reference = options->reference ? options->reference : reference,
        .budget = options->budget > 0 ? options->budget : SHOAL_DEFAULT_BUDGET,
        .measure = measure,
        .now = shoal_host_clock,
        .progress = report_progress,
        .context = job,
    };
    shoal_search_plan for_search = plan;
    if (may_save_sizes(options))
        for_search.budget *= SHARE_BEFORE_RIVALS;
    shoal_status status = shoal_find_fastest(&for_search, report);
    if (status != SHOAL_OK) /* of a failed reference, the search knows only the verdict */
        return job->latest_status == SHOAL_ERROR_MEMORY ? SHOAL_ERROR_MEMORY : status;
    if (!(*report)->best)
        return fail_as_the_first(job, *report);
    save(job, &plan, *report);
    return SHOAL_OK;
}

static shoal_status search_and_restore(work *job, shoal_tune_report **report)
{
    RETURN_IF_FAILED(shoal_keep_outputs(&job->outputs));
    shoal_status status = search(job, report);
    shoal_status restored = shoal_restore_outputs(&job->outputs);
    return restored != SHOAL_OK ? restored : status;
}

shoal_status shoal_tune_work(shoal_queue *queue, shoal_trial_function *run, void *context,
                             const shoal_tune_options *options, shoal_tune_report **report)
{
    if (queue)
        RETURN_IF_FAILED(shoal_queue_wait(queue));
    work job = {.queue = queue, .run = run, .context = context, .options = options};
    job.outputs = (shoal_outputs){.queue = queue,
                                  .buffers = options->buffers,
                                  .count = options->buffer_count,
                                  .tolerance = options->tolerance};
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    shoal_tune_report *made = NULL;
    shoal_status status = search_and_restore(&job, &made);
    shoal_free_outputs(&job.outputs);
    if (status == SHOAL_OK && report)
        *report = made;
    else
        shoal_tune_report_release(made);
    return shoal_restore_error(&earlier, status);
}
