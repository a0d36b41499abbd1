/* Writing a table. Each thread gathers a block of rows from all over the text while another thread
 * writes, and the blocks take turns at the output. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "label.h"
#include "memory.h"
#include "parallel.h"
#include "table.h"

enum {
    BUFFER_BYTES = 1 << 19,
    BLOCK_BYTES = BUFFER_BYTES / 2, /* on average */
    MOST_WRITERS = 8,
    COPY_BYTES = 32, /* rows are copied in steps of this size, and the excess is overwritten */
    NUMBER_BYTES = sizeof "18446744073709551615",
    PREFETCH_ROWS = 24,
    ROWS_A_MILESTONE = 1 << IO_LENGTH_BITS
};

_Static_assert((int)COPY_BYTES <= (int)IO_SPARE_BYTES, "a step may start at the last byte");

typedef struct writing {
    const io_table *table;
    io_output *output;
    io_row_form form;
    size_t lead; /* bytes before each row that are written with it */
    size_t block_rows;
    atomic_size_t next_block;
    pthread_mutex_t lock; /* guards the next two */
    size_t turn;
    bool has_failed;
    pthread_cond_t turn_changed;
} writing;

/* A numbered row has the low bits of its number in place of its length, and the milestones, which
 * are the rows where those bits are zero, give the rest. */
bool io_table_number_rows(io_table *table, io_error *error)
{
    table->milestone_count = (table->row_count + ROWS_A_MILESTONE - 1) / ROWS_A_MILESTONE;
    table->milestones = io_resize(NULL, table->milestone_count, sizeof *table->milestones,
                                  table->layout.file, error);
    if (table->milestones == NULL)
        return false;
    for (size_t i = 0; i < table->row_count; i++) {
        table->rows[i] = io_place_of(io_offset_of(table->rows[i]), i % ROWS_A_MILESTONE);
        if (i % ROWS_A_MILESTONE == 0)
            table->milestones[i / ROWS_A_MILESTONE] = table->rows[i];
    }
    return true;
}

static size_t number_of(const io_table *table, io_place place)
{
    if (table->layout.label_bytes > 0)
        return io_label_number(io_row_at(table, place));
    size_t milestone = 0;
    for (size_t left = table->milestone_count; left > 1; left -= left / 2)
        milestone += table->milestones[milestone + left / 2] <= place ? left / 2 : 0;
    return milestone * ROWS_A_MILESTONE + io_length_field_of(place);
}

static char *put_number(size_t number, char *target)
{
    char digits[NUMBER_BYTES];
    char *first = digits + sizeof digits;
    *--first = '\n';
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    return mempcpy(target, first, (size_t)(digits + sizeof digits - first));
}

/* After another thread's failure this writes nothing, and leaves the reporting to that thread. */
static bool write_in_turn(writing *job, size_t block, io_span text, io_error *error)
{
    pthread_mutex_lock(&job->lock);
    while (job->turn != block && !job->has_failed)
        pthread_cond_wait(&job->turn_changed, &job->lock);
    const bool has_failed = job->has_failed;
    pthread_mutex_unlock(&job->lock);
    const io_encoding encoding = job->form == IO_AS_TEXT ? job->table->text.encoding : IO_UTF8;
    return has_failed || io_text_write(encoding, text, job->output, error);
}

/* Tells whether to go on. */
static bool end_turn(writing *job, bool succeeded)
{
    pthread_mutex_lock(&job->lock);
    job->turn++;
    job->has_failed |= !succeeded;
    const bool has_failed = job->has_failed;
    pthread_cond_broadcast(&job->turn_changed);
    pthread_mutex_unlock(&job->lock);
    return !has_failed;
}

static bool write_long_row(writing *job, size_t block, const char *row, io_error *error)
{
    const io_layout *layout = &job->table->layout;
    io_span cell;
    const char *end =
        layout->label_bytes > 0
            ? io_row_of_record(row - layout->label_bytes, layout->label_bytes).end
            : io_scan_row(&layout->dialect, (io_span){row, layout->body.end}, 0, &cell).end;
    return write_in_turn(job, block, (io_span){row - job->lead, end}, error);
}

