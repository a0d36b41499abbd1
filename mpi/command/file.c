/* A part is one long range, which collective I/O couldn't improve on. So each rank opens the file
 * alone, and one that can't see it leaves no other waiting. */
#include "file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/parallel.h"
#include "ranks.h"

enum {
    MOST_BYTES_A_CALL = 16 << 20, /* MPI counts in ints */
    LONGEST_SAFE_PATH = 200,
    RELAY_BYTES = 1 << 20
};

bool locate_file(shared_file *file, const char *path, const char *name, io_error *error)
{
    if (realpath(path, file->path) != NULL)
        return true;
    io_failed_call(error, name, "find its full path");
    return false;
}

static bool succeeded(int code, const char *name, const char *action, io_error *error)
{
    if (code == MPI_SUCCESS)
        return true;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, cause, &length);
    io_bad_input(error, name, "can't %s: %s", action, cause);
    error->is_system = true;
    return false;
}

/* A call may report success and yet move fewer bytes than asked, as on a full disk. */
static int move_bytes(MPI_File handle, bool is_write, size_t position, char *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        const MPI_Offset at = (MPI_Offset)position + (MPI_Offset)done;
        int count = (int)io_least(size - done, MOST_BYTES_A_CALL);
        MPI_Status status;
        const int code = is_write
                             ? MPI_File_write_at(handle, at, data + done, count, MPI_BYTE, &status)
                             : MPI_File_read_at(handle, at, data + done, count, MPI_BYTE, &status);
        if (code != MPI_SUCCESS)
            return code;
        MPI_Get_count(&status, MPI_BYTE, &count);
        if (count <= 0)
            return MPI_ERR_IO;
        done += (size_t)count;
    }
    return MPI_SUCCESS;
}

/* Open MPI 4.1 overruns a buffer of 256 bytes with a long path, and ROMIO reads what comes before a
 * colon as the name of a file system. Such a file goes by the name of its descriptor. */
static int open_with_mpi(const char *path, int descriptor, int mode, MPI_File *handle)
{
    char alias[sizeof "/proc/self/fd/-2147483648"];
    (void)snprintf(alias, sizeof alias, "/proc/self/fd/%d", descriptor);
    const bool is_plain = strlen(path) <= LONGEST_SAFE_PATH && strchr(path, ':') == NULL;
    return MPI_File_open(MPI_COMM_SELF, is_plain ? path : alias, mode, MPI_INFO_NULL, handle);
}

static bool move_part(const shared_file *file, const char *name, bool is_write, size_t offset,
                      char *data, size_t size, io_error *error)
{
    const char *action = is_write ? "write" : "read";
    if (size == 0)
        return true;
    const int descriptor = open(file->path, is_write ? O_WRONLY : O_RDONLY);
    if (descriptor < 0) {
        io_failed_call(error, name, action);
        io_append(error, "; every rank must see the file's folder at the same path");
        return false;
    }
    MPI_File handle = MPI_FILE_NULL;
    int code = open_with_mpi(file->path, descriptor, is_write ? MPI_MODE_WRONLY : MPI_MODE_RDONLY,
                             &handle);
    if (code == MPI_SUCCESS) {
        const int moved = move_bytes(handle, is_write, file->data_start + offset, data, size);
        const int closed = MPI_File_close(&handle);
        code = moved != MPI_SUCCESS ? moved : closed;
    }
    (void)close(descriptor);
    return succeeded(code, name, action, error);
}

bool read_file_part(const shared_file *file, const char *name, size_t offset, void *data,
                    size_t size, io_error *error)
{
    return move_part(file, name, false, offset, data, size, error);
}

bool write_file_part(const shared_file *file, const char *name, size_t offset, void *data,
                     size_t size, io_error *error)
{
    return move_part(file, name, true, offset, data, size, error);
}

/* A short message ends a part. Each waits to be received, so none piles up on the first rank. */
static void send_to_first(const char *data, size_t size)
{
    for (size_t done = 0; done <= size; done += RELAY_BYTES)
        MPI_Ssend(data + done, (int)io_least(size - done, RELAY_BYTES), MPI_BYTE, FIRST_RANK, 0,
                  MPI_COMM_WORLD);
}

bool write_parts_in_turn(io_output *output, const void *data, size_t size, io_error *error)
{
    if (!is_first_rank()) {
        send_to_first(data, size);
        return true;
    }
    static char relayed[RELAY_BYTES];
    bool is_written = io_output_write(output, data, size, error);
    /* After a failure the rest is still received, or its senders would wait for ever. */
    for (int rank = FIRST_RANK + 1; rank < rank_count(); rank++) {
        for (int count = RELAY_BYTES; count == RELAY_BYTES;) {
            MPI_Status status;
            MPI_Recv(relayed, RELAY_BYTES, MPI_BYTE, rank, 0, MPI_COMM_WORLD, &status);
            MPI_Get_count(&status, MPI_BYTE, &count);
            is_written = is_written && io_output_write(output, relayed, (size_t)count, error);
        }
    }
    return is_written;
}
