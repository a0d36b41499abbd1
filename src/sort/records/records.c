#include "sort/records/records.h"

#include "sort/records/column.h"
#include "sort/records/permute.h"
#include "sort/records/ranges.h"
#include "sort/records/rows.h"

typedef struct narrowing {
    const stored_u64 *order;
    stored_u32 *indices;
} narrowing;

static void narrow_range(void *context, size_t first, size_t end)
{
    const narrowing own = *(const narrowing *)context;
    for (size_t i = first; i < end; i++)
        own.indices[i] = (uint32_t)(own.order ? own.order[i] : i);
}

size_t shoal_columns_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t order_bytes = shape.item_bytes == sizeof(uint64_t) ? 0 : shape.n * sizeof(uint64_t);
    return arena_bytes(order_bytes) + shoal_order_rows_bytes(shape.n, job);
}

void shoal_cpu_argsort_columns(const shoal_row_keys *keys, size_t n, void *indices,
                               size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    unsigned threads = shoal_job_threads(job, n);
    bool in_order = shoal_rows_in_order(keys, n, threads);
    if (index_bytes == sizeof(uint64_t)) {
        if (in_order)
            shoal_identity_order(indices, n, threads);
        else
            shoal_order_rows(keys, n, indices, job, scratch);
        return;
    }
    stored_u64 *order = NULL;
    if (!in_order) {
        order = arena_take(&scratch, n * sizeof *order);
        shoal_order_rows(keys, n, order, job, scratch);
    }
    for_ranges(threads, n, narrow_range, &(narrowing){order, indices});
}

size_t shoal_records_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(shape.n * sizeof(uint64_t)) +
           max_size(shoal_order_rows_bytes(shape.n, job),
                    shoal_permute_bytes(shape.n, shape.item_bytes));
}

void shoal_cpu_sort_records(void *records, size_t n, const shoal_row_keys *keys,
                            const shoal_sort_job *job, shoal_arena scratch)
{
    unsigned threads = shoal_job_threads(job, n);
    if (shoal_rows_in_order(keys, n, threads))
        return;
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    shoal_order_rows(keys, n, order, job, scratch);
    shoal_permute(order, n, records, keys->record_bytes, threads, scratch);
}
