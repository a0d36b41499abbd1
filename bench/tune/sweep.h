/* An exhaustive sweep, which shares no code with the tuner, and the rows of the report. */
#ifndef BENCH_TUNE_SWEEP_H
#define BENCH_TUNE_SWEEP_H

#include <shoal/shoal.h>

enum { NAME_BYTES = 64 };

typedef struct contest {
    const char *work, *device;
    size_t count; /* of candidates; the first is the untuned one */
    size_t pick;
    const shoal_tune_report *report;
    /* Runs a candidate, verifies its result, and returns its seconds. */
    double (*time)(void *context, size_t index);
    void (*name)(void *context, size_t index, char text[NAME_BYTES]);
    void *context;
} contest;

/* Times every candidate, and prints a row. Says whether the pick is within the target. */
bool judge(const contest *entry);

/* Each ends the program with a message, unless all is well. */
void must(shoal_status status);
void *allocate(size_t bytes);
void verify(shoal_queue *queue, shoal_buffer *buffer, const void *expected, size_t bytes);

/* The device's time since `start`, which it releases. */
double seconds_since(shoal_queue *queue, shoal_mark *start);

/* The same for every run. The caller frees them. */
uint32_t *random_words(size_t count);

/* These return how many picks missed the target. */
int judge_kernels(shoal_device *device);
int judge_sorts(shoal_device *device, bool has_all);

#endif
