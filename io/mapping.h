/* A large file seen where the system caches it, which spares clearing and copying as much memory.
 * The bytes stay as they were: a program that opens the file to change it waits for a moment, while
 * a copy takes the mapping's place. Only one file at a time can be mapped. */
#ifndef SHOAL_IO_MAPPING_H
#define SHOAL_IO_MAPPING_H

#include "input.h"

/* Maps a whole input, of which some has been read, and ends it. Only the spare bytes can be written
 * to. False is no error: the input is as it was, and must be read instead. */
bool io_map_input(io_input *input, io_bytes *bytes);

void io_unmap_input(void);

#endif
