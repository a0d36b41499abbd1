/* Keeping the folder of programs within its size, and the names of what is in it. */
#ifndef SHOAL_STORE_TRIM_H
#define SHOAL_STORE_TRIM_H

#include <stdint.h>

#define SHOAL_PROGRAMS_FOLDER "programs"

/* An entry is named by its key in hexadecimal, and what is unfinished by mkstemp or mkdtemp. */
#define SHOAL_UNFINISHED_PREFIX "shoal-"
#define SHOAL_UNFINISHED_NAME SHOAL_UNFINISHED_PREFIX "XXXXXX"

/* Evicts the least recently used entries if they take more than `limit` bytes of the disk, and
 * clears up after processes that died. It touches no file with another kind of name. */
void shoal_trim_cache(const char *folder, uint64_t limit);

#endif
