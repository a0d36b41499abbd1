#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "partial_file.h"

enum { MOST_LINKS = 40 };

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash == NULL ? 0 : (size_t)(slash - path) + 1;
}

static bool set_path_from(char path[PATH_MAX], size_t position, const char *text, size_t length)
{
    if (position + length >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + position, text, length);
    path[position + length] = '\0';
    return true;
}

/* The descriptor that a link such as /dev/fd/1 stands for, or -1. Replacing the file behind it
 * would undo the shell's redirection, and with >> lose what the file held. */
static int descriptor_behind(const char *link)
{
    char own_link[NAME_MAX + sizeof "/proc/self/fd/"];
    const char *name = link + folder_length(link);
    (void)snprintf(own_link, sizeof own_link, "/proc/self/fd/%.*s", NAME_MAX, name);
    struct stat given;
    struct stat own;
    if (lstat(link, &given) != 0 || lstat(own_link, &own) != 0 || given.st_dev != own.st_dev ||
        given.st_ino != own.st_ino)
        return -1;
    return (int)strtol(name, NULL, 10);
}

/* Unlike realpath, this follows a link to a file that doesn't exist yet. It stops early, with
 * `*descriptor` set, at a link to an open descriptor. */
static bool follow_links(char path[PATH_MAX], int *descriptor)
{
    for (int links = 0; links < MOST_LINKS; links++) {
        char target[PATH_MAX];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length <= 0)
            return true;
        *descriptor = descriptor_behind(path);
        if (*descriptor >= 0)
            return true;
        if (!set_path_from(path, target[0] == '/' ? 0 : folder_length(path), target,
                           (size_t)length))
            return false;
    }
    errno = ELOOP;
    return false;
}

static void copy_owner_and_mode(int descriptor, const struct stat *old)
{
    /* Only root may give a file away, but others may keep its group. Some file systems have
     * neither owners nor modes, so no failure here is an error. */
    const bool kept_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                            fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    (void)fchmod(descriptor, old->st_mode & (kept_group ? ALLPERMS : ACCESSPERMS));
}

/* `old` is NULL for a new file. */
static int open_replacement(io_output *output, const char *path, const struct stat *old)
{
    char folder[PATH_MAX];
    (void)set_path_from(folder, 0, path, folder_length(path));
    const int descriptor =
        io_partial_file_create(folder, old != NULL ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (descriptor < 0)
        return -1;
    if (old != NULL)
        copy_owner_and_mode(descriptor, old);
    (void)set_path_from(output->replaced_path, 0, path, strlen(path));
    return descriptor;
}

/* Returns a descriptor, or -1 with errno set and `*action` saying what failed. */
static int open_path(io_output *output, const char *given_path, const char **action)
{
    struct stat old;
    const bool exists = stat(given_path, &old) == 0;
    if (!exists && errno != ENOENT)
        return -1;

    char path[PATH_MAX];
    int descriptor = -1;
    if (!set_path_from(path, 0, given_path, strlen(given_path)) || !follow_links(path, &descriptor))
        return -1;
    if (descriptor >= 0)
        return dup(descriptor);
    if (exists && !S_ISREG(old.st_mode))
        return open(given_path, O_WRONLY | O_NOCTTY);
    /* Renaming needs no permission on the file, but a read-only file is meant to stay. */
    if (exists && access(path, W_OK) != 0)
        return -1;
    *action = "create a file in its folder";
    return open_replacement(output, path, exists ? &old : NULL);
}

bool io_output_open(io_output *output, const char *path, io_error *error)
{
    const bool is_standard = strcmp(path, "-") == 0;
    const char *action = "write";
    output->name = is_standard ? "standard output" : path;
    output->replaced_path[0] = '\0';
    output->buffered = 0;
    output->descriptor = is_standard ? dup(STDOUT_FILENO) : open_path(output, path, &action);
    if (output->descriptor < 0)
        io_failed_call(error, output->name, action);
    return output->descriptor >= 0;
}

static bool write_all(const io_output *output, const char *data, size_t size, io_error *error)
{
    while (size > 0) {
        const ssize_t count = write(output->descriptor, data, size);
        if (count >= 0) {
            data += count;
            size -= (size_t)count;
        } else if (errno != EINTR) {
            io_failed_call(error, output->name, "write");
            return false;
        }
    }
    return true;
}

bool io_output_flush(io_output *output, io_error *error)
{
    const size_t size = output->buffered;
    output->buffered = 0;
    return write_all(output, output->buffer, size, error);
}

bool io_output_write(io_output *output, const void *data, size_t size, io_error *error)
{
    if (size > sizeof output->buffer - output->buffered) {
        if (!io_output_flush(output, error))
            return false;
        if (size >= sizeof output->buffer)
            return write_all(output, data, size, error);
    }
    memcpy(output->buffer + output->buffered, data, size);
    output->buffered += size;
    return true;
}

/* Network file systems may report a full disk only when the file is closed. */
static bool close_and_replace(io_output *output, io_error *error)
{
    const int descriptor = output->descriptor;
    output->descriptor = -1;
    if (close(descriptor) != 0) {
        io_failed_call(error, output->name, "write");
        return false;
    }
    if (output->replaced_path[0] != '\0' && !io_partial_file_rename(output->replaced_path)) {
        io_failed_call(error, output->name, "replace the file");
        return false;
    }
    return true;
}

bool io_output_commit(io_output *output, io_error *error)
{
    if (io_output_flush(output, error) && close_and_replace(output, error))
        return true;
    io_output_discard(output);
    return false;
}

void io_output_discard(io_output *output)
{
    if (output->descriptor >= 0)
        (void)close(output->descriptor);
    if (output->replaced_path[0] != '\0')
        io_partial_file_remove();
}
