#include "device/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "base/status.h"

/* Not by dl_iterate_phdr, whose lock a child may inherit held. */
shoal_status shoal_check_dynamic(const char *advice)
{
    const ElfW(Phdr) *segments = (const void *)getauxval(AT_PHDR);
    bool has_loader = false;
    for (size_t i = getauxval(AT_PHNUM); i-- > 0;)
        has_loader |= segments[i].p_type == PT_INTERP;
    return has_loader ? SHOAL_OK
                      : shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                                   "a statically linked program can't load %s", advice);
}

void *shoal_open_library(const char *const *names)
{
    void *library = NULL;
    for (; *names && !library; names++)
        library = dlopen(*names, RTLD_NOW | RTLD_LOCAL);
    return library;
}

const char *shoal_find_symbols(void *library, const shoal_symbol *symbols, size_t count,
                               void *functions)
{
    const char *missing = NULL;
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &address, sizeof address);
        if (!address && !missing)
            missing = symbols[i].name;
    }
    return missing;
}
