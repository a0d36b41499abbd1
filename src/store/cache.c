/* An entry is one file: its bytes, then the digest of its key and those bytes. It is renamed into
 * place and never changed, so readers need no lock, and one that a crash cut short fails its
 * digest. Its modification time is that of its last use. */
#include "store/cache.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "store/file.h"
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
    shoal_digest_text name = shoal_spell_digest(key);
    return size_limit() > 0 && shoal_store_folder(SHOAL_PROGRAMS_FOLDER, folder) &&
           shoal_join_path(path, folder, name.text);
}

static shoal_digest seal_of(const shoal_digest *key, const void *bytes, size_t size)
{
    shoal_hash hash;
    shoal_hash_begin(&hash);
    shoal_hash_bytes(&hash, key, sizeof *key);
    shoal_hash_bytes(&hash, bytes, size);
    return shoal_hash_digest(&hash);
}

static char *read_entry(const shoal_digest *key, char path[PATH_MAX], size_t *size)
{
    char folder[PATH_MAX];
    size_t file_size = 0;
    char *bytes =
        name_entry(key, folder, path) ? shoal_read_own_file(path, size_limit(), &file_size) : NULL;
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

bool shoal_cache_write(const shoal_digest *key, const void *bytes, size_t size)
{
    char folder[PATH_MAX];
    char path[PATH_MAX];
    if (size + sizeof(shoal_digest) > size_limit() || !name_entry(key, folder, path))
        return false;
    shoal_trim_cache(folder, size_limit() - size - sizeof(shoal_digest));
    shoal_digest seal = seal_of(key, bytes, size);
    return shoal_replace_file(folder, path, bytes, size, &seal, sizeof seal);
}

bool shoal_cache_write_file(const shoal_digest *key, const char *path)
{
    size_t size = 0;
    char *bytes = shoal_read_own_file(path, size_limit(), &size);
    bool is_kept = bytes && shoal_cache_write(key, bytes, size);
    free(bytes);
    return is_kept;
}
