#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LARGE_ALLOCATION = 8 * HUGE_PAGE };

/* malloc rather than mmap: it hands the same pages to the next call, which saves their faults.
 * Large blocks are new each time, and their faults can cost more than the sort unless the pages are
 * huge. */
shoal_arena shoal_arena_allocate(size_t bytes)
{
    int caller_errno = errno;
    char *memory = bytes && bytes <= PTRDIFF_MAX ? malloc(bytes) : NULL;
    if (memory && bytes >= LARGE_ALLOCATION) {
        size_t gap = (0 - (uintptr_t)memory) % HUGE_PAGE;
        (void)madvise(memory + gap, (bytes - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    errno = caller_errno;
    return (shoal_arena){memory, memory ? bytes : 0};
}

void shoal_arena_release(shoal_arena arena)
{
    free(arena.next);
}
