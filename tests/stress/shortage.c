#include "shortage.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CALLER ((uintptr_t)__builtin_return_address(0))

enum { MOST_FILES = 256, LEAST_ALIGNMENT = 16 };

void *__libc_memalign(size_t alignment, size_t bytes);
void __libc_free(void *block);

typedef struct code_range {
    uintptr_t start, end;
} code_range;

static code_range program, loader;
static const char *note;
static atomic_long blocks, mapped_bytes;

/* Shared with children, since a check runs in one. */
static struct {
    _Atomic shortage_kind kind;
    atomic_size_t first, last, count;
    atomic_bool has_refused;
} * plan;

static bool is_in(code_range range, uintptr_t address)
{
    return address >= range.start && address < range.end;
}

static bool is_numbered(uintptr_t caller)
{
    return plan && (plan->kind == OF_OWN_MEMORY ? is_in(program, caller) : !is_in(loader, caller));
}

static bool refuses(size_t number)
{
    if (number < plan->first || number > plan->last)
        return false;
    if (!atomic_exchange(&plan->has_refused, true) && note)
        (void)close(creat(note, S_IRUSR | S_IWUSR));
    errno = ENOMEM;
    return true;
}

static bool refuses_memory(uintptr_t caller)
{
    return is_numbered(caller) && plan->kind <= OF_OWN_MEMORY && refuses(++plan->count);
}

/* It stands just before each block. */
typedef struct label {
    size_t bytes;
    uint32_t offset;
    bool is_counted;
} label;

static void *allocate(size_t alignment, size_t bytes, uintptr_t caller)
{
    if (refuses_memory(caller) || (plan && plan->kind == OF_SIZES && refuses(bytes)))
        return NULL;
    size_t offset = alignment > LEAST_ALIGNMENT ? alignment : LEAST_ALIGNMENT;
    char *start = bytes <= PTRDIFF_MAX ? __libc_memalign(offset, offset + bytes) : NULL;
    if (!start)
        return NULL;
    label *own = (label *)(start + offset) - 1;
    *own = (label){bytes, (uint32_t)offset, is_numbered(caller)};
    blocks += own->is_counted;
    return start + offset;
}

static void own_free(void *block)
{
    if (!block)
        return;
    const label *own = (label *)block - 1;
    blocks -= own->is_counted;
    __libc_free((char *)block - own->offset);
}

static size_t own_malloc_usable_size(void *block)
{
    return block ? ((label *)block)[-1].bytes : 0;
}

static void *own_malloc(size_t bytes)
{
    return allocate(0, bytes, CALLER);
}

static void *own_calloc(size_t count, size_t size)
{
    size_t bytes = 0;
    void *block = __builtin_mul_overflow(count, size, &bytes) ? NULL : allocate(0, bytes, CALLER);
    return block ? memset(block, 0, bytes) : NULL;
}

static void *own_realloc(void *old, size_t bytes)
{
    void *block = allocate(0, bytes, CALLER);
    if (block && old) {
        size_t had = own_malloc_usable_size(old);
        memcpy(block, old, had < bytes ? had : bytes);
        own_free(old);
    }
    return block;
}

static void *own_aligned_alloc(size_t alignment, size_t bytes)
{
    return allocate(alignment, bytes, CALLER);
}

static int own_posix_memalign(void **block, size_t alignment, size_t bytes)
{
    *block = allocate(alignment, bytes, CALLER);
    return *block ? 0 : ENOMEM;
}

static void *own_mmap(void *place, size_t bytes, int protection, int flags, int file, off_t offset)
{
    if (refuses_memory(CALLER))
        return MAP_FAILED;
    void *start = (void *)syscall(SYS_mmap, place, bytes, protection, flags, file, offset);
    if (start != MAP_FAILED && !(flags & MAP_FIXED) && is_numbered(CALLER))
        mapped_bytes += (long)bytes;
    return start;
}

static int own_munmap(void *start, size_t bytes)
{
    if (is_numbered(CALLER))
        mapped_bytes -= (long)bytes;
    return (int)syscall(SYS_munmap, start, bytes);
}

static __typeof__(pthread_create) *create_thread;

static int own_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*routine)(void *), void *argument)
{
    if (plan->kind == OF_THREADS && refuses(++plan->count))
        return EAGAIN;
    return create_thread(thread, attributes, routine, argument);
}

#define STAND_IN(name, own)                                                                        \
    __typeof__(name) name __attribute__((alias(#own))) /* NOLINT(bugprone-macro-parentheses) */
STAND_IN(malloc_usable_size, own_malloc_usable_size);
STAND_IN(free, own_free);
STAND_IN(malloc, own_malloc);
STAND_IN(calloc, own_calloc);
STAND_IN(realloc, own_realloc);
STAND_IN(aligned_alloc, own_aligned_alloc);
STAND_IN(memalign, own_aligned_alloc);
STAND_IN(posix_memalign, own_posix_memalign);
STAND_IN(mmap, own_mmap);
STAND_IN(munmap, own_munmap);
STAND_IN(pthread_create, own_pthread_create);

void begin_shortage(shortage_kind kind, size_t first, size_t last)
{
    plan->kind = kind;
    plan->count = 0;
    plan->has_refused = false;
    plan->first = first;
    plan->last = last;
}

bool end_shortage(void)
{
    plan->first = SIZE_MAX;
    return plan->has_refused;
}

holdings count_holdings(void)
{
    holdings held = {blocks, mapped_bytes, 0};
    for (int file = 0; file < MOST_FILES; file++)
        held.files += fcntl(file, F_GETFD) >= 0;
    return held;
}

/* The program is listed first. */
static int find_code(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size, (void)context;
    code_range range = {object->dlpi_addr, 0};
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_LOAD)
            range.end = range.start + object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
    if (!program.end)
        program = range;
    if (range.start == getauxval(AT_BASE))
        loader = range;
    return 0;
}

__attribute__((constructor)) static void start(void)
{
    memcpy(&create_thread, &(void *){dlsym(RTLD_NEXT, "pthread_create")}, sizeof create_thread);
    (void)dl_iterate_phdr(find_code, NULL);
    plan = mmap(NULL, sizeof *plan, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    char *asked = getenv("SHORTAGE");
    if (!asked)
        return;
    note = getenv("SHORTAGE_NOTE");
    (void)unsetenv("LD_PRELOAD"); /* a compiler that the program starts is not on trial */
    shortage_kind kind = (shortage_kind)strtoul(asked, &asked, 10);
    size_t first = strtoul(asked, &asked, 10);
    begin_shortage(kind, first, strtoul(asked, NULL, 10));
}
