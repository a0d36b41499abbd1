/* The cache of compiled programs, shared by all processes of a user.
 *
 * A key is the digest of everything that affects the entry. Nothing here is fatal or sets
 * shoal_last_error: without a usable folder every lookup misses and nothing is kept. */
#ifndef SHOAL_STORE_CACHE_H
#define SHOAL_STORE_CACHE_H

#include <limits.h>
#include <stdbool.h>

#include "store/hash.h"

/* The entry's bytes and a NUL after them, for the caller to free; NULL if it is absent or damaged.
 */
void *shoal_cache_read(const shoal_digest *key, size_t *size);

/* The path of a verified file that starts with the entry's bytes, so dlopen takes it. Another
 * process may evict it at any time: treat a failure to open it as a miss. */
bool shoal_cache_find(const shoal_digest *key, char path[PATH_MAX]);

/* Both add or replace the entry in one step, evict the least recently used ones if the cache is
 * full, and say whether the entry was kept. The second leaves its file where it is. */
bool shoal_cache_write(const shoal_digest *key, const void *bytes, size_t size);
bool shoal_cache_write_file(const shoal_digest *key, const char *path);

/* A new private folder for a compiler's files: inside the cache, or else under TMPDIR or /tmp.
 * False, with errno set, if there is nowhere to write. */
bool shoal_make_work_folder(char path[PATH_MAX]);

/* Removes it and the files in it. */
void shoal_remove_work_folder(const char *path);

#endif
