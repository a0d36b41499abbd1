#include "base/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

/* malloc rather than mmap: it hands the same pages to the next call, which saves their faults. */
shoal_arena shoal_arena_allocate(size_t bytes)
{
    int caller_errno = errno;
    char *memory = bytes ? malloc(bytes) : NULL;
    errno = caller_errno;
    return (shoal_arena){memory, memory ? bytes : 0};
}

void shoal_arena_release(shoal_arena arena)
{
    free(arena.next);
}

void shoal_expect_dense_use(void *memory, size_t bytes)
{
    size_t gap = (0 - (uintptr_t)memory) % HUGE_PAGE;
    if (bytes < gap + HUGE_PAGE)
        return;
    int caller_errno = errno;
    (void)madvise((char *)memory + gap, (bytes - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    errno = caller_errno;
}
