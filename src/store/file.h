/* Reading and replacing the store's files whole. */
#ifndef SHOAL_STORE_FILE_H
#define SHOAL_STORE_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Its bytes, for the caller to free. NULL, with errno set, unless it is a regular file of this
 * user's, and has from 1 to `most_bytes` bytes. */
char *shoal_read_own_file(const char *path, uint64_t most_bytes, size_t *size);

/* Puts the bytes and then the seal at `path`, which is in `folder`, in one step, or else sets
 * errno. */
bool shoal_replace_file(const char *folder, const char *path, const void *bytes, size_t size,
                        const void *seal, size_t seal_size);

#endif
