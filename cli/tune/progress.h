/* A search's progress, as one line on standard error, if that is a terminal. */
#ifndef SHOAL_CLI_TUNE_PROGRESS_H
#define SHOAL_CLI_TUNE_PROGRESS_H

#include <shoal/tune.h>

void show_progress(const shoal_tune_report *so_far, double spent, double budget);

/* Clears the line. */
void end_progress(void);

#endif
