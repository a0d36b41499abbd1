/* The text that the system compiler reads: the prelude, the program and the trampolines. */
#ifndef SHOAL_DEVICE_CPU_SOURCE_H
#define SHOAL_DEVICE_CPU_SOURCE_H

#include "lang/lang.h"

/* The trampoline of the kernel with this index in its translation. */
#define SHOAL_ENTRY_FORMAT "shoal_entry_%zu"

/* Texts with which the checker runs the threads itself. */
typedef struct shoal_substitutes {
    const char *threads; /* for the prelude's fibers */
    const char *last;    /* follows the prelude */
    const char *program; /* for the translation's text */
    const char *entry;   /* for the prelude's */
} shoal_substitutes;

/* Some consecutive kernels of a program, for one block size. There is one kernel unless a block is
 * one thread. */
typedef struct shoal_variant {
    const shoal_translation *translation;
    size_t first_kernel, kernel_count;
    uint32_t block[3];
    const shoal_substitutes *substitutes; /* or NULL */
} shoal_variant;

/* How many fibers a block runs on: none if its threads can simply run one after another. */
uint32_t shoal_count_fibers(const shoal_variant *variant);

/* For the caller to free; NULL if memory ran out. */
char *shoal_write_source(const shoal_variant *variant);

#endif
