#include "sort.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <shoal/split.h>

#include "cli/diagnostics.h"
#include "file.h"
#include "io/array.h"
#include "io/memory.h"
#include "io/partial_file.h"
#include "ranks.h"

/* What the first rank finds out, and tells the others. */
typedef struct file_plan {
    io_npy_header layout; /* of the input */
    bool is_time;         /* datetime64 or timedelta64, whose layout has no type */
    shared_file input;
    shared_file output; /* its path is "" for a pipe or a device */
} file_plan;

typedef struct rank_part {
    shoal_range range; /* of the keys, in the input and again in the output */
    size_t key_size;
    void *keys;
    int64_t *positions; /* only for --argsort */
} rank_part;

static shoal_type key_type_of(const file_plan *plan)
{
    return plan->is_time ? SHOAL_I64 : plan->layout.type;
}

/* Looking first keeps a pipe with no writer from blocking. Opening reports any other fault. */
static bool check_is_regular(const char *path, io_error *error)
{
    struct stat status;
    if (strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode)))
        return true;
    io_bad_input(error, path, "is no regular file, so ranks can't each read a part of it");
    return false;
}

static bool read_raw_layout(const io_input *input, shoal_type type, io_npy_header *layout,
                            io_error *error)
{
    if (io_input_starts_with(input, IO_NPY_SIGNATURE)) {
        io_bad_input(error, input->name,
                     "is a .npy file, which names its own type; leave out --type");
        return false;
    }
    const size_t count = input->expected_size / shoal_type_size(type);
    *layout = (io_npy_header){.type = type, .axes = 1, .shape = {count}, .count = count};
    return io_check_raw_size(input->name, input->expected_size, type, error);
}

static bool check_dtype(const char *name, const io_dtype *dtype, file_plan *plan, io_error *error)
{
    plan->is_time =
        !dtype->is_structured && dtype->field_count == 1 && io_is_time(&dtype->fields[0]);
    if (plan->is_time)
        plan->layout.is_big_endian = dtype->fields[0].is_big_endian;
    if (plan->is_time || plan->layout.type != 0)
        return true;
    const io_excerpt shown = io_excerpt_of(dtype->spelling, strlen(dtype->spelling));
    io_bad_input(error, name,
                 "can't use the dtype %s; it must be bool, an integer, a float of up to 64 bits or "
                 "a time. shoal sort also takes strings and structures",
                 shown.text);
    return false;
}

static bool read_npy_layout(io_input *input, file_plan *plan, io_dtype *dtype, io_error *error)
{
    io_npy_header *layout = &plan->layout;
    if (!io_is_npy(input)) {
        io_bad_input(error, input->name,
                     "is no .npy file; give --type for raw binary, or use shoal sort for text");
        return false;
    }
    if (!io_npy_read_any_header(input, layout, dtype, error) ||
        !check_dtype(input->name, dtype, plan, error))
        return false;
    if (layout->axes > 1) {
        const io_npy_shape_text shape = io_npy_shape_of(layout);
        io_bad_input(error, input->name, "has the shape %s; for more than one axis use shoal sort",
                     shape.text);
        return false;
    }
    return io_check_npy_size(input->name, input->offset, input->expected_size - input->offset,
                             layout->count * shoal_type_size(key_type_of(plan)), error);
}

static bool plan_input(const sort_request *asked, file_plan *plan, io_dtype *dtype, io_error *error)
{
    const char *path = asked->input_path;
    io_input input;
    if (!check_is_regular(path, error) || !io_input_open(&input, path, error))
        return false;
    const bool is_known = asked->raw_type != 0
                              ? read_raw_layout(&input, asked->raw_type, &plan->layout, error)
                              : read_npy_layout(&input, plan, dtype, error);
    plan->input.data_start = input.offset;
    io_input_close(&input);
    return is_known && locate_file(&plan->input, path, path, error);
}

/* The header stays in the output's buffer, and goes to the start of the file with the commit. */
static bool plan_output(const sort_request *asked, const io_dtype *dtype, io_output *output,
                        file_plan *plan, io_error *error)
{
    io_npy_header layout = plan->layout;
    if (asked->wants_indices)
        layout = (io_npy_header){
            .type = SHOAL_I64, .axes = 1, .shape = {layout.count}, .count = layout.count};
    if (asked->raw_type == 0 &&
        !(layout.type != 0 ? io_npy_write_header(output, &layout, error)
                           : io_npy_write_any_header(output, &layout, dtype, error)))
        return false;
    plan->output.data_start = output->buffered;
    return output->replaced_path[0] == '\0' ||
           locate_file(&plan->output, io_partial_file_path(), output->name, error);
}

