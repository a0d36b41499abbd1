#include "fixture.h"
#include "io/row.h"

static const io_dialect csv = {IO_SPLIT_AT_BYTE, ',', '"', '\n', NULL, 0};

/* What lies beyond a chunk must not count, so the rest of the row is left in place. */
static void every_chunk_that_cuts_a_row_asks_for_more(void **state)
{
    (void)state;
    static const char rows[][64 + IO_SPARE_BYTES] = {
        "1,2.5,a cell that is long enough to cross a block,\r\n",
        "1, \"two\nlines, and \"\"quotes\"\"\" ,5\" pipe,x\n",
    };
    for (size_t i = 0; i < 2; i++) {
        const size_t length = strlen(rows[i]);
        io_span cell;
        for (size_t cut = 0; cut < length; cut++) {
            const io_row row = io_scan_row(&csv, (io_span){rows[i], rows[i] + cut}, 0, &cell);
            assert_true(row.fault == IO_ROW_UNFINISHED || row.fault == IO_ROW_IN_QUOTES);
        }
        const io_row row = io_scan_row(&csv, io_span_of(rows[i]), 0, &cell);
        assert_int_equal(row.fault, IO_ROW_WHOLE);
        assert_int_equal(row.cell_count, 4);
        assert_ptr_equal(row.end, rows[i] + length);
    }
}

static void cells_are_found_on_both_sides_of_each_block(void **state)
{
    (void)state;
    enum { LONGEST = 70 };
    for (size_t first = 0; first < LONGEST; first++) {
        for (size_t second = 0; second < LONGEST; second++) {
            char text[2 * LONGEST + 2 + IO_SPARE_BYTES] = "";
            memset(text, 'x', first + 1 + second);
            text[first] = ',';
            text[first + 1 + second] = '\n';
            const size_t lengths[] = {first, second, 0};
            for (size_t column = 0; column < 3; column++) {
                io_span cell;
                assert_int_equal(io_scan_row(&csv, io_span_of(text), column, &cell).cell_count, 2);
                assert_int_equal(io_length(cell), lengths[column]);
                assert_true(io_equals(io_find_cell(&csv, io_span_of(text), column), cell));
                assert_true(column == 2 || cell.next == text + column * (first + 1));
            }
        }
    }
}

/* Every short row of these bytes is moved across the end of a block. */
static void blocks_treat_quotes_as_cells_do(void **state)
{
    (void)state;
    enum { BYTES = 7, KINDS = 4, ROWS = 1 << 2 * BYTES, BLOCK = 64, COLUMNS = 3 };
    static const size_t columns[COLUMNS] = {2, 0, 1};
    for (size_t start = BLOCK - BYTES; start <= BLOCK; start++) {
        for (size_t code = 0; code < ROWS; code++) {
            char text[2 * BLOCK + IO_SPARE_BYTES] = "";
            memset(text, 'x', start);
            for (size_t i = 0; i < BYTES; i++)
                text[start + i] = "\", \n"[(code >> 2 * i) % KINDS];
            text[start + BYTES] = '\n';
            io_span found[COLUMNS];
            const io_row row = io_scan_row_for(&csv, io_span_of(text), columns, COLUMNS, found);
            io_cells cells = io_cells_of(&csv, io_span_of(text));
            for (io_span cell; io_next_cell(&cells, &cell);) {
                const size_t number = cells.row.cell_count;
                assert_true(number > COLUMNS ||
                            io_equals(io_trimmed(cell), io_trimmed(found[number % COLUMNS])));
            }
            assert_int_equal(row.fault, cells.row.fault);
            assert_int_equal(row.cell_count, cells.row.cell_count);
            assert_ptr_equal(row.end, cells.row.end);
        }
    }
}

static void line_ends_are_counted_once(void **state)
{
    (void)state;
    enum { REPEATS = 1000, PERIOD = 5 };
    static char text[REPEATS * PERIOD + IO_SPARE_BYTES];
    for (size_t i = 0; i < (size_t)REPEATS * PERIOD; i++)
        text[i] = "\r\n\n\rx"[i % PERIOD];
    io_dialect with_cr = csv;
    with_cr.line_end = '\r';
    assert_int_equal(io_count_line_ends(&csv, io_span_of(text)), 2 * REPEATS);
    assert_int_equal(io_count_line_ends(&with_cr, io_span_of(text)), 3 * REPEATS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_chunk_that_cuts_a_row_asks_for_more),
        cmocka_unit_test(cells_are_found_on_both_sides_of_each_block),
        cmocka_unit_test(blocks_treat_quotes_as_cells_do),
        cmocka_unit_test(line_ends_are_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
