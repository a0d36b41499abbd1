#include "store/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/folder.h"
#include "store/trim.h"

static bool read_fully(int file, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t part = read(file, bytes + done, size - done);
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static bool write_fully(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t part = write(file, (const char *)bytes + done, size - done);
        if (part > 0)
            done += (size_t)part;
        else if (part == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* O_NONBLOCK, so that a pipe in the file's place can't hang the caller. */
char *shoal_read_own_file(const char *path, uint64_t most_bytes, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat facts;
    char *bytes = NULL;
    errno = EINVAL;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
        facts.st_size > 0 && (uint64_t)facts.st_size <= most_bytes) {
        *size = (size_t)facts.st_size;
        bytes = malloc(*size);
    }
    if (bytes && !read_fully(file, bytes, *size)) {
        free(bytes);
        bytes = NULL;
    }
    int error = errno;
    (void)close(file);
    errno = error;
    return bytes;
}

/* Writing past the process's limit on file size would raise a fatal signal. */
static bool may_write(uint64_t size)
{
    struct rlimit limit;
    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool shoal_replace_file(const char *folder, const char *path, const void *bytes, size_t size,
                        const void *seal, size_t seal_size)
{
    char unfinished[PATH_MAX];
    if (!may_write(size + seal_size) || !shoal_join_path(unfinished, folder, SHOAL_UNFINISHED_NAME))
        return false;
    int file = mkostemp(unfinished, O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_written = write_fully(file, bytes, size) && write_fully(file, seal, seal_size);
    if (close(file) == 0 && is_written && rename(unfinished, path) == 0)
        return true;
    int error = errno;
    (void)unlink(unfinished);
    errno = error;
    return false;
}
