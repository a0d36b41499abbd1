/* A survey points to the first row of each kind that it has met. When a table passes through memory
 * in pieces, copies of those few rows let its columns be judged as if the text were still there. */
#ifndef SHOAL_IO_WITNESSES_H
#define SHOAL_IO_WITNESSES_H

#include "table.h"

enum { IO_WITNESSES_A_SURVEY = IO_BYTES + 10 };

/* It starts as zeros, and its text needs io_text_free. */
typedef struct io_witnesses {
    io_text text; /* the rows in their order, with blank lines for what came between */
    io_landmark rows[IO_MOST_KEYS * IO_WITNESSES_A_SURVEY];
    size_t count;
    bool has_last_row;
} io_witnesses;

/* Moves the surveys' pointers from the table's body to copies. The flags say whether that body has
 * the start and the end of the file's. */
bool io_keep_witnesses(io_witnesses *kept, io_table *table, bool is_first, bool is_last,
                       io_error *error);

/* Judges the table's columns. Unless their surveys are complete, it only looks for faults that no
 * later row could mend. */
bool io_judge_by_witnesses(const io_witnesses *kept, io_table *table, bool is_complete,
                           io_error *error);

#endif
