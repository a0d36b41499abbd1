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
    uint32_t block[3];                    /* in an image, 0 stands for any size */
    const shoal_substitutes *substitutes; /* or NULL */
    bool is_shipped;
} shoal_variant;

/* False if a block's threads can simply run one after another. */
bool shoal_runs_on_fibers(const shoal_variant *variant);

/* How many stacks a block of that many threads needs: one for each fiber, or one for the block
 * memory that comes with them, or none. */
uint32_t shoal_count_stacks(const shoal_variant *variant, uint32_t threads);

/* For the caller to free; NULL if memory ran out. */
char *shoal_write_source(const shoal_variant *variant);

#endif
