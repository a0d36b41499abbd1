/* A chunk is one number as it is stored, or else the ranks of neighbouring keys side by side, the
 * last of which may be a big-endian piece of a string. */
#include "sort/records/chunk.h"

#include <stdatomic.h>

#include "sort/records/column.h"
#include "sort/records/ranges.h"

enum { CHUNK_BYTES = sizeof(uint64_t), BLOCK_ROWS = 1024, FIRST_WINDOW = 64 };

static inline size_t row_at(const row_list *list, size_t index)
{
    return list->rows ? list->rows[index] : index;
}

/* Prefetches for the row that comes well after `index`. */
ALWAYS_INLINE void look_ahead(const shoal_column *column, const row_list *list, size_t index,
                              size_t offset)
{
    size_t far = row_at(list, min_size(index + GATHER_AHEAD, list->n - 1));
    if (column->type != SHOAL_STRING) {
        prefetch_past(key_in_row(column, far), offset);
        return;
    }
    size_t near = row_at(list, min_size(index + GATHER_AHEAD / 2, list->n - 1));
    prefetch_past(key_in_row(column, far), 0);
    prefetch_past(text_in_row(column, near), offset);
}

typedef struct prefix_search {
    shoal_column column;
    row_list list;
    atomic_size_t common; /* no NUL that ends the first row's string lies within it */
} prefix_search;

static void shorten_prefix(void *context, size_t first, size_t end)
{
    prefix_search *search = context;
    const shoal_column *column = &search->column;
    const row_list list = search->list;
    const char *model = text_in_row(column, row_at(&list, 0)) + list.cursor.offset;
    size_t known = atomic_load_explicit(&search->common, memory_order_relaxed);
    size_t common = known;
    for (size_t i = first; i < end && common > 0; i++) {
        look_ahead(column, &list, i, list.cursor.offset);
        const char *text = text_in_row(column, row_at(&list, i)) + list.cursor.offset;
        if (compare_text(column, model, text, common) == 0)
            continue;
        for (common = 0; model[common] == text[common];)
            common++;
    }
    while (common < known)
        if (atomic_compare_exchange_weak(&search->common, &known, common))
            break;
}

/* The offset after the common prefix of strings that have begun alike. The window doubles, so that
 * little is read in vain when most strings agree for much longer than all do. */
static size_t skip_common_prefix(const shoal_row_keys *keys, row_list list, unsigned threads)
{
    prefix_search search = {column_at(keys, list.cursor.column), list, 0};
    const char *model = text_in_row(&search.column, row_at(&list, 0));
    size_t *offset = &search.list.cursor.offset;
    for (size_t window = FIRST_WINDOW;; window *= 2) {
        /* A byte is left for the chunk. */
        size_t common = min_size(window, longest_text(&search.column) - 1 - *offset);
        if (search.column.type != SHOAL_BYTES)
            common = strnlen(model + *offset, common);
        atomic_init(&search.common, common);
        for_ranges(threads, list.n, shorten_prefix, &search);
        common = atomic_load(&search.common);
        *offset += common;
        if (common < window)
            return *offset;
    }
}

typedef struct chunk_piece {
    shoal_column column;
    size_t bytes;
    bool has_marker; /* its first byte says whether a string is NULL */
} chunk_piece;

typedef struct reading {
    row_list list;
    void *room;
    size_t piece_count;
    chunk_piece pieces[CHUNK_BYTES];
} reading;

static chunk_end plan_pieces(const shoal_row_keys *keys, reading *plan)
{
    key_cursor at = plan->list.cursor;
    plan->piece_count = 0;
    for (size_t left = CHUNK_BYTES; left > 0 && at.column < keys->count;) {
        chunk_piece piece = {.column = column_at(keys, at.column)};
        size_t rest = longest_text(&piece.column) - at.offset;
        if (shoal_is_type(piece.column.type) && rest > left)
            break;
        piece.has_marker = piece.column.type == SHOAL_STRING && at.offset == 0;
        if (piece.has_marker && left == 1)
            break;
        piece.bytes = min_size(rest, left);
        plan->pieces[plan->piece_count++] = piece;
        if (rest > left) {
            size_t text_bytes = left - piece.has_marker;
            return (chunk_end){{at.column, at.offset + text_bytes}, text_bytes};
        }
        /* Codes alone are sorted by counting, which leaves runs that fit the cache. */
        left = at.column == 0 && keys->leading_codes ? 0 : left - rest;
        at = (key_cursor){at.column + 1, 0};
    }
    return (chunk_end){at, 0};
}

/* Big-endian, and padded with zeros after a NUL that ends the string. */
ALWAYS_INLINE uint64_t text_number(const char *text, size_t bytes, bool ends_at_nul)
{
    if (!ends_at_nul && bytes == CHUNK_BYTES)
        return __builtin_bswap64(load_key(text, 0, CHUNK_BYTES));
    uint64_t number = 0;
    for (size_t i = 0; i < bytes; i++) {
        uint8_t byte = (uint8_t)*text;
        number = number << 8 | byte;
        text += !ends_at_nul || byte != 0;
    }
    return number;
}

