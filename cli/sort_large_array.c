/* shoal sort, on one lane that doesn't fit the budget. A record is an item, with numbers in the
 * host's byte order. For --argsort its position follows it, as the low bytes of an int64. */
#include <stdlib.h>

#include "diagnostics.h"
#include "io/memory.h"
#include "io/parallel.h"
#include "io/runs.h"
#include "io/scratch.h"
#include "sort_array.h"

enum { GATHERED_BYTES = 1 << 18, PREFETCH_ITEMS = 24 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a position's low bytes come first");

typedef struct large_array {
    const array_job *job;
    io_input *input;
    io_output *output;
    size_t start; /* of the items in the input */
    size_t record_size;
    size_t batch_items;
    size_t count; /* that have been read */
    bool is_reading;
    int64_t *orders[IO_SLOTS];
    size_t first_positions[IO_SLOTS]; /* while reading, when batches have no positions yet */
    char *numbers;                    /* of a batch, without their positions */
    char *gathered;                   /* room for GATHERED_BYTES and one record more */
    char *pair;                       /* for two items to be compared */
    char *last;                       /* for the last item that was checked */
    io_scratch scratch;
    size_t checked;
    size_t descent; /* the first position out of order, or 0 */
} large_array;

static bool read_batch(void *context, io_batch *batch, io_error *error)
{
    large_array *large = context;
    const array_job *job = large->job;
    if (!read_items(job, large->input, large->start, large->batch_items * job->item_size, batch,
                    error))
        return false;
    batch->size = batch->count * large->record_size; /* as it will be in its run */
    batch->kept = job->asked->wants_check ? 0 : io_least(batch->count, job->asked->first);
    large->first_positions[batch->slot] = large->count;
    large->count += batch->count;
    return true;
}

static lanes lane_of(const large_array *large, char *items, size_t item_size, size_t length)
{
    return (lanes){large->job->file, items, item_size, 1, length, 1};
}

static size_t stride_of(const large_array *large)
{
    return large->is_reading ? large->job->item_size : large->record_size;
}

/* Numbers must be adjacent, so they are copied out from between their positions. */
static bool isolate_numbers(large_array *large, lanes *records, io_error *error)
{
    const lanes given = *records;
    const size_t size = large->job->item_size;
    char *numbers = io_resize(large->numbers, given.length, size, given.file, error);
    if (numbers == NULL)
        return false;
    for (size_t i = 0; i < given.length; i++)
        lanes_copy_item(numbers + i * size, given.items + i * given.item_size, size);
    large->numbers = numbers;
    *records = lane_of(large, numbers, size, given.length);
    return true;
}

/* Unless it is sorted in place, a batch only gets its order, and is gathered as it is written. */
static bool sort_batch(void *context, io_batch *batch, io_error *error)
{
    large_array *large = context;
    /* A copy has the scratch, since another thread compares records meanwhile. */
    sort_request asked = *large->job->asked;
    array_job job = *large->job;
    job.asked = &asked;
    const bool is_in_place = sorts_in_place(&job, batch->count, batch->kept);
    if (is_numeric(&job) && (is_in_place || batch->kept == batch->count))
        io_lend_scratch(&large->scratch, !is_in_place, batch->count, job.layout.type,
                        &asked.table.sort);

    lanes records = lane_of(large, batch->data, stride_of(large), batch->count);
    if (is_in_place)
        return sort_lanes(&job, &records, batch->kept, error);
    if (is_numeric(&job) && records.item_size > job.item_size &&
        !isolate_numbers(large, &records, error))
        return false;
    return argsort_lanes(&job, &records, batch->kept, &large->orders[batch->slot], error);
}

static bool precedes(void *context, const char *left, const char *right, bool *answer,
                     io_error *error)
{
    const large_array *large = context;
    const size_t size = large->job->item_size;
    memcpy(large->pair, right, size);
    memcpy(large->pair + size, left, size);
    const lanes both = lane_of(large, large->pair, size, 2);
    size_t lane = 0;
    size_t position = 0;
    const bool succeeded = find_disorder(large->job, &both, &lane, &position, error);
    *answer = lane == 0;
    return succeeded;
}

/* Copies `size` bytes from `offset` on of each of these records, to places `step` bytes apart. */
static void gather(const large_array *large, const io_batch *batch, size_t first, size_t count,
                   size_t offset, size_t size, size_t step)
{
    const int64_t *order = large->orders[batch->slot] + first;
    const char *source = batch->data + offset;
    const size_t stride = stride_of(large);
    char *target = large->gathered;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(source +
                           (size_t)order[io_least(i + PREFETCH_ITEMS, count - 1)] * stride);
        lanes_copy_item(target + i * step, source + (size_t)order[i] * stride, size);
    }
}

static void add_positions(const large_array *large, const io_batch *batch, size_t first,
                          size_t count)
{
    const int64_t *order = large->orders[batch->slot] + first;
    const int64_t base = (int64_t)large->first_positions[batch->slot];
    const size_t step = large->record_size, size = step - large->job->item_size;
    char *target = large->gathered + large->job->item_size;
    for (size_t i = 0; i < count; i++) {
        const int64_t position = base + order[i];
        if (size == sizeof position)
            memcpy(target + i * step, &position, sizeof position);
        else
            memcpy(target + i * step, &position, sizeof(uint32_t));
    }
}