static bool plan_files(const sort_request *asked, io_output *output, file_plan *plan,
                       io_error *error)
{
    io_dtype dtype = {0};
    const bool is_planned =
        plan_input(asked, plan, &dtype, error) && plan_output(asked, &dtype, output, plan, error);
    io_dtype_free(&dtype);
    return is_planned;
}

/* NaT goes where NaN does, but is the least int64. Where it belongs at the end of the greatest,
 * times are sorted with 1 taken off, which wraps it round. */
static void shift_times(const sort_request *asked, const file_plan *plan, const rank_part *part,
                        int step)
{
    const bool is_descending = asked->options.flags & SHOAL_DESCENDING;
    const bool is_nan_first = asked->options.flags & SHOAL_NAN_FIRST;
    if (!plan->is_time || is_descending != is_nan_first)
        return;
    uint64_t *times = part->keys;
    for (size_t i = 0; i < part->range.length; i++)
        times[i] += (uint64_t)step;
}

static void swap_if_big_endian(const file_plan *plan, const rank_part *part)
{
    if (plan->layout.is_big_endian)
        io_swap_bytes(part->keys, part->range.length, part->key_size);
}

static bool load(const sort_request *asked, const file_plan *plan, rank_part *part, io_error *error)
{
    const char *name = asked->input_path;
    const shoal_range range = part->range;
    part->keys = io_resize(NULL, range.length, part->key_size, name, error);
    if (part->keys == NULL || !read_file_part(&plan->input, name, range.offset * part->key_size,
                                              part->keys, range.length * part->key_size, error))
        return false;
    swap_if_big_endian(plan, part);
    shift_times(asked, plan, part, -1);
    if (!asked->wants_indices)
        return true;
    part->positions = io_resize(NULL, range.length, sizeof *part->positions, name, error);
    for (size_t i = 0; part->positions != NULL && i < range.length; i++)
        part->positions[i] = (int64_t)(range.offset + i);
    return part->positions != NULL;
}

static bool sort_part(const sort_request *asked, const file_plan *plan, const rank_part *part,
                      io_error *error)
{
    const size_t n = part->range.length;
    const size_t value_size = asked->wants_indices ? sizeof *part->positions : 0;
    return io_succeeded(shoal_mpi_sort_to_count(part->keys, n, n, key_type_of(plan),
                                                part->positions, value_size, MPI_COMM_WORLD,
                                                &asked->options),
                        asked->input_path, error);
}

static bool store(const sort_request *asked, const file_plan *plan, const rank_part *part,
                  io_output *output, io_error *error)
{
    void *items = asked->wants_indices ? part->positions : part->keys;
    const size_t item_size = asked->wants_indices ? sizeof *part->positions : part->key_size;
    const size_t size = part->range.length * item_size;
    shift_times(asked, plan, part, 1);
    swap_if_big_endian(plan, part);
    if (plan->output.path[0] == '\0')
        return write_parts_in_turn(output, items, size, error);
    return write_file_part(&plan->output, asked->output_path, part->range.offset * item_size, items,
                           size, error);
}

static int sort_into(const sort_request *asked, io_output *output)
{
    io_error error;
    file_plan plan = {.layout.count = 0};
    int code = agree_on(!is_first_rank() || plan_files(asked, output, &plan, &error), &error);
    if (code != EXIT_DONE)
        return code;
    share_from_first(&plan, sizeof plan);
    /* Once a signal has ended one rank, mpirun may kill the others before they can clean up. */
    if (!is_first_rank() && plan.output.path[0] != '\0')
        io_partial_file_adopt(plan.output.path);

    rank_part part = {
        .range = shoal_split(plan.layout.count, (size_t)rank_count(), (size_t)own_rank(), 1),
        .key_size = shoal_type_size(key_type_of(&plan))};
    code = agree_on(load(asked, &plan, &part, &error), &error);
    if (code == EXIT_DONE)
        code = agree_on(sort_part(asked, &plan, &part, &error), &error);
    if (code == EXIT_DONE)
        code = agree_on(store(asked, &plan, &part, output, &error), &error);
    free(part.positions);
    free(part.keys);
    return code;
}

int sort_file(const sort_request *asked)
{
    io_error error;
    static io_output output; /* only the first rank's is opened */
    const bool is_first = is_first_rank();
    int code = agree_on(!is_first || io_output_open(&output, asked->output_path, &error), &error);
    if (code != EXIT_DONE)
        return code;
    code = sort_into(asked, &output);
    if (code == EXIT_DONE)
        return agree_on(!is_first || io_output_commit(&output, &error), &error);
    if (is_first)
        io_output_discard(&output);
    return code;
}
