/* An entry is one file: its bytes, then the digest of its key and those bytes. It is renamed into
 * place and never changed, so readers need no lock, and one that a crash cut short fails its
 * digest. Its modification time is that of its last use. */
#include "store/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/folder.h"
#include "store/trim.h"

enum { DEFAULT_MEBIBYTES = 256, MEBIBYTE_SHIFT = 20, MOST_DIGITS = 9 };

static uint64_t size_limit(void)
{
    const char *text = secure_getenv("SHOAL_CACHE_MB");
    size_t digits = text ? strspn(text, "0123456789") : 0;
    bool is_number = digits > 0 && digits <= MOST_DIGITS && text[digits] == '\0';
    return (is_number ? strtoull(text, NULL, 10) : DEFAULT_MEBIBYTES) << MEBIBYTE_SHIFT;
}

static bool name_entry(const shoal_digest *key, char folder[PATH_MAX], char path[PATH_MAX])
{
    char name[2 * SHOAL_DIGEST_BYTES + 1];
    for (size_t i = 0; i < SHOAL_DIGEST_BYTES; i++)
        (void)snprintf(name + 2 * i, 3, "%02x", key->bytes[i]);
    return size_limit() > 0 && shoal_store_folder(SHOAL_PROGRAMS_FOLDER, folder) &&
           shoal_join_path(path, folder, name);
}

static shoal_digest seal_of(const shoal_digest *key, const void *bytes, size_t size)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_bytes(&hash, key, sizeof *key);
    shoal_hash_bytes(&hash, bytes, size);
    return shoal_hash_digest(&hash);
}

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
static char *read_own_file(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;
    struct stat facts;
    char *bytes = NULL;
    if (fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_uid == geteuid() &&
        facts.st_size > 0 && (uint64_t)facts.st_size <= size_limit()) {
        *size = (size_t)facts.st_size;
        bytes = malloc(*size);
    }
    if (bytes && !read_fully(file, bytes, *size)) {
        free(bytes);
        bytes = NULL;
    }
    (void)close(file);
    return bytes;
}

static char *read_entry(const shoal_digest *key, char path[PATH_MAX], size_t *size)
{
    char folder[PATH_MAX];
    size_t file_size = 0;
    char *bytes = name_entry(key, folder, path) ? read_own_file(path, &file_size) : NULL;
    if (bytes && file_size >= sizeof(shoal_digest)) {
        *size = file_size - sizeof(shoal_digest);
        shoal_digest seal = seal_of(key, bytes, *size);
        if (memcmp(&seal, bytes + *size, sizeof seal) == 0) {
            (void)utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
            bytes[*size] = '\0';
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void *shoal_cache_read(const shoal_digest *key, size_t *size)
{
    char path[PATH_MAX];
    return read_entry(key, path, size);
}

bool shoal_cache_find(const shoal_digest *key, char path[PATH_MAX])
{
    size_t size;
    char *bytes = read_entry(key, path, &size);
    bool found = bytes != NULL;
    free(bytes);
    return found;
}

/* Writing past the process's limit on file size would raise a fatal signal. */
static bool may_write(uint64_t size)
{
    struct rlimit limit;
    return size <= size_limit() && getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur;
}

bool shoal_cache_write(const shoal_digest *key, const void *bytes, size_t size)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    char unfinished[PATH_MAX];
    if (!may_write(size + sizeof(shoal_digest)) || !name_entry(key, folder, path) ||
        !shoal_join_path(unfinished, folder, SHOAL_UNFINISHED_NAME))
        return false;
    shoal_trim_cache(folder, size_limit() - size - sizeof(shoal_digest));
    int file = mkostemp(unfinished, O_CLOEXEC);
    if (file < 0)
        return false;
    shoal_digest seal = seal_of(key, bytes, size);
    bool is_written = write_fully(file, bytes, size) && write_fully(file, &seal, sizeof seal);
    if (close(file) == 0 && is_written && rename(unfinished, path) == 0)
        return true;
    (void)unlink(unfinished);
    return false;
}

bool shoal_cache_write_file(const shoal_digest *key, const char *path)
{
    size_t size = 0;
    char *bytes = read_own_file(path, &size);
    bool is_kept = bytes && shoal_cache_write(key, bytes, size);
    free(bytes);
    return is_kept;
}
