/* Compiled objects as assembly inside a C file: their bytes, and their relocations for the linker.
 *
 * So the code is that of shoal's own compiler flags, whatever the file is compiled with; it may
 * come from C++; and it is linked like any other, where debuggers and profilers find it.
 *
 * Every symbol becomes local. A thread runs one kernel at a time, and nothing in thread-local
 * storage lasts from one to the next, so the objects all lay theirs over the same bytes. */
#ifndef SHOAL_SHIP_ASSEMBLY_H
#define SHOAL_SHIP_ASSEMBLY_H

#include "device/image.h"
#include "ship/machines.h"
#include "ship/stream.h"

typedef struct shoal_object {
    char *bytes; /* of an ELF file */
    size_t size;
} shoal_object;

/* Of the table of a part's functions, which follows the image's name. */
#define SHOAL_FUNCTIONS_SUFFIX "_shoal_functions"

shoal_status shoal_machine_of(shoal_object object, const shoal_machine **machine);

/* Writes one object for each module, and sets the modules' storage. */
shoal_status shoal_put_assembly(shoal_stream *out, const char *name, const shoal_object *objects,
                                shoal_shipped_module *modules, size_t count);

#endif
