/* Stacks for the fibers of one block, each with a guard page below it. Sets of them are kept
 * between launches, because making one takes a system call for each stack. */
#ifndef SHOAL_DEVICE_CPU_STACKS_H
#define SHOAL_DEVICE_CPU_STACKS_H

#include "lang/preludes/cpu/abi.h"

/* At least `count` stacks, or NULL. Worker 0 is refused only by the system. The others are also
 * refused once guard pages take up much of the process's allowance of mappings. */
shoal_cpu_stacks *shoal_take_stacks(unsigned count, unsigned worker);
void shoal_return_stacks(shoal_cpu_stacks *stacks, unsigned worker);

void shoal_free_spare_stacks(void);

#endif
