/* The texts that make a program a checked one. Each is for the caller to free, or NULL if memory
 * ran out. */
#ifndef SHOAL_CHECK_TEXT_H
#define SHOAL_CHECK_TEXT_H

/* Defines the switchboard and the hooks, and then has preludes/last.h. */
char *shoal_write_checked_prelude(void);

/* The program, telling of each `return;` but those that end a function anyway. */
char *shoal_mark_returns(const char *program);

#endif