static bool write_block(writing *job, size_t block, char *buffer, io_error *error)
{
    const io_table *table = job->table;
    const io_place *rows = table->rows;
    const char *body = table->layout.body.next;
    const size_t lead = job->lead;
    const size_t end = io_least((block + 1) * job->block_rows, table->row_count);
    const bool is_numbered = job->form == IO_AS_NUMBERS;
    char *next = buffer;
    for (size_t i = block * job->block_rows; i < end; i++) {
        const size_t length = is_numbered ? NUMBER_BYTES : io_length_field_of(rows[i]);
        if (length == IO_LONG_ROW || (size_t)(next - buffer) + lead + length > BUFFER_BYTES) {
            if (!write_in_turn(job, block, (io_span){buffer, next}, error))
                return false;
            next = buffer;
        }
        const char *row = body + io_offset_of(rows[i]);
        const io_place soon = rows[io_least(i + PREFETCH_ROWS, end - 1)];
        if (is_numbered) {
            if (table->layout.label_bytes > 0)
                __builtin_prefetch(body + io_offset_of(soon) - IO_LABEL_NUMBER_AT);
            next = put_number(number_of(table, rows[i]), next);
        } else if (length < IO_LONG_ROW) {
            __builtin_prefetch(body + io_offset_of(soon) - lead);
            __builtin_prefetch(body + io_offset_of(soon) + io_length_field_of(soon) / 2);
            __builtin_prefetch(body + io_offset_of(soon) +
                               ((io_length_field_of(soon) - 1) | (COPY_BYTES - 1)));
            for (size_t at = 0; at < lead + length; at += COPY_BYTES)
                memcpy(next + at, row - lead + at, COPY_BYTES);
            next += lead + length;
        } else if (!write_long_row(job, block, row, error)) {
            return false;
        }
    }
    return write_in_turn(job, block, (io_span){buffer, next}, error);
}

static bool write_blocks(void *context, size_t writer, io_error *error)
{
    (void)writer;
    writing *job = context;
    const io_table *table = job->table;
    const size_t all_bytes = io_length(table->layout.body) + table->row_count * NUMBER_BYTES;
    char *buffer = io_resize(NULL, io_least(all_bytes, BUFFER_BYTES) + COPY_BYTES, 1,
                             table->layout.file, error);
    bool succeeded = buffer != NULL;
    for (bool goes_on = succeeded; goes_on;) {
        const size_t block = job->next_block++;
        if (block * job->block_rows >= table->row_count)
            break;
        succeeded = write_block(job, block, buffer, error);
        goes_on = end_turn(job, succeeded);
    }
    free(buffer);
    return succeeded;
}

bool io_table_write_rows(const io_table *table, io_row_form form, io_output *output,
                         io_error *error)
{
    if (table->row_count == 0)
        return true;
    enum { ROWS_MEASURED = 256 };
    const size_t lead = form == IO_WITH_LABELS ? table->layout.label_bytes : 0;
    size_t bytes = lead * ROWS_MEASURED;
    for (size_t i = 0; i < ROWS_MEASURED; i++)
        bytes += form == IO_AS_NUMBERS
                     ? NUMBER_BYTES
                     : io_length_field_of(
                           table->rows[io_part_start(table->row_count, ROWS_MEASURED, i)]);
    writing job = {table,
                   output,
                   form,
                   lead,
                   .block_rows = (size_t)BLOCK_BYTES * ROWS_MEASURED / bytes,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .turn_changed = PTHREAD_COND_INITIALIZER};
    const size_t writers =
        io_least(io_least(table->threads, MOST_WRITERS), table->row_count / job.block_rows + 1);
    return io_run_parts(table->threads, writers, write_blocks, &job, error);
}

bool io_table_write(const io_table *table, io_output *output, io_error *error)
{
    if (table->milestones != NULL)
        return io_table_write_rows(table, IO_AS_NUMBERS, output, error);
    return io_text_write(table->text.encoding, table->layout.top, output, error) &&
           io_table_write_rows(table, IO_AS_TEXT, output, error) &&
           io_text_write(table->text.encoding, table->layout.footer, output, error);
}
