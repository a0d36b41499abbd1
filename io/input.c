#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "memory.h"

enum { LEAST_GROWTH = 1 << 16 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Reads until `*size` reaches `capacity` or the input ends. */
static bool fill(io_input *input, char *buffer, size_t capacity, size_t *size, io_error *error)
{
    while (*size < capacity && !input->has_ended) {
        const ssize_t count = read(input->descriptor, buffer + *size, capacity - *size);
        if (count >= 0) {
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
    (void)close(input->descriptor);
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
        *size = least(capacity, input->start_size - input->offset);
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

bool io_input_take(io_input *input, size_t limit, io_bytes *bytes, io_error *error)
{
    char *data = NULL;
    size_t size = 0;
    size_t capacity = 0;
    do {
        capacity = least(limit, size + next_growth(input, size));
        char *grown = io_resize(data, capacity + IO_SPARE_BYTES, 1, input->name, error);
        size_t count = 0;
        if (grown == NULL || !io_input_read(input, grown + size, capacity - size, &count, error)) {
            free(grown != NULL ? grown : data);
            return false;
        }
        data = grown;
        size += count;
    } while (size == capacity && size < limit);
    memset(data + size, 0, IO_SPARE_BYTES);
    *bytes = (io_bytes){data, size};
    return true;
}
