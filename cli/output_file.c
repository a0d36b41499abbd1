#include "output_file.h"

#include <sys/stat.h>

#include "diagnostics.h"
#include "io/output.h"

int probe_output(const char *path)
{
    /* Opening and closing a pipe would end its reader. */
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
        return EXIT_DONE;
    io_error error;
    io_output output;
    if (!io_output_open(&output, path, &error))
        return fail_io(&error);
    io_output_discard(&output);
    return EXIT_DONE;
}

int save_bytes(const char *path, const void *bytes, size_t size)
{
    io_error error;
    io_output output;
    if (!io_output_open(&output, path, &error))
        return fail_io(&error);
    if (!io_output_write(&output, bytes, size, &error)) {
        io_output_discard(&output);
        return fail_io(&error);
    }
    return io_output_commit(&output, &error) ? EXIT_DONE : fail_io(&error);
}
