/* Makes the system run short, and counts what a process holds. It stands in for the C library's
 * allocator, mmap and pthread_create, so it also sees what the C library takes on a caller's
 * behalf. For a program that it is preloaded into, SHORTAGE="KIND FIRST LAST" calls begin_shortage,
 * and the first refusal makes the file that SHORTAGE_NOTE names. */
#ifndef TESTS_STRESS_SHORTAGE_H
#define TESTS_STRESS_SHORTAGE_H

#include <stdbool.h>
#include <stddef.h>

typedef enum shortage_kind {
    /* Numbered requests to malloc and its kin, and to mmap. The dynamic loader's are left out, as
     * it ends the process if it gets no thread-local storage. */
    OF_MEMORY,
    OF_OWN_MEMORY, /* only those that the program makes itself, so that a driver gets its own */
    OF_THREADS,    /* numbered calls of pthread_create */
    OF_SIZES       /* requests of so many bytes to malloc and its kin, the loader's too */
} shortage_kind;

/* Refuses those from `first` to `last`. Numbers start at 1, and run on in a forked child. */
void begin_shortage(shortage_kind kind, size_t first, size_t last);

/* Says whether anything was refused. */
bool end_shortage(void);

typedef struct holdings {
    long blocks, mapped_bytes; /* of the requests that the latest shortage of memory would number */
    long files;
} holdings;

holdings count_holdings(void);

#endif
