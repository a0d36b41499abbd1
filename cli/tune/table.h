/* One search's report on standard output: as a table and a plot, or as JSON. */
#ifndef SHOAL_CLI_TUNE_TABLE_H
#define SHOAL_CLI_TUNE_TABLE_H

#include <shoal/tune.h>

typedef struct cell {
    char text[128];
} cell;

typedef struct search_view {
    const shoal_tune_report *report;
    const char *const *names; /* of the sweeps */
    cell (*spell)(const void *context, size_t sweep, int64_t value);
    /* Prints the JSON members that say which candidate this is. */
    void (*print_settings)(const void *context, const int64_t *values);
    const void *context;
} search_view;

/* "1.25 ms" */
cell time_cell(double seconds);

/* A bar whose length is that share of the longest's, and the end of the line. */
void print_bar(double share);

void print_search(const search_view *view);

/* As members that continue an open object, whose own are indented so. */
void print_search_json(const search_view *view, const char *indent);

#endif
