/* The file that an output is written to until it is complete. A signal that ends the process
 * removes it. A process has at most one at a time. */
#ifndef SHOAL_IO_PARTIAL_FILE_H
#define SHOAL_IO_PARTIAL_FILE_H

#include <stdbool.h>
#include <sys/types.h>

/* Creates it in `folder`, which is "" or ends with a slash. Returns its descriptor, or -1 with
 * errno set. */
int io_partial_file_create(const char *folder, mode_t mode);

/* Its name, for other processes that write parts of it. */
const char *io_partial_file_path(void);

/* Makes such a process remove it too, if a signal ends that one. */
void io_partial_file_adopt(const char *path);

/* Moves it to `path` in one step, or fails with errno set. */
bool io_partial_file_rename(const char *path);

/* Does nothing if there is none. */
void io_partial_file_remove(void);

#endif
