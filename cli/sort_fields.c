#include "sort_fields.h"

#include <stdlib.h>

#include "io/array.h"
#include "io/memory.h"

#define NOT_A_TIME INT64_MIN

/* The library's view of the chosen fields: one column each, and two for a time. */
typedef struct columns {
    shoal_column *list;
    void **copies; /* for each column, the memory of its keys unless they lie in the items */
    size_t count;
} columns;

static bool check_sortable(const io_dtype *dtype, const io_field *field, const char *file,
                           io_error *error)
{
    if (field->type != 0 || io_is_time(field) || field->kind == 'S' || field->kind == 'U')
        return true;
    const char *what = dtype->is_structured ? field->name : dtype->spelling;
    const io_excerpt shown = io_excerpt_of(what, strlen(what));
    if (dtype->is_structured)
        io_bad_input(error, file, "can't sort by the field '%s', so name others with --by",
                     shown.text);
    else
        io_bad_input(error, file, "can't sort the dtype %s", shown.text);
    io_append(error, "; a key is one bool, integer, float of up to 64 bits, string or time");
    return false;
}

static bool find_fields(const sort_request *asked, const io_dtype *dtype, const char *file,
                        field_key *keys, io_error *error)
{
    io_span *names = io_resize(NULL, dtype->field_count, sizeof *names, file, error);
    if (names == NULL)
        return false;
    for (size_t i = 0; i < dtype->field_count; i++)
        names[i] = io_span_of(dtype->fields[i].name);
    const io_names known = {file, "field", names, dtype->field_count, !dtype->is_utf8};
    size_t found = 0;
    size_t index = 0;
    for (; found < asked->table.key_count &&
           io_find_key(&known, &asked->table.keys[found], &index, error);
         found++)
        keys[found] = (field_key){&dtype->fields[index], asked->table.keys[found].is_descending};
    free(names);
    return found == asked->table.key_count;
}

bool choose_fields(const sort_request *asked, const io_dtype *dtype, const char *file,
                   field_keys *chosen, io_error *error)
{
    chosen->count = asked->table.key_count > 0 ? asked->table.key_count : dtype->field_count;
    chosen->keys = io_resize(NULL, chosen->count, sizeof *chosen->keys, file, error);
    if (chosen->keys == NULL ||
        (asked->table.key_count > 0 && !find_fields(asked, dtype, file, chosen->keys, error)))
        return false;
    for (size_t i = 0; i < chosen->count; i++) {
        if (asked->table.key_count == 0)
            chosen->keys[i] = (field_key){&dtype->fields[i], false};
        if (!check_sortable(dtype, chosen->keys[i].field, file, error))
            return false;
    }
    return true;
}

static void add_column(columns *all, shoal_column column, void *copy)
{
    if (copy != NULL) {
        column.keys = copy;
        column.stride = column.size;
    }
    all->copies[all->count] = copy;
    all->list[all->count++] = column;
}

/* Numbers must be little-endian. Characters must be big-endian, to compare as bytes. */
static void *copy_in_order(const lanes *items, const io_field *field, io_error *error)
{
    const size_t count = items->count * items->length;
    char *copy = io_resize(NULL, count, field->size, items->file, error);
    if (copy == NULL)
        return NULL;
    for (size_t i = 0; i < count; i++)
        memcpy(copy + i * field->size, items->items + i * items->item_size + field->offset,
               field->size);
    if (field->kind == 'U')
        io_swap_bytes(copy, count * field->size / sizeof(uint32_t), sizeof(uint32_t));
    else
        io_swap_bytes(copy, count, field->size);
    return copy;
}

/* NaT must go where NaN does, so a column of floats that has a NaN for each comes first. */
static bool add_missing_times(const lanes *items, const io_field *field, columns *all,
                              io_error *error)
{
    enum { HALF_NAN = 0x7E00 };
    const size_t count = items->count * items->length;
    uint16_t *marks = io_resize(NULL, count, sizeof *marks, items->file, error);
    if (marks == NULL)
        return false;
    const uint64_t missing =
        field->is_big_endian ? __builtin_bswap64((uint64_t)NOT_A_TIME) : (uint64_t)NOT_A_TIME;
    for (size_t i = 0; i < count; i++) {
        const char *time = items->items + i * items->item_size + field->offset;
        marks[i] = memcmp(time, &missing, sizeof missing) == 0 ? HALF_NAN : 0;
    }
    add_column(all, (shoal_column){.type = SHOAL_F16, .size = sizeof *marks}, marks);
    return true;
}

static bool add_key(const lanes *items, field_key key, columns *all, io_error *error)
{
    const io_field *field = key.field;
    if (field->size == 0)
        return true;
    if (io_is_time(field) && !add_missing_times(items, field, all, error))
        return false;
    const shoal_type other_type = io_is_time(field) ? SHOAL_I64 : SHOAL_BYTES;
    const shoal_column column = {
        .keys = items->items + field->offset,
        .type = field->type != 0 ? field->type : other_type,
        .flags = key.is_descending ? SHOAL_DESCENDING : 0,
        .size = field->size,
        .stride = items->item_size,
    };
    const bool needs_swap = field->kind != 'S' && field->is_big_endian != (field->kind == 'U');
    void *copy = needs_swap ? copy_in_order(items, field, error) : NULL;
    add_column(all, column, copy);
    return !needs_swap || copy != NULL;
}

static bool argsort_each_lane(const lanes *items, const columns *all, const shoal_options *options,
                              int64_t *positions, io_error *error)
{
    for (size_t lane = 0; lane < items->count; lane++, positions += items->length) {
        if (all->count == 0) {
            for (size_t i = 0; i < items->length; i++)
                positions[i] = (int64_t)i;
        } else if (!io_succeeded(shoal_argsort_columns(all->list, all->count, items->length,
                                                       positions, SHOAL_I64, options),
                                 items->file, error)) {
            return false;
        }
        for (shoal_column *column = all->list; column < all->list + all->count; column++)
            column->keys = (const char *)column->keys + items->length * column->stride;
    }
    return true;
}

bool argsort_by_fields(const lanes *all, const field_keys *chosen, const shoal_options *options,
                       int64_t *positions, io_error *error)
{
    if (all->count == 0)
        return true;
    columns keys = {
        .list = io_resize(NULL, 2 * chosen->count, sizeof *keys.list, all->file, error),
        .copies = io_resize(NULL, 2 * chosen->count, sizeof *keys.copies, all->file, error),
    };
    bool succeeded = keys.list != NULL && keys.copies != NULL;
    for (size_t i = 0; succeeded && i < chosen->count; i++)
        succeeded = add_key(all, chosen->keys[i], &keys, error);
    succeeded = succeeded && argsort_each_lane(all, &keys, options, positions, error);
    for (size_t i = 0; i < keys.count; i++)
        free(keys.copies[i]);
    free(keys.copies);
    free(keys.list);
    return succeeded;
}
