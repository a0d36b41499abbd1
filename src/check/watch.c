/* SHOAL_CHECK: checking every launch of a host program, and knowing what it has never written. */
#include "device/cpu/watch.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/environment.h"
#include "check/bits.h"
#include "check/check.h"
#include "device/cpu/queue.h"

/* A buffer made without contents is filled with this, a NaN as a float or a double. The host and
 * its sorts write with no copy that we could see, but then the pattern is gone. */
static const unsigned char pattern[4] = {0xD3, 0xA9, 0xFB, 0x7F};

typedef struct shoal_blanks {
    /* Of the last launch that might have written it. */
    char place[256], name[64];
    size_t element_size; /* 0 if there is nothing to tell */
    uint64_t bits[];
} shoal_blanks;

/* Launches are checked one at a time, since several queues may share a buffer's bits. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shoal_findings *shown; /* so that a launch in a loop doesn't repeat them */

bool shoal_is_watching(void)
{
    return shoal_get_environment()->checks;
}

static shoal_blanks *blanks_of(const shoal_buffer *buffer)
{
    return buffer ? ((const shoal_cpu_buffer *)buffer)->blanks : NULL;
}

static uint64_t *bits_of(const shoal_buffer *buffer)
{
    return blanks_of(buffer) ? blanks_of(buffer)->bits : NULL;
}

/* Without memory for its bits, the buffer counts as written. */
void shoal_watch_buffer(shoal_buffer *buffer)
{
    if (!shoal_is_watching())
        return;
    ((shoal_cpu_buffer *)buffer)->blanks =
        calloc(sizeof(shoal_blanks) + bytes_for_bits(buffer->size), 1);
    uint64_t *bits = bits_of(buffer);
    if (!bits)
        return;
    set_bits(bits, 0, buffer->size, true);
    unsigned char *bytes = (unsigned char *)shoal_cpu_address(buffer, 0);
    for (size_t i = 0; i < buffer->size; i++)
        bytes[i] = pattern[i % sizeof pattern];
}

static void notice_writes(const shoal_buffer *buffer, size_t start, size_t limit)
{
    uint64_t *bits = bits_of(buffer);
    const unsigned char *bytes = (const unsigned char *)shoal_cpu_address(buffer, 0);
    for (size_t first = 0, end = start; next_run(bits, limit, &first, &end);) {
        for (size_t i = first; i < end; i++) {
            const size_t word = i - i % sizeof pattern;
            if (bytes[i] != pattern[i - word])
                set_bits(bits, max_size(word, first), min_size(word + sizeof pattern, end), false);
        }
    }
}

uint64_t *shoal_blank_bytes(shoal_buffer *buffer)
{
    if (!bits_of(buffer))
        return NULL;
    notice_writes(buffer, 0, buffer->size);
    return find_bit(bits_of(buffer), 0, buffer->size, true) < buffer->size ? bits_of(buffer) : NULL;
}

static size_t offset_in(const shoal_buffer *buffer, const char *address)
{
    return (size_t)((uintptr_t)address - (uintptr_t)shoal_cpu_address(buffer, 0));
}

/* Only a note, since a program may well read a whole buffer and use a part. */
static void watch_read(const shoal_buffer *buffer, size_t start, size_t end)
{
    shoal_blanks *blanks = blanks_of(buffer);
    const size_t size = blanks->element_size;
    if (size == 0)
        return;
    notice_writes(buffer, start, end);
    for (size_t first = 0, last = start; next_run(blanks->bits, end, &first, &last);) {
        if (divide_up(first, size) >= last / size)
            continue;
        (void)dprintf(STDERR_FILENO,
                      "%s: note: the host reads elements that were never written, first "
                      "%s[%zu..%zu]\n",
                      blanks->place, blanks->name, divide_up(first, size), last / size - 1);
        blanks->element_size = 0;
        return;
    }
}

static void watch_write(const shoal_buffer *buffer, size_t start, size_t size,
                        const shoal_buffer *source, const char *from)
{
    set_bits(bits_of(buffer), start, start + size, false);
    if (!bits_of(source))
        return;
    const size_t offset = offset_in(source, from);
    notice_writes(source, offset, offset + size);
    for (size_t first = 0, end = offset; next_run(bits_of(source), offset + size, &first, &end);)
        set_bits(bits_of(buffer), start + first - offset, start + end - offset, true);
}

