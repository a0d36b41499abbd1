/* Puts a loaded library's thread-local block where LeakSanitizer's runtime misreads it, and leaks
 * once. The scan at exit must survive, and report that leak alone. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_BYTES = 4096,
    MISREAD_OFFSET = 16,
    CHUNK_BYTES = 32, /* what AddressSanitizer takes for a pointer's worth */
    MOST_FILLERS = 2 * PAGE_BYTES / CHUNK_BYTES,
    LEAKED_BYTES = 777,
};

static void *volatile fillers[MOST_FILLERS];
static void *volatile lost;

static void fill_up_to_the_misread_offset(void)
{
    for (size_t i = 0; i < MOST_FILLERS; i++) {
        fillers[i] = malloc(sizeof(void *));
        if (((uintptr_t)fillers[i] + CHUNK_BYTES) % PAGE_BYTES == MISREAD_OFFSET)
            return;
    }
}

int main(int argc, char **argv)
{
    void *module = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    void *symbol = module ? dlsym(module, "thread_local_block") : NULL;
    if (!symbol)
        return EXIT_FAILURE;
    void *(*thread_local_block)(void);
    memcpy(&thread_local_block, &symbol, sizeof symbol);

    lost = malloc(LEAKED_BYTES);
    lost = NULL;
    fill_up_to_the_misread_offset();
    void **block = thread_local_block();
    *block = malloc(1); /* held by the block alone, so no leak */
    if ((uintptr_t)block % PAGE_BYTES != MISREAD_OFFSET) {
        puts("SKIPPED: this allocator puts the block elsewhere");
        (void)fflush(stdout);
    }
    return EXIT_SUCCESS;
}
