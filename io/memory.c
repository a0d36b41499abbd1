#include "memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_FOR_HUGE_PAGES = 4 << 20,
    /* A block that shrinks by less would leave a crumb, which glibc keeps from joining holes. */
    STEP_BYTES = 4 << 10,
    LEAST_ROUNDED_BYTES = 4 * STEP_BYTES
};

static bool is_tight;

/* Huge pages save most page faults, and most TLB misses when rows are visited in sorted order.
 * Advice for only a part would split the mapping, which realloc then copies instead of moving. */
static void prefer_huge_pages(char *block)
{
    const size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    (void)madvise(block - into_page, malloc_usable_size(block) + into_page, MADV_HUGEPAGE);
}

void *io_resize(void *block, size_t count, size_t item_size, const char *file, io_error *error)
{
    void *resized =
        is_tight && count * item_size >= LEAST_ROUNDED_BYTES && count <= PTRDIFF_MAX / item_size
            ? realloc(block, (count * item_size / STEP_BYTES + 1) * STEP_BYTES)
            : reallocarray(block, count > 0 ? count : 1, item_size);
    if (resized == NULL)
        io_failed_call(error, file, "hold the data in memory");
    else if (count * item_size >= LEAST_FOR_HUGE_PAGES)
        prefer_huge_pages(resized);
    return resized;
}

void io_keep_memory_tight(void)
{
#ifdef M_MMAP_THRESHOLD
    enum { LARGE_BLOCK_BYTES = 3 << 20, IDLE_HEAP_BYTES = 8 << 20 };
    (void)mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES);
    (void)mallopt(M_TRIM_THRESHOLD, IDLE_HEAP_BYTES);
    (void)mallopt(M_ARENA_MAX, 1);
#endif
    is_tight = true;
    io_return_idle_memory();
}

void io_return_idle_memory(void)
{
#ifdef __GLIBC__
    if (is_tight)
        (void)malloc_trim(0);
#endif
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
