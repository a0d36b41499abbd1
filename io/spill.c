#include "spill.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "memory.h"

/* For file systems that can't make a file without a name. Signals wait while it has one. */
static int create_and_unlink(const char *folder)
{
    char path[PATH_MAX + sizeof "/shoal-XXXXXX"];
    (void)snprintf(path, sizeof path, "%s/shoal-XXXXXX", folder);
    sigset_t all_signals;
    sigset_t mask_before;
    (void)sigfillset(&all_signals);
    (void)pthread_sigmask(SIG_BLOCK, &all_signals, &mask_before);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0)
        (void)unlink(path);
    (void)pthread_sigmask(SIG_SETMASK, &mask_before, NULL);
    return descriptor;
}

io_spill *io_spill_open(const io_budget *budget, io_error *error)
{
    const char *folder = budget->folder;
    io_spill *file = io_resize(NULL, 1, sizeof *file, folder, error);
    if (file == NULL)
        return NULL;
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 && (errno == EOPNOTSUPP || errno == EISDIR))
        descriptor = create_and_unlink(folder);
    if (descriptor < 0) {
        io_failed_call(error, folder, "create a temporary file");
        io_append(error, "; choose another folder with --temp-dir");
        free(file);
        return NULL;
    }
    (void)snprintf(file->name, sizeof file->name, "a temporary file in %s (see --temp-dir)",
                   folder);
    file->output = (io_output){.name = file->name, .descriptor = descriptor};
    return file;
}

void io_spill_close(io_spill *file)
{
    if (file != NULL)
        io_output_discard(&file->output);
    free(file);
}

bool io_spill_tell(io_spill *file, off_t *position, io_error *error)
{
    if (!io_output_flush(&file->output, error))
        return false;
    *position = lseek(file->output.descriptor, 0, SEEK_CUR);
    if (*position < 0)
        io_failed_call(error, file->name, "seek");
    return *position >= 0;
}

bool io_spill_seek(io_spill *file, off_t position, io_error *error)
{
    if (!io_output_flush(&file->output, error))
        return false;
    if (lseek(file->output.descriptor, position, SEEK_SET) == position)
        return true;
    io_failed_call(error, file->name, "seek");
    return false;
}

bool io_spill_read(const io_spill *file, off_t position, void *buffer, size_t size, io_error *error)
{
    return io_read_at(file->output.descriptor, file->name, position, buffer, size, error);
}

bool io_spill_replay(io_spill *file, io_input *input, io_error *error)
{
    if (!io_spill_seek(file, (off_t)input->offset, error))
        return false;
    const int descriptor = file->output.descriptor;
    file->output.descriptor = -1;
    return io_input_replay(input, descriptor, error);
}
