/* The little that the checker reads of a compiled module's file. */
#ifndef SHOAL_CHECK_ELF_H
#define SHOAL_CHECK_ELF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct shoal_span {
    const char *bytes;
    size_t size;
} shoal_span;

/* Empty if the file has no such section. */
shoal_span shoal_elf_section(shoal_span file, const char *name);

/* The end of the addresses that the loaded file takes up. */
size_t shoal_elf_extent(shoal_span file);

/* The address at which its static variables start. They go on to the end. */
size_t shoal_elf_statics(shoal_span file);

/* A thread-local variable. */
typedef struct shoal_elf_variable {
    const char *symbol;
    size_t offset, size;
} shoal_elf_variable;

/* Gives the next one. `*cursor` starts at 0. */
bool shoal_elf_next_variable(shoal_span file, size_t *cursor, shoal_elf_variable *variable);

/* The name that a variable has in the source, as a part of its symbol. */
shoal_span shoal_source_name(const char *symbol);

#endif
