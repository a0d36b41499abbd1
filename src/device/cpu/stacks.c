#include "device/cpu/stacks.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include <shoal/base.h>

#include "base/arithmetic.h"

enum {
    STACK_BYTES = 128 * 1024, /* what a task of the pool has */
    MOST_STACKS = 16384,      /* two mappings each, of the 65,530 that Linux allows by default */
    SHELVES = SHOAL_MAX_THREADS
};

typedef struct stack_set {
    shoal_cpu_stacks stacks; /* its `scheduler` is the start of the mapping */
    size_t mapped_bytes;
    unsigned count;
} stack_set;

/* No lock, so a fork can't leave one held. A worker tries its own shelf first. */
static _Atomic(stack_set *) shelves[SHELVES];
static atomic_uint total_stacks;

static void free_set(stack_set *set)
{
    (void)munmap(set->stacks.scheduler, set->mapped_bytes);
    atomic_fetch_sub(&total_stacks, set->count);
    free(set);
}

static stack_set *make_set(unsigned count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    /* An odd number of pages spreads the stacks over the sets of the TLB. */
    size_t stride = ((divide_up(STACK_BYTES + SHOAL_CPU_STAGGER_BYTES, page) + 1) | 1) * page;
    size_t scheduler_bytes = round_up(SHOAL_CPU_SCHEDULER_BYTES + SHOAL_CPU_BLOCK_MEMORY, page);
    size_t bytes = scheduler_bytes + count * stride;
    stack_set *set = malloc(sizeof *set);
    char *start = set ? mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)
                      : MAP_FAILED;
    if (start == MAP_FAILED) {
        free(set);
        return NULL;
    }
    *set = (stack_set){{start, start + scheduler_bytes + stride, stride}, bytes, count};
    atomic_fetch_add(&total_stacks, count);
    for (size_t guard = scheduler_bytes; guard < bytes; guard += stride) {
        if (mprotect(start + guard, page, PROT_NONE) != 0) {
            free_set(set);
            return NULL;
        }
    }
    return set;
}

static stack_set *take_from(unsigned shelf)
{
    return atomic_load_explicit(&shelves[shelf], memory_order_relaxed)
               ? atomic_exchange(&shelves[shelf], NULL)
               : NULL;
}

shoal_cpu_stacks *shoal_take_stacks(unsigned count, unsigned worker)
{
    stack_set *set = NULL;
    for (unsigned i = 0; i < SHELVES && !set; i++)
        set = take_from((worker + i) % SHELVES);
    if (set && set->count >= count)
        return &set->stacks;
    if (set)
        free_set(set);
    if (worker != 0 && atomic_load(&total_stacks) + count > MOST_STACKS)
        return NULL;
    set = make_set(count);
    return set ? &set->stacks : NULL;
}

void shoal_return_stacks(shoal_cpu_stacks *stacks, unsigned worker)
{
    stack_set *set = (stack_set *)stacks;
    for (unsigned i = 0; i < SHELVES; i++) {
        stack_set *none = NULL;
        if (atomic_compare_exchange_strong(&shelves[(worker + i) % SHELVES], &none, set))
            return;
    }
    free_set(set);
}

void shoal_free_spare_stacks(void)
{
    for (unsigned shelf = 0; shelf < SHELVES; shelf++) {
        stack_set *set = take_from(shelf);
        if (set)
            free_set(set);
    }
}
