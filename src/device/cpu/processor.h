/* What the CPU device needs to know of the processor. */
#ifndef SHOAL_DEVICE_CPU_PROCESSOR_H
#define SHOAL_DEVICE_CPU_PROCESSOR_H

#include <stdint.h>

enum { SHOAL_MOST_PROCESSOR_FLAGS = 16 };

/* What an image's code may use: on x86-64, AVX2 comes with FMA and LZCNT. Elsewhere it is 0. */
enum { SHOAL_LEVEL_AVX2 = 1, SHOAL_LEVEL_AVX512 = 2, SHOAL_PROCESSOR_LEVELS };

typedef struct shoal_processor {
    char name[64];
    uint32_t level;
    /* Compiler flags for the instructions that it has and SHOAL_ISA allows, ended by a NULL. They
     * are spelled out, so that unlike -march=native they can be part of a cache key. */
    const char *flags[SHOAL_MOST_PROCESSOR_FLAGS];
} shoal_processor;

const shoal_processor *shoal_get_processor(void);

/* Rounding, flushing to zero, traps and their flags. */
typedef struct shoal_float_state {
    uint64_t control, status;
} shoal_float_state;

/* Gives this thread the default state, and returns the one to restore. */
shoal_float_state shoal_reset_float_state(void);
void shoal_restore_float_state(shoal_float_state state);

#endif
