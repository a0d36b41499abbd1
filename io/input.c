#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "memory.h"
#include "parallel.h"

enum { LEAST_GROWTH = 1 << 16, LEAST_PART_BYTES = 4 << 20 };

typedef struct shared_read {
    const io_input *input;
    off_t position;
    char *buffer;
    size_t size;
    size_t parts;
} shared_read;

bool io_read_at(int descriptor, const char *file, off_t position, void *buffer, size_t size,
                io_error *error)
{
    for (size_t at = 0; at < size;) {
        const ssize_t count =
            pread(descriptor, (char *)buffer + at, size - at, position + (off_t)at);
        if (count > 0) {
            at += (size_t)count;
        } else if (count == 0) {
            io_bad_input(error, file, "the file got shorter while it was read");
            return false;
        } else if (errno != EINTR) {
            io_failed_call(error, file, "read");
            return false;
        }
    }
    return true;
}

static bool read_part(void *context, size_t part, io_error *error)
{
    const shared_read *job = context;
    const size_t start = io_part_start(job->size, job->parts, part);
    return io_read_at(job->input->descriptor, job->input->name, job->position + (off_t)start,
                      job->buffer + start, io_part_start(job->size, job->parts, part + 1) - start,
                      error);
}

/* Most of the time of reading a cached file goes to clearing and copying pages, which threads can
 * share. This reads what a regular file is known to hold, if that is much. */
static bool fill_in_parts(const io_input *input, char *buffer, size_t capacity, size_t *size,
                          io_error *error)
{
    if (input->threads < 2 ||
        io_least(capacity - *size, input->expected_size) < 2 * LEAST_PART_BYTES)
        return true;
    shared_read job = {.input = input, .position = lseek(input->descriptor, 0, SEEK_CUR)};
    if (job.position < 0 || (size_t)job.position >= input->expected_size)
        return true;
    job.buffer = buffer + *size;
    job.size = io_least(capacity - *size, input->expected_size - (size_t)job.position);
    job.parts = io_count_parts(input->threads, job.size, LEAST_PART_BYTES);
    *size += job.size;
    (void)lseek(input->descriptor, (off_t)job.size, SEEK_CUR);
    return io_run_parts(input->threads, job.parts, read_part, &job, error);
}

static void end_replay(io_input *input)
{
    if (input->is_replaying)
        (void)close(input->replay);
    input->is_replaying = false;
}

/* Reads until `*size` reaches `capacity` or the input ends. */
static bool fill(io_input *input, char *buffer, size_t capacity, size_t *size, io_error *error)
{
    if (!fill_in_parts(input, buffer, capacity, size, error))
        return false;
    while (*size < capacity && !input->has_ended) {
        const ssize_t count = read(input->is_replaying ? input->replay : input->descriptor,
                                   buffer + *size, capacity - *size);
        if (count == 0 && input->is_replaying) {
            end_replay(input);
        } else if (count >= 0) {
            *size += (size_t)count;
            input->has_ended = count == 0;
        } else if (errno != EINTR) {
            io_failed_call(error, input->name, "read");
            return false;
        }
    }
    return true;
}

bool io_input_open(io_input *input, const char *path, io_error *error)
{
    const bool is_standard = strcmp(path, "-") == 0;
    *input = (io_input){
        .name = is_standard ? "standard input" : path,
        .descriptor = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NOCTTY),
        .threads = 1,
    };
    if (input->descriptor < 0) {
        io_failed_call(error, input->name, "open");
        return false;
    }
    struct stat status;
    if (fstat(input->descriptor, &status) == 0 && S_ISREG(status.st_mode))
        input->expected_size = (size_t)status.st_size;
    if (!fill(input, input->start, IO_START_BYTES, &input->start_size, error)) {
        io_input_close(input);
        return false;
    }
    return true;
}

void io_input_close(io_input *input)
{
    end_replay(input);
    (void)close(input->descriptor);
}

/* The first bytes come from `start`, so the descriptor is placed after them. */
static bool start_over(io_input *input, int descriptor, io_error *error)
{
    const size_t after_start = input->offset - io_least(input->offset, input->start_size);
    if (lseek(descriptor, -(off_t)after_start, SEEK_CUR) < 0) {
        io_failed_call(error, input->name, "read again");
        return false;
    }
    input->offset = 0;
    input->has_ended = false;
    return true;
}

bool io_input_rewind(io_input *input, io_error *error)
{
    return start_over(input, input->descriptor, error);
}

bool io_input_replay(io_input *input, int descriptor, io_error *error)
{
    input->is_replaying = true;
    input->replay = descriptor;
    return start_over(input, descriptor, error);
}

bool io_input_starts_with(const io_input *input, const char *signature)
{
    const size_t length = strlen(signature);
    return length <= input->start_size && memcmp(input->start, signature, length) == 0;
}

bool io_input_read(io_input *input, void *buffer, size_t capacity, size_t *size, io_error *error)
{
    *size = 0;
    if (input->offset < input->start_size) {
        *size = io_least(capacity, input->start_size - input->offset);
        memcpy(buffer, input->start + input->offset, *size);
    }
    const bool succeeded = fill(input, buffer, capacity, size, error);
    input->offset += *size;
    return succeeded;
}

/* The rest of a regular file comes in one step, with a byte over to find its end. */
static size_t next_growth(const io_input *input, size_t size)
{
    if (input->offset < input->expected_size)
        return input->expected_size - input->offset + 1;
    return size / 2 + LEAST_GROWTH;
}

static bool append(io_input *input, size_t limit, io_bytes *bytes, io_error *error)
{
    size_t step = 0;
    size_t count = 0;
    do {
        step = io_least(limit, next_growth(input, bytes->size));
        char *grown =
            io_resize(bytes->data, bytes->size + step + IO_SPARE_BYTES, 1, input->name, error);
        if (grown == NULL)
            return false;
        bytes->data = grown;
        if (!io_input_read(input, grown + bytes->size, step, &count, error))
            return false;
        bytes->size += count;
        limit -= count;
    } while (count == step && limit > 0);
    memset(bytes->data + bytes->size, 0, IO_SPARE_BYTES);
    return true;
}

bool io_input_take(io_input *input, size_t limit, io_bytes *bytes, io_error *error)
{
    *bytes = (io_bytes){NULL, 0};
    if (append(input, limit, bytes, error))
        return true;
    free(bytes->data);
    return false;
}
