/* Putting lanes in order, and checking that they are. */
#include <stdlib.h>

#include "io/memory.h"
#include "io/scratch.h"
#include "sort_array.h"

/* With --first, selecting beats sorting whole lanes when it keeps less than this share of them. */
enum { SELECT_BELOW_ONE_IN = 8 };

static void keep_start_of_rows(char *rows, size_t count, size_t row_bytes, size_t kept_bytes)
{
    for (size_t row = 1; row < count && kept_bytes < row_bytes; row++)
        memmove(rows + row * kept_bytes, rows + row * row_bytes, kept_bytes);
}

static bool argsort_numbers(const array_job *job, const lanes *all, size_t kept, int64_t *positions,
                            io_error *error)
{
    const shoal_type type = job->layout.type;
    const shoal_options *options = &job->asked->table.sort;
    if (all->count == 0)
        return true;
    /* Only the sorts of one array run on a device, or by a chosen algorithm. */
    if (all->count == 1 && kept == all->length)
        return io_succeeded(shoal_argsort(all->items, kept, type, positions, SHOAL_I64, options),
                            all->file, error);
    const shoal_status status =
        kept == all->length ? shoal_argsort_rows(all->items, all->count, all->length, type,
                                                 positions, SHOAL_I64, options)
                            : shoal_argsort_first_rows(all->items, all->count, all->length, type,
                                                       kept, positions, SHOAL_I64, options);
    return io_succeeded(status, all->file, error);
}

bool argsort_lanes(const array_job *job, const lanes *all, size_t kept, int64_t **positions,
                   io_error *error)
{
    const size_t found = is_numeric(job) ? kept : all->length;
    int64_t *order = io_resize(*positions, all->count * found, sizeof *order, all->file, error);
    if (order == NULL)
        return false;
    *positions = order;
    if (is_numeric(job)
            ? !argsort_numbers(job, all, kept, order, error)
            : !argsort_by_fields(all, &job->fields, &job->asked->table.sort, order, error))
        return false;
    keep_start_of_rows((char *)order, all->count, found * sizeof *order, kept * sizeof *order);
    return true;
}

static bool sort_numbers(const array_job *job, lanes *all, size_t kept, io_error *error)
{
    const shoal_type type = job->layout.type;
    const shoal_options *options = &job->asked->table.sort;
    shoal_status status = SHOAL_OK;
    if (all->count == 1)
        status = shoal_sort(all->items, all->length, type, options);
    else if (all->count > 1)
        status = shoal_sort_rows(all->items, all->count, all->length, type, options);
    if (!io_succeeded(status, all->file, error))
        return false;
    keep_start_of_rows(all->items, all->count, all->length * all->item_size, kept * all->item_size);
    all->length = kept;
    return true;
}

bool sorts_in_place(const array_job *job, size_t length, size_t kept)
{
    return is_numeric(job) && !job->asked->wants_indices && kept >= length / SELECT_BELOW_ONE_IN;
}

bool sort_lanes(const array_job *job, lanes *all, size_t kept, io_error *error)
{
    if (sorts_in_place(job, all->length, kept))
        return sort_numbers(job, all, kept, error);
    int64_t *positions = NULL;
    const bool is_selected = argsort_lanes(job, all, kept, &positions, error) &&
                             lanes_select(all, positions, kept, error);
    free(positions);
    return is_selected;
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

static bool find_disorder_of_fields(const array_job *job, const lanes *all, size_t *lane,
                                    size_t *position, io_error *error)
{
    int64_t *positions = NULL;
    bool *is_placed = io_resize(NULL, all->length, sizeof *is_placed, all->file, error);
    const bool has_memory =
        is_placed != NULL && argsort_lanes(job, all, all->length, &positions, error);
    for (; has_memory && *lane < all->count; ++*lane) {
        *position = first_overtaker(positions + *lane * all->length, all->length, is_placed);
        if (*position < all->length)
            break;
    }
    free(is_placed);
    free(positions);
    return has_memory;
}

bool find_disorder(const array_job *job, const lanes *all, size_t *lane, size_t *position,
                   io_error *error)
{
    *lane = 0;
    if (all->count > 0 && !is_numeric(job))
        return find_disorder_of_fields(job, all, lane, position, error);
    for (; *lane < all->count; ++*lane) {
        const char *keys = all->items + *lane * all->length * all->item_size;
        if (!io_succeeded(shoal_sorted_until(keys, all->length, job->layout.type, position,
                                             &job->asked->table.sort),
                          all->file, error))
            return false;
        if (*position < all->length)
            break;
    }
    return true;
}

/* The library's scratch is as docs/sort.md and docs/records.md give it. */
double working_bytes_of(const array_job *job)
{
    enum {
        POSITION = sizeof(int64_t),
        FOR_COLUMNS = 19,
        FOR_SELECTION = 25,
        FEW_SELECTED = 1 << 14, /* whose scratch is within what each thread is allowed */
        TIME_MARK = 2
    };
    const sort_request *asked = job->asked;
    const double size = (double)job->item_size;
    if (!is_numeric(job)) {
        double for_keys = FOR_COLUMNS;
        for (size_t i = 0; i < job->fields.count; i++)
            for_keys += (double)job->fields.keys[i].field->size + TIME_MARK;
        return POSITION + (for_keys > size ? for_keys : size);
    }
    if (asked->wants_check)
        return 0;
    const double for_algorithm =
        (double)io_algorithm_bytes(asked->wants_indices, job->layout.type, &asked->table.sort);
    if (asked->first > FEW_SELECTED && asked->first != SIZE_MAX)
        return POSITION + FOR_SELECTION + for_algorithm;
    if (asked->first != SIZE_MAX)
        return size / 16;
    return (asked->wants_indices ? POSITION + 0.5 : size / 16) + for_algorithm;
}