void shoal_watch_transfer(shoal_buffer *const buffers[2], const char *to, const char *from,
                          size_t size)
{
    if (!blanks_of(buffers[0]))
        return;
    (void)pthread_mutex_lock(&lock);
    if (offset_in(buffers[0], to) < buffers[0]->size)
        watch_write(buffers[0], offset_in(buffers[0], to), size, buffers[1], from);
    else
        watch_read(buffers[0], offset_in(buffers[0], from), offset_in(buffers[0], from) + size);
    (void)pthread_mutex_unlock(&lock);
}

static void remember_uses(const shoal_launch_plan *plan)
{
    const shoal_kernel_facts *kernel = plan->kernel->facts;
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const shoal_parameter_info *parameter = kernel->info.parameters[i];
        shoal_blanks *blanks = blanks_of(plan->values[i].buffer);
        if (!blanks || parameter->flags & SHOAL_PARAMETER_CONST)
            continue;
        (void)snprintf(blanks->place, sizeof blanks->place, "%s:%u", kernel->file, kernel->line);
        (void)snprintf(blanks->name, sizeof blanks->name, "%s", parameter->name);
        blanks->element_size = plan->values[i].as.offset ? 0 : shoal_element_size(parameter);
    }
}

typedef struct watched_launch {
    shoal_command command;
    shoal_launch_plan plan;
    shoal_value values[];
} watched_launch;

static shoal_status show(shoal_findings *findings)
{
    shoal_status status = SHOAL_OK;
    if (!shown)
        shown = calloc(1, sizeof *shown);
    for (size_t i = 0; i < findings->count; i++) {
        const shoal_finding *finding = &findings->each[i]->finding;
        if (finding->is_fault && status == SHOAL_OK)
            status = shoal_fail(SHOAL_ERROR_DEVICE, "SHOAL_CHECK found a fault in %s: %s:%u: %s",
                                finding->kernel, finding->file, finding->line, finding->message);
        bool is_new = true;
        for (size_t j = 0; j < shoal_findings_count(shown); j++)
            is_new &= !shoal_are_alike(shoal_findings_at(shown, j), finding);
        if (is_new)
            (void)dprintf(STDERR_FILENO, "%s", finding->text);
        if (is_new && shown) {
            (void)shoal_add_finding(shown, findings->each[i]);
            findings->each[i] = NULL;
        }
    }
    return status;
}

static shoal_status run_watched(shoal_command *command)
{
    shoal_findings *findings = calloc(1, sizeof *findings);
    if (!findings)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to check a launch");
    shoal_inspection inspection = {shoal_get_environment()->check_seconds, .is_kept = true};
    (void)pthread_mutex_lock(&lock);
    const shoal_launch_plan *plan = &((watched_launch *)command)->plan;
    shoal_status status = shoal_inspect(plan, &inspection, findings);
    if (status == SHOAL_OK)
        status = show(findings);
    if (status == SHOAL_OK)
        remember_uses(plan);
    (void)pthread_mutex_unlock(&lock);
    shoal_findings_release(findings);
    return status;
}

static void discard_watched(shoal_command *command)
{
    watched_launch *job = (watched_launch *)command;
    for (size_t i = 0; i < job->plan.kernel->info->parameter_count; i++)
        shoal_buffer_release(job->values[i].buffer);
    shoal_program_release(job->plan.program);
    free(job);
}

shoal_status shoal_queue_watched_launch(shoal_queue *queue, const shoal_launch_plan *plan)
{
    const shoal_checked_program *checked = NULL;
    RETURN_IF_FAILED(shoal_cpu_check_room(plan));
    RETURN_IF_FAILED(shoal_get_checked_program(plan->program, &checked));
    const size_t count = plan->kernel->info->parameter_count;
    watched_launch *job = malloc(sizeof *job + count * sizeof *job->values);
    if (!job)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to queue a launch");
    job->command = (shoal_command){.run = run_watched, .discard = discard_watched};
    job->plan = *plan;
    job->plan.values = job->values;
    job->plan.probe = NULL;
    for (size_t i = 0; i < count; i++) {
        job->values[i] = plan->values[i];
        if (job->values[i].buffer)
            shoal_retain(&job->values[i].buffer->references);
    }
    shoal_retain(&plan->program->references);
    (void)shoal_submit(queue, &job->command);
    return SHOAL_OK;
}

/* The lock can't be taken around a fork, as checks fork under it. Another thread's fork may leave
 * it held, but leaves the list whole. */
static void unlock_in_child(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

__attribute__((constructor)) static void open_watch(void)
{
    (void)pthread_atfork(NULL, NULL, unlock_in_child);
}
