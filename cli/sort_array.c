/* shoal sort, on .npy and raw binary. */
#include <stdlib.h>

#include "diagnostics.h"
#include "io/array.h"
#include "io/memory.h"
#include "sort_fields.h"

/* With --first, selecting beats sorting whole lanes when it keeps less than this share of them. */
enum { SELECT_BELOW_ONE_IN = 8 };

typedef struct array_job {
    const sort_request *asked;
    io_npy_header layout; /* a scalar has been given one axis; `type` is 0 unless it is numeric */
    bool is_scalar;
    io_dtype dtype;
    field_keys fields; /* for items that are not numeric */
    size_t axis;
    lanes all;
    io_error error;
} array_job;

static bool is_numeric(const array_job *job)
{
    return job->layout.type != 0;
}

static bool choose_axis(array_job *job, const char *file)
{
    io_npy_header *layout = &job->layout;
    const io_npy_shape_text shape = io_npy_shape_of(layout);
    job->is_scalar = layout->axes == 0;
    if (job->is_scalar)
        layout->shape[layout->axes++] = 1;
    const int axes = (int)layout->axes;
    const int axis = job->asked->axis;
    if (axis < -axes || axis >= axes) {
        io_bad_input(&job->error, file, "there is no axis %d in the shape %s; give --axis %d to %d",
                     axis, shape.text, -axes, axes - 1);
        return false;
    }
    job->axis = (size_t)(axis < 0 ? axis + axes : axis);
    return true;
}

static bool choose_keys(array_job *job, const char *file)
{
    const sort_request *asked = job->asked;
    if (asked->table.key_count > 0 && !job->dtype.is_structured) {
        io_bad_input(&job->error, file,
                     "--by needs a table or a structured array, and this array has no fields");
        return false;
    }
    for (size_t i = 0; i < asked->table.key_count; i++) {
        if (asked->table.keys[i].kind != IO_KIND_UNSAID) {
            io_bad_input(&job->error, file,
                         "a field has its own type, so --by takes no :text, :number or :date");
            return false;
        }
    }
    return is_numeric(job) || choose_fields(asked, &job->dtype, file, &job->fields, &job->error);
}

/* What is asked is checked against a header before the data is read. */
static bool read_lanes(array_job *job, io_input *input)
{
    io_error *error = &job->error;
    io_array array = {.data = NULL};
    if (job->asked->is_raw) {
        job->layout = (io_npy_header){.type = job->asked->raw_type, .axes = 1};
    } else if (!io_npy_read_any_header(input, &job->layout, &job->dtype, error)) {
        return false;
    }
    if (!choose_axis(job, input->name) || !choose_keys(job, input->name))
        return false;

    const size_t size = is_numeric(job) ? shoal_type_size(job->layout.type) : job->dtype.item_size;
    if (job->asked->is_raw) {
        if (!io_array_read_raw(input, job->layout.type, &array, error))
            return false;
        job->layout = array.layout;
    } else if (is_numeric(job)
                   ? !io_array_read_npy(input, &job->layout, &array, error)
                   : !io_array_read_bytes(input, job->layout.count * size, &array.data, error)) {
        return false;
    }
    job->all = lanes_along(&job->layout, job->axis, array.data, size, input->name);
    return lanes_gather(&job->all, error);
}

static bool succeeded(array_job *job, shoal_status status)
{
    return io_succeeded(status, job->all.file, &job->error);
}

static void keep_start_of_rows(char *rows, size_t count, size_t row_bytes, size_t kept_bytes)
{
    for (size_t row = 1; row < count && kept_bytes < row_bytes; row++)
        memmove(rows + row * kept_bytes, rows + row * row_bytes, kept_bytes);
}

static bool argsort_numbers(array_job *job, size_t kept, int64_t *positions)
{
    const lanes *all = &job->all;
    const shoal_type type = job->layout.type;
    const shoal_options *options = &job->asked->table.sort;
    if (all->count == 0)
        return true;
    if (kept == all->length)
        return succeeded(job, shoal_argsort_rows(all->items, all->count, all->length, type,
                                                 positions, SHOAL_I64, options));
    return succeeded(job, shoal_argsort_first_rows(all->items, all->count, all->length, type, kept,
                                                   positions, SHOAL_I64, options));
}

/* Returns the first `kept` positions of each lane's order, to release with free(); or NULL. */
static int64_t *argsort(array_job *job, size_t kept)
{
    const lanes *all = &job->all;
    const size_t found = is_numeric(job) ? kept : all->length;
    int64_t *positions =
        io_resize(NULL, all->count * found, sizeof *positions, all->file, &job->error);
    if (positions == NULL)
        return NULL;
    if (is_numeric(job) ? !argsort_numbers(job, kept, positions)
                        : !argsort_by_fields(all, &job->fields, &job->asked->table.sort, positions,
                                             &job->error)) {
        free(positions);
        return NULL;
    }
    keep_start_of_rows((char *)positions, all->count, found * sizeof *positions,
                       kept * sizeof *positions);
    return positions;
}

