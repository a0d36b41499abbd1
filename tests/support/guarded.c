#include "support/guarded.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/testing.h"

enum { CANARY = 0xA5, MISALIGNMENT = 3 };

guarded guarded_create(const void *contents, size_t bytes, placement where)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t page_bytes = (bytes + MISALIGNMENT + page - 1) / page * page;
    unsigned char *mapping =
        mmap(NULL, page_bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(mapping, MAP_FAILED);
    unsigned char *pages = mapping + page;
    assert_int_equal(mprotect(pages, page_bytes, PROT_READ | PROT_WRITE), 0);
    memset(pages, CANARY, page_bytes);
    size_t offset = where == AT_START ? 0 : where == AT_END ? page_bytes - bytes : MISALIGNMENT;
    if (contents)
        memcpy(pages + offset, contents, bytes);
    return (guarded){pages + offset, bytes, pages, page_bytes};
}

static void assert_canaries(const unsigned char *from, const unsigned char *end)
{
    if (from < end && (*from != CANARY || memcmp(from, from + 1, (size_t)(end - from) - 1) != 0))
        fail_msg("bytes beside an array were written");
}

void guarded_destroy(guarded memory)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const unsigned char *data = memory.data;
    assert_canaries(memory.pages, data);
    assert_canaries(data + memory.bytes, memory.pages + memory.page_bytes);
    assert_int_equal(munmap(memory.pages - page, memory.page_bytes + 2 * page), 0);
}
