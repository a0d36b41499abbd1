/* A file in memory, for the readers and writers of io/. */
#ifndef SHOAL_TESTS_FUZZ_MEMORY_FILE_H
#define SHOAL_TESTS_FUZZ_MEMORY_FILE_H

#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "io/input.h"
#include "io/output.h"

typedef struct memory_file {
    int descriptor;
    char path[32];
} memory_file;

static inline void create_file(memory_file *file, const void *data, size_t size)
{
    file->descriptor = memfd_create("fuzz", 0);
    REQUIRE(file->descriptor >= 0 && write(file->descriptor, data, size) == (ssize_t)size);
    (void)snprintf(file->path, sizeof file->path, "/dev/fd/%d", file->descriptor);
}

/* A new empty file, with `output` open on it. */
static inline void create_output(memory_file *file, io_output *output)
{
    io_error error;
    create_file(file, "", 0);
    REQUIRE(io_output_open(output, file->path, &error));
}

/* Hands the file over to `input`, which reads it from the start. */
static inline void read_file(memory_file *file, io_input *input)
{
    io_error error;
    REQUIRE(io_input_open(input, file->path, &error));
    (void)close(file->descriptor);
}

#endif
