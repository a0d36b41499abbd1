/* shoal sort, on .npy and raw binary. */
#include "sort_array.h"

#include <stdlib.h>

#include "diagnostics.h"
#include "io/array.h"
#include "io/parallel.h"
#include "io/spill.h"

static bool choose_axis(array_job *job, io_error *error)
{
    io_npy_header *layout = &job->layout;
    const io_npy_shape_text shape = io_npy_shape_of(layout);
    job->is_scalar = layout->axes == 0;
    if (job->is_scalar)
        layout->shape[layout->axes++] = 1;
    const int axes = (int)layout->axes;
    const int axis = job->asked->axis;
    if (axis < -axes || axis >= axes) {
        io_bad_input(error, job->file, "there is no axis %d in the shape %s; give --axis %d to %d",
                     axis, shape.text, -axes, axes - 1);
        return false;
    }
    job->axis = (size_t)(axis < 0 ? axis + axes : axis);
    return true;
}

static bool choose_keys(array_job *job, io_error *error)
{
    const sort_request *asked = job->asked;
    if (asked->table.key_count > 0 && !job->dtype.is_structured) {
        io_bad_input(error, job->file,
                     "--by needs a table or a structured array, and this array has no fields");
        return false;
    }
    for (size_t i = 0; i < asked->table.key_count; i++) {
        if (asked->table.keys[i].kind != IO_KIND_UNSAID) {
            io_bad_input(error, job->file,
                         "a field has its own type, so --by takes no :text, :number or :date");
            return false;
        }
    }
    return is_numeric(job) || choose_fields(asked, &job->dtype, job->file, &job->fields, error);
}

/* What is asked is checked against a header before the data is read. */
static bool start_job(array_job *job, io_input *input, io_error *error)
{
    if (job->asked->is_raw)
        job->layout = (io_npy_header){.type = job->asked->raw_type, .axes = 1};
    else if (!io_npy_read_any_header(input, &job->layout, &job->dtype, error))
        return false;
    job->item_size = is_numeric(job) ? shoal_type_size(job->layout.type) : job->dtype.item_size;
    return choose_axis(job, error) && choose_keys(job, error);
}

void swap_numbers(const array_job *job, void *items, size_t count)
{
    if (is_numeric(job) && job->layout.is_big_endian)
        io_swap_bytes(items, count, job->item_size);
}

bool write_array_header(const array_job *job, size_t count, size_t length, io_output *output,
                        io_error *error)
{
    if (job->asked->is_raw)
        return true;
    io_npy_header layout = job->layout;
    layout.shape[job->axis] = io_least(length, job->asked->first);
    layout.count = count * layout.shape[job->axis];
    if (job->asked->wants_indices) {
        layout.type = SHOAL_I64;
        layout.is_bool = layout.is_big_endian = false;
    } else if (job->is_scalar && layout.count == 1) {
        layout.axes = 0;
    }
    return layout.type != 0 ? io_npy_write_header(output, &layout, error)
                            : io_npy_write_any_header(output, &layout, &job->dtype, error);
}

int report_disorder(const array_job *job, size_t lane, size_t position)
{
    const io_npy_shape_text later = lanes_index_of(&job->layout, job->axis, lane, position);
    const io_npy_shape_text earlier = lanes_index_of(&job->layout, job->axis, lane, position - 1);
    return fail(EXIT_VERDICT, "%s: index %s: not sorted: this key belongs before the one at %s",
                job->file, later.text, earlier.text);
}

static bool replace_by_positions(const array_job *job, lanes *all, size_t kept, io_error *error)
{
    int64_t *positions = NULL;
    if (!argsort_lanes(job, all, kept, &positions, error)) {
        free(positions);
        return false;
    }
    free(all->items);
    all->items = (char *)positions;
    all->item_size = sizeof *positions;
    all->length = kept;
    return true;
}

bool make_output(const array_job *job, lanes *all, io_error *error)
{
    const bool wants_indices = job->asked->wants_indices;
    const size_t kept = io_least(job->asked->first, all->length);
    if (!lanes_gather(all, error) ||
        !(wants_indices ? replace_by_positions : sort_lanes)(job, all, kept, error) ||
        !lanes_scatter(all, error))
        return false;
    if (!wants_indices)
        swap_numbers(job, all->items, all->count * kept);
    return true;
}

static int write_lanes(const array_job *job, lanes *all, io_output *output)
{
    io_error error;
    if (!make_output(job, all, &error) ||
        !write_array_header(job, all->count, all->length, output, &error) ||
        !io_output_write(output, all->items, all->count * all->length * all->item_size, &error))
        return fail_io(&error);
    return EXIT_DONE;
}

static int check_lanes(const array_job *job, lanes *all)
{
    io_error error;
    size_t lane = 0;
    size_t position = 0;
    if (!lanes_gather(all, &error) || !find_disorder(job, all, &lane, &position, &error))
        return fail_io(&error);
    return lane == all->count ? EXIT_DONE : report_disorder(job, lane, position);
}

/* Takes over the items, which are as the file has them. */
static int sort_in_memory(const array_job *job, void *items, io_output *output)
{
    swap_numbers(job, items, job->layout.count);
    lanes all = lanes_along(&job->layout, job->axis, items, job->item_size, job->file);
    const int code = output != NULL ? write_lanes(job, &all, output) : check_lanes(job, &all);
    free(all.items);
    return code;
}

