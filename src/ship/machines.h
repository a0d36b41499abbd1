/* The architectures that CPU code can be emitted for, whichever this one is. */
#ifndef SHOAL_SHIP_MACHINES_H
#define SHOAL_SHIP_MACHINES_H

#include <stddef.h>
#include <stdint.h>

#include "device/cpu/processor.h"

typedef struct shoal_relocation_name {
    uint32_t type;
    const char *name;
} shoal_relocation_name;

typedef struct shoal_machine {
    uint16_t number;                                        /* as in an ELF header */
    const char *name;                                       /* for messages */
    const char *macro;                                      /* that its compilers define */
    const char *gcc_flag;                                   /* or NULL */
    uint32_t level_count;                                   /* see shoal_processor */
    const char *const *level_flags[SHOAL_PROCESSOR_LEVELS]; /* each adds to those before */
    const shoal_relocation_name *relocations;               /* ended by one with no name */
} shoal_machine;

/* Both give NULL for one that they don't know. */
const shoal_machine *shoal_find_machine(uint16_t number);
const char *shoal_name_relocation(const shoal_machine *machine, uint32_t type);

#endif
