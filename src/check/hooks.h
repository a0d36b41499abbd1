/* How a checked kernel reaches the checker.
 *
 * The kernel is compiled with -fsanitize=thread but linked without it, which leaves a call before
 * every access. Each such function, and each of preludes/threads.h, is a jump through the
 * shoal_switchboard in the kernel's module. */
#ifndef SHOAL_CHECK_HOOKS_H
#define SHOAL_CHECK_HOOKS_H

#include <stddef.h>
#include <stdint.h>

#define SHOAL_SWITCHBOARD "shoal_switchboard"

enum {
    SHOAL_MOST_HOOKS = 160,
    SHOAL_ARRAY_SHIFT = 17 /* __shared__ arrays start on multiples of two to this power */
};

typedef void shoal_any_function(void);

typedef struct shoal_switchboard {
    uint32_t thread[3], block[3], block_size[3], grid[3];
    uint32_t rank, threads;
    char *dynamic;
    shoal_any_function *volatile step; /* at the start of each basic block, once time is up */
    shoal_any_function *hooks[SHOAL_MOST_HOOKS];
} shoal_switchboard;

typedef struct shoal_hook {
    const char *name;             /* as the kernel calls it */
    shoal_any_function *function; /* NULL to do nothing */
} shoal_hook;

/* In the order of the switchboard; NULL past the last. */
const shoal_hook *shoal_hook_at(size_t index);

#endif
