#include "parallel.h"

#include <pthread.h>
#include <stdatomic.h>

enum { PARTS_A_THREAD = 8 };

typedef struct shared_work {
    io_task *task;
    void *context;
    size_t parts;
    atomic_size_t next_part;
    atomic_bool has_failed;
    io_error *error;
} shared_work;

static void *take_parts(void *argument)
{
    shared_work *work = argument;
    io_error error;
    for (size_t part = 0; !work->has_failed && (part = work->next_part++) < work->parts;) {
        if (!work->task(work->context, part, &error) && !atomic_exchange(&work->has_failed, true))
            *work->error = error;
    }
    return NULL;
}

bool io_run_parts(unsigned threads, size_t parts, io_task *task, void *context, io_error *error)
{
    if (parts == 1)
        return task(context, 0, error);
    shared_work work = {.task = task, .context = context, .parts = parts, .error = error};
    pthread_t helpers[IO_MOST_PARTS];
    const size_t wanted = io_least(io_least(threads, parts), IO_MOST_PARTS);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, take_parts, &work) == 0)
        started++;
    take_parts(&work);
    for (size_t i = 0; i < started; i++)
        (void)pthread_join(helpers[i], NULL);
    return !work.has_failed;
}

size_t io_count_parts(unsigned threads, size_t size, size_t least)
{
    const size_t parts = io_least(io_least(size / least, PARTS_A_THREAD * threads), IO_MOST_PARTS);
    return parts > 0 ? parts : 1;
}
