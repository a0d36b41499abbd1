/* One line of progress on standard error, for when that is a terminal. */
#ifndef SHOAL_CLI_STATUS_LINE_H
#define SHOAL_CLI_STATUS_LINE_H

/* A busier terminal would slow the work, and disturb timings. */
#define SECONDS_BETWEEN_STATUSES 0.2

/* Replaces the line. */
__attribute__((format(printf, 1, 2))) void show_status(const char *format, ...);

/* Erases it, if it is shown. */
void clear_status(void);

#endif
