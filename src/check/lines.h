/* From an address in a module to a line of the source, by the line tables of DWARF 2 to 4. */
#ifndef SHOAL_CHECK_LINES_H
#define SHOAL_CHECK_LINES_H

#include "check/elf.h"

typedef struct shoal_line {
    uint32_t start, end; /* addresses */
    uint32_t file, number;
} shoal_line;

typedef struct shoal_lines {
    shoal_line *lines; /* by address */
    size_t count;
    shoal_line *calls; /* inlined code, with the line that calls it; the outer before the inner */
    size_t call_count;
    char **files;
    size_t file_count;
} shoal_lines;

/* Both read into zeroed `lines`, in this order, and are false if memory ran out. Free the lines
 * either way. */
bool shoal_read_lines(shoal_span file, shoal_lines *lines);
bool shoal_read_inlined_calls(shoal_span file, shoal_lines *lines);
void shoal_free_lines(shoal_lines *lines);

/* NULL if no line has that address. */
const shoal_line *shoal_find_line(const shoal_lines *lines, size_t address);

#endif
