#include "device/library.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "base/status.h"

/* The first object is the program. */
static int find_loader(struct dl_phdr_info *object, size_t size, void *has_loader)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        *(bool *)has_loader |= object->dlpi_phdr[i].p_type == PT_INTERP;
    return 1;
}

shoal_status shoal_check_dynamic(const char *advice)
{
    bool has_loader = false;
    (void)dl_iterate_phdr(find_loader, &has_loader);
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