/* A run gets whole records, and the output either the items or the positions. */
static bool write_batch(const large_array *large, io_batch *batch, io_output *output,
                        io_error *error)
{
    const array_job *job = large->job;
    const bool is_final = output == large->output;
    const bool has_positions = job->asked->wants_indices;
    const size_t offset = is_final && has_positions ? job->item_size : 0;
    const size_t step = offset > 0 ? sizeof(int64_t) : large->record_size;
    const bool is_in_place = sorts_in_place(job, batch->count, batch->kept);
    const size_t at_once = is_in_place ? batch->kept : GATHERED_BYTES / step + 1;
    char *data = is_in_place ? batch->data : large->gathered;
    if (offset > 0) /* for the high bytes of short positions */
        memset(large->gathered, 0, io_least(at_once, batch->kept) * step);
    for (size_t first = 0; first < batch->kept; first += at_once) {
        const size_t count = io_least(at_once, batch->kept - first);
        if (!is_in_place)
            gather(large, batch, first, count, offset, stride_of(large) - offset, step);
        if (has_positions && large->is_reading)
            add_positions(large, batch, first, count);
        if (is_final && !has_positions)
            swap_numbers(job, data, count);
        if (!io_output_write(output, data, count * step, error))
            return false;
    }
    return true;
}

static bool save_batch(void *context, io_batch *batch, io_output *output, io_error *error)
{
    return write_batch(context, batch, output, error);
}

static bool deliver_batch(void *context, io_batch *batch, io_error *error)
{
    const large_array *large = context;
    return write_batch(large, batch, large->output, error);
}

/* After a descent the rest is still read, because a wrong size is the graver fault. */
static bool check_batch(void *context, io_batch *batch, io_error *error)
{
    large_array *large = context;
    const size_t size = large->job->item_size;
    if (large->descent > 0)
        return true;
    bool descends_at_start = false;
    const lanes items = lane_of(large, batch->data, size, batch->count);
    size_t lane = 0;
    size_t position = 0;
    if ((large->checked > 0 &&
         !precedes(large, batch->data, large->last, &descends_at_start, error)) ||
        !find_disorder(large->job, &items, &lane, &position, error))
        return false;
    if (descends_at_start || lane == 0)
        large->descent = large->checked + (descends_at_start ? 0 : position);
    memcpy(large->last, batch->data + batch->size - size, size);
    large->checked += batch->count;
    return true;
}

static bool write_sorted(large_array *large, io_runs *runs, io_error *error)
{
    const size_t first = large->job->asked->first;
    if (!io_runs_form(runs, large->input, read_batch, sort_batch, error))
        return false;
    large->is_reading = false;
    return io_runs_reduce(runs, first, error) &&
           write_array_header(large->job, 1, large->count, large->output, error) &&
           io_runs_merge(runs, first, deliver_batch, 0, error);
}

/* Each batch may have an order. But only one at a time is sorted, so the shares divide that cost.
 */
static size_t overhead_of(const array_job *job)
{
    const sort_request *asked = job->asked;
    const bool has_orders = !is_numeric(job) || asked->wants_indices || asked->first != SIZE_MAX;
    const size_t for_orders = has_orders ? IO_SLOTS * sizeof(int64_t) : 0;
    const size_t for_numbers = is_numeric(job) && asked->wants_indices ? job->item_size : 0;
    return ((size_t)working_bytes_of(job) + for_orders + for_numbers) / (IO_SLOTS + 1) + 1;
}

static bool sort_or_check(large_array *large, io_error *error)
{
    const array_job *job = large->job;
    const io_budget *budget = &job->asked->budget;
    const size_t overhead = overhead_of(job);
    large->batch_items = io_most(io_share_of(budget) / (large->record_size + overhead), 1);
    const size_t gathered_bytes = GATHERED_BYTES + large->record_size + sizeof(int64_t);
    large->gathered = io_resize(NULL, gathered_bytes + 3 * job->item_size, 1, job->file, error);
    if (large->gathered == NULL)
        return false;
    large->pair = large->gathered + gathered_bytes;
    large->last = large->pair + 2 * job->item_size;
    io_runs runs = {budget, .records = {job->file, large->record_size, overhead, large, sort_batch,
                                        precedes, save_batch}};
    const bool succeeded = large->output != NULL
                               ? write_sorted(large, &runs, error)
                               : io_runs_form(&runs, large->input, read_batch, check_batch, error);
    io_runs_free(&runs);
    return succeeded;
}

/* The runs' size sets the time, so positions are short where a header shows that they can be. */
static size_t position_size_of(const array_job *job)
{
    if (!job->asked->wants_indices)
        return 0;
    return !job->asked->is_raw && job->layout.count <= UINT32_MAX ? sizeof(uint32_t)
                                                                  : sizeof(int64_t);
}

int sort_large_array(const array_job *job, io_input *input, io_output *output)
{
    io_keep_memory_tight();
    const size_t record_size = job->item_size + position_size_of(job);
    large_array large = {job, input, output, input->offset, record_size, .is_reading = true};
    io_error error;
    const bool succeeded = sort_or_check(&large, &error);
    for (size_t slot = 0; slot < IO_SLOTS; slot++)
        free(large.orders[slot]);
    free(large.numbers);
    free(large.scratch.memory);
    free(large.gathered);
    if (!succeeded)
        return fail_io(&error);
    return large.descent > 0 ? report_disorder(job, 0, large.descent) : EXIT_DONE;
}