bool read_items(const array_job *job, io_input *input, size_t start, size_t most_bytes,
                io_batch *batch, io_error *error)
{
    if (!io_batch_reserve(batch, most_bytes, job->file, error) ||
        !io_input_read(input, batch->data, most_bytes, &batch->size, error))
        return false;
    const size_t size = input->offset - start;
    const size_t promised = job->layout.count * job->item_size;
    if (job->asked->is_raw ? !io_check_raw_size(job->file, size, job->layout.type, error)
                           : (size > promised || input->has_ended) &&
                                 !io_check_npy_size(job->file, start, size, promised, error))
        return false;
    batch->count = batch->size / job->item_size;
    swap_numbers(job, batch->data, batch->count);
    return true;
}

static bool put_back(const array_job *job, io_input *input, io_bytes bytes, io_error *error)
{
    if (io_input_can_rewind(input))
        return io_input_rewind(input, error);
    io_spill *copy = io_spill_open(&job->asked->budget, error);
    const bool succeeded = copy != NULL &&
                           io_output_write(&copy->output, bytes.data, bytes.size, error) &&
                           io_spill_replay(copy, input, error);
    io_spill_close(copy);
    return succeeded;
}

/* Only reading tells how long a pipe is. */
static int sort_raw(array_job *job, io_input *input, io_output *output)
{
    const double share = (double)job->item_size / ((double)job->item_size + working_bytes_of(job));
    const size_t most_bytes = (size_t)((double)job->asked->budget.bytes * share);
    if (input->expected_size > most_bytes)
        return sort_large_array(job, input, output);
    io_error error;
    io_bytes bytes;
    if (!io_input_take(input, most_bytes + 1, &bytes, &error))
        return fail_io(&error);
    if (bytes.size > most_bytes) {
        const bool is_back = put_back(job, input, bytes, &error);
        free(bytes.data);
        return is_back ? sort_large_array(job, input, output) : fail_io(&error);
    }
    if (!io_check_raw_size(job->file, bytes.size, job->layout.type, &error)) {
        free(bytes.data);
        return fail_io(&error);
    }
    job->layout.shape[0] = job->layout.count = bytes.size / job->item_size;
    return sort_in_memory(job, bytes.data, output);
}

/* The most memory that an item of these lanes takes while they are sorted. */
static double cost_of_item(const array_job *job, const lanes *all)
{
    const double size = (double)job->item_size;
    const double position = sizeof(int64_t);
    double working = working_bytes_of(job);
    if (job->asked->first != SIZE_MAX && all->length > 0)
        working += (size + position) * (double)io_least(job->asked->first, all->length) /
                   (double)all->length;
    /* Interleaved lanes are copied before the sort, and the result after it. */
    const double copied = job->asked->wants_indices && size < 2 * position ? 2 * position : size;
    return size + (all->interleaved > 1 && copied > working ? copied : working);
}

static int refuse_lanes(const array_job *job, double needed)
{
    const double mebibyte = 1 << 20;
    const io_npy_shape_text shape = io_npy_shape_of(&job->layout);
    /* Threads may take a quarter of a budget. */
    const double enough = needed / 3 * 4 / mebibyte + 1;
    return fail(EXIT_BAD_INPUT,
                "%s: the budget is too small to sort the shape %s along axis %zu; give --memory "
                "%.0fM or more, or leave the option out",
                job->file, shape.text, job->axis, enough);
}

/* Where not even a slab fits, memory is tried all the same, unless the user has set a limit. */
static int sort_npy(const array_job *job, io_input *input, io_output *output)
{
    const io_budget *budget = &job->asked->budget;
    const lanes all = lanes_along(&job->layout, job->axis, NULL, job->item_size, job->file);
    const double item_cost = cost_of_item(job, &all);
    const double cost = item_cost * (double)job->layout.count;
    if (cost > (double)budget->bytes && job->item_size > 0) {
        const double slab_cost = item_cost * (double)all.interleaved * (double)all.length;
        const size_t batch_slabs = (size_t)((double)budget->bytes / IO_SLOTS / slab_cost);
        if (all.count == 1)
            return sort_large_array(job, input, output);
        if (batch_slabs > 0)
            return sort_slabs(job, batch_slabs, input, output);
        if (job->asked->has_memory)
            return refuse_lanes(job, IO_SLOTS * slab_cost < cost ? IO_SLOTS * slab_cost : cost);
    }
    io_error error;
    void *items = NULL;
    if (!io_array_read_bytes(input, job->layout.count * job->item_size, &items, &error))
        return fail_io(&error);
    return sort_in_memory(job, items, output);
}

int sort_array(const sort_request *asked, io_input *input, io_output *output)
{
    array_job job = {.asked = asked, .file = input->name};
    io_error error;
    int code = EXIT_DONE;
    if (!start_job(&job, input, &error))
        code = fail_io(&error);
    else
        code = asked->is_raw ? sort_raw(&job, input, output) : sort_npy(&job, input, output);
    free(job.fields.keys);
    io_dtype_free(&job.dtype);
    return code;
}
