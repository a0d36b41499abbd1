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
