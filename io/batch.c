#include "batch.h"

#include <stdlib.h>

#include "input.h"
#include "memory.h"
#include "parallel.h"

enum {
    LEAST_OVERLAPPED_BYTES = 1 << 17, /* of a batch; with less, starting threads costs more */
    STEPS_BETWEEN_TRIMS = 32
};

/* At each step every batch moves on by one stage. */
typedef struct conveyor {
    const io_pass *pass;
    io_batch batches[IO_SLOTS];
    size_t step;
    bool has_ended;
} conveyor;

static bool run_stage(void *context, size_t stage, io_error *error)
{
    conveyor *line = context;
    const io_stage *own = &line->pass->stages[stage];
    io_batch *batch = &line->batches[(line->step + IO_SLOTS - stage) % IO_SLOTS];
    if (stage > 0)
        return batch->count == 0 || own->run(own->context, batch, error);
    *batch = (io_batch){batch->data, .slot = line->step % IO_SLOTS};
    if (!line->has_ended && !own->run(own->context, batch, error))
        return false;
    line->has_ended = batch->count == 0;
    return true;
}

static void report(const io_budget *budget, const io_progress *progress)
{
    if (budget->report != NULL)
        budget->report(progress);
}

bool io_run_pass(io_pass *pass, const io_budget *budget, io_error *error)
{
    const unsigned threads = io_share_of(budget) >= LEAST_OVERLAPPED_BYTES ? IO_SLOTS : 1;
    conveyor line = {.pass = pass};
    bool succeeded = true;
    for (size_t idle = 0; succeeded && idle < IO_SLOTS - 1; line.step++) {
        report(budget, &pass->progress);
        succeeded = io_run_parts(threads, IO_SLOTS, run_stage, &line, error);
        idle += line.has_ended;
        if (line.step % STEPS_BETWEEN_TRIMS == STEPS_BETWEEN_TRIMS - 1)
            io_return_idle_memory();
    }
    if (!succeeded || !pass->is_continued)
        report(budget, &(io_progress){.activity = NULL});
    for (size_t slot = 0; slot < IO_SLOTS; slot++)
        free(line.batches[slot].data);
    io_return_idle_memory();
    return succeeded;
}

bool io_batch_reserve(io_batch *batch, size_t size, const char *file, io_error *error)
{
    char *data = io_resize(batch->data, size + IO_SPARE_BYTES, 1, file, error);
    if (data != NULL)
        batch->data = data;
    return data != NULL;
}
