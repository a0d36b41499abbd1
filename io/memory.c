#include "memory.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_FOR_HUGE_PAGES = 4 << 20 };

/* Huge pages save most page faults, and most TLB misses when rows are visited in sorted order. */
static void prefer_huge_pages(char *block, size_t size)
{
    const size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(block - into_page, size + into_page, MADV_HUGEPAGE);
}

void *io_resize(void *block, size_t count, size_t item_size, const char *file, io_error *error)
{
    void *resized = reallocarray(block, count > 0 ? count : 1, item_size);
    if (resized == NULL)
        io_failed_call(error, file, "hold the data in memory");
    else if (count * item_size >= LEAST_FOR_HUGE_PAGES)
        prefer_huge_pages(resized, count * item_size);
    return resized;
}

char *io_copy_string(io_span text, const char *file, io_error *error)
{
    char *copy = io_resize(NULL, io_length(text) + 1, 1, file, error);
    if (copy != NULL) {
        memcpy(copy, text.next, io_length(text));
        copy[io_length(text)] = '\0';
    }
    return copy;
}