static bool sort_numbers(array_job *job, size_t kept)
{
    lanes *all = &job->all;
    if (all->count > 0 &&
        !succeeded(job, shoal_sort_rows(all->items, all->count, all->length, job->layout.type,
                                        &job->asked->table.sort)))
        return false;
    keep_start_of_rows(all->items, all->count, all->length * all->item_size, kept * all->item_size);
    all->length = kept;
    return true;
}

/* Replaces the lanes by what is to be written. */
static bool sort_lanes(array_job *job)
{
    lanes *all = &job->all;
    const size_t kept = job->asked->first < all->length ? job->asked->first : all->length;
    if (is_numeric(job) && !job->asked->wants_indices && kept >= all->length / SELECT_BELOW_ONE_IN)
        return sort_numbers(job, kept);
    int64_t *positions = argsort(job, kept);
    if (positions == NULL)
        return false;
    if (job->asked->wants_indices) {
        free(all->items);
        all->items = (char *)positions;
        all->item_size = sizeof *positions;
        all->length = kept;
        return true;
    }
    const bool is_selected = lanes_select(all, positions, kept, &job->error);
    free(positions);
    return is_selected;
}

static bool write_lanes(array_job *job, io_output *output)
{
    if (!lanes_scatter(&job->all, &job->error))
        return false;
    io_array array = {job->layout, !job->asked->is_raw, job->all.items};
    io_npy_header *layout = &array.layout;
    layout->shape[job->axis] = job->all.length;
    layout->count = job->all.count * job->all.length;
    if (job->asked->wants_indices) {
        layout->type = SHOAL_I64;
        layout->is_bool = layout->is_big_endian = false;
    } else if (job->is_scalar && layout->count == 1) {
        layout->axes = 0;
    }
    if (layout->type != 0)
        return io_array_write(&array, output, &job->error);
    return io_npy_write_any_header(output, layout, &job->dtype, &job->error) &&
           io_output_write(output, array.data, layout->count * job->all.item_size, &job->error);
}

/* An item belongs before its predecessor exactly if a stable sort puts it there. */
static size_t first_overtaker(const int64_t *positions, size_t length, bool *is_placed)
{
    size_t first = length;
    memset(is_placed, 0, length * sizeof *is_placed);
    for (size_t i = 0; i < length; i++) {
        const size_t position = (size_t)positions[i];
        is_placed[position] = true;
        if (position > 0 && position < first && !is_placed[position - 1])
            first = position;
    }
    return first;
}

/* These two find the first item that belongs before its predecessor. If there is none, `*lane`
 * becomes the count of lanes. */
static bool find_disorder_of_fields(array_job *job, size_t *lane, size_t *position)
{
    const lanes *all = &job->all;
    int64_t *positions = argsort(job, all->length);
    bool *is_placed = io_resize(NULL, all->length, sizeof *is_placed, all->file, &job->error);
    const bool has_memory = positions != NULL && is_placed != NULL;
    for (; has_memory && *lane < all->count; ++*lane) {
        *position = first_overtaker(positions + *lane * all->length, all->length, is_placed);
        if (*position < all->length)
            break;
    }
    free(is_placed);
    free(positions);
    return has_memory;
}

static bool find_disorder_of_numbers(array_job *job, size_t *lane, size_t *position)
{
    const lanes *all = &job->all;
    for (; *lane < all->count; ++*lane) {
        const char *keys = all->items + *lane * all->length * all->item_size;
        if (!succeeded(job, shoal_sorted_until(keys, all->length, job->layout.type, position,
                                               &job->asked->table.sort)))
            return false;
        if (*position < all->length)
            break;
    }
    return true;
}

static int check_lanes(array_job *job)
{
    size_t lane = 0;
    size_t position = 0;
    if (job->all.count > 0 && !(is_numeric(job) ? find_disorder_of_numbers
                                                : find_disorder_of_fields)(job, &lane, &position))
        return fail_io(&job->error);
    if (lane == job->all.count)
        return EXIT_DONE;
    const io_npy_shape_text later = lanes_index_of(&job->layout, job->axis, lane, position);
    const io_npy_shape_text earlier = lanes_index_of(&job->layout, job->axis, lane, position - 1);
    return fail(EXIT_VERDICT, "%s: index %s: not sorted: this key belongs before the one at %s",
                job->all.file, later.text, earlier.text);
}

static int run(array_job *job, io_input *input, io_output *output)
{
    if (!read_lanes(job, input))
        return fail_io(&job->error);
    if (output == NULL)
        return check_lanes(job);
    return sort_lanes(job) && write_lanes(job, output) ? EXIT_DONE : fail_io(&job->error);
}

int sort_array(const sort_request *asked, io_input *input, io_output *output)
{
    array_job job = {.asked = asked};
    const int code = run(&job, input, output);
    free(job.all.items);
    free(job.fields.keys);
    io_dtype_free(&job.dtype);
    return code;
}