/* Shifts twice, since a whole chunk's width is too far for one shift. */
static inline uint64_t append_bytes(uint64_t chunk, uint64_t piece, size_t bytes)
{
    return chunk << (8 * bytes - 1) << 1 | piece;
}

static void append_texts(const reading *plan, size_t index, size_t first, size_t end)
{
    const chunk_piece piece = plan->pieces[index];
    const row_list list = plan->list;
    stored_u64 *chunks = plan->room;
    const size_t offset = index == 0 ? list.cursor.offset : 0;
    const size_t bytes = piece.bytes - piece.has_marker;
    const uint64_t all_ones = UINT64_MAX >> (64 - 8 * bytes);
    const uint64_t marker = piece.has_marker ? all_ones + 1 : 0;
    const uint64_t flip = marker | (piece.column.flags & SHOAL_DESCENDING ? all_ones : 0);
    const uint64_t null_rank = piece.column.flags & SHOAL_NAN_FIRST ? 0 : 2 * marker;
    for (size_t i = first; i < end; i++) {
        look_ahead(&piece.column, &list, i, offset);
        const char *text = text_in_row(&piece.column, row_at(&list, i));
        uint64_t rank =
            text ? text_number(text + offset, bytes, piece.column.type != SHOAL_BYTES) ^ flip
                 : null_rank;
        chunks[i] = index == 0 ? rank : append_bytes(chunks[i], rank, piece.bytes);
    }
}

static void append_numbers(const reading *plan, size_t index, size_t first, size_t end)
{
    const shoal_column column = plan->pieces[index].column;
    const shoal_order order = shoal_order_of(column.type, column.flags);
    const row_list list = plan->list;
    stored_u64 *chunks = plan->room;
    for (size_t i = first; i < end; i++) {
        look_ahead(&column, &list, i, 0);
        uint64_t rank = load_rank(key_in_row(&column, row_at(&list, i)), 0, column.size, order);
        chunks[i] = index == 0 ? rank : append_bytes(chunks[i], rank, column.size);
    }
}

static void pack_range(void *context, size_t first, size_t end)
{
    const reading *plan = context;
    for (; first < end; first += BLOCK_ROWS) {
        size_t block_end = min_size(first + BLOCK_ROWS, end);
        for (size_t index = 0; index < plan->piece_count; index++)
            if (shoal_is_type(plan->pieces[index].column.type))
                append_numbers(plan, index, first, block_end);
            else
                append_texts(plan, index, first, block_end);
    }
}

ALWAYS_INLINE void copy_numbers(const reading *plan, size_t first, size_t end, size_t size)
{
    const shoal_column column = plan->pieces[0].column;
    const row_list list = plan->list;
    void *room = plan->room;
    for (size_t i = first; i < end; i++) {
        look_ahead(&column, &list, i, 0);
        store_key(room, i, size, load_key(key_in_row(&column, row_at(&list, i)), 0, size));
    }
}

static void copy_range(void *context, size_t first, size_t end)
{
    const reading *plan = context;
    if (plan->pieces[0].bytes == CHUNK_BYTES)
        copy_numbers(plan, first, end, CHUNK_BYTES);
    else
        copy_numbers(plan, first, end, plan->pieces[0].bytes);
}

row_chunks shoal_read_chunks(const shoal_row_keys *keys, row_list list, void *room,
                             unsigned threads)
{
    if (list.cursor.offset > 0)
        list.cursor.offset = skip_common_prefix(keys, list, threads);
    reading plan; /* not cleared: that would show on runs of two rows */
    plan.list = list;
    plan.room = room;
    chunk_end end = plan_pieces(keys, &plan);
    const shoal_column *column = &plan.pieces[0].column;
    if (plan.piece_count != 1 || !shoal_is_type(column->type)) {
        for_ranges(threads, list.n, pack_range, &plan);
        return (row_chunks){room, CHUNK_BYTES, shoal_order_of(SHOAL_U64, 0), end};
    }
    bool in_place = !list.rows && column->stride == column->size;
    if (!in_place)
        for_ranges(threads, list.n, copy_range, &plan);
    return (row_chunks){in_place ? column->keys : room, column->size,
                        shoal_order_of(column->type, column->flags), end};
}

key_cursor shoal_cursor_after(const shoal_row_keys *keys, chunk_end end, size_t row)
{
    if (end.text_bytes == 0)
        return end.next;
    shoal_column column = column_at(keys, end.next.column);
    const char *text = text_in_row(&column, row);
    bool goes_on = column.type == SHOAL_BYTES ||
                   (text && strnlen(text + end.next.offset - end.text_bytes, end.text_bytes) ==
                                end.text_bytes);
    return goes_on ? end.next : (key_cursor){end.next.column + 1, 0};
}
