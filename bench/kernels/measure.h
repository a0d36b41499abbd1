/* Timing shoal against a peer at the same work. */
#ifndef BENCH_KERNELS_MEASURE_H
#define BENCH_KERNELS_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct task {
    int work; /* which of its file's jobs */
    size_t items;
    const char *setting; /* given to both, or else the peer's best, or NULL */
} task;

typedef struct contender {
    const char *name;
    void (*begin)(const task *job); /* untimed: wipes any earlier result */
    void (*run)(const task *job);
    bool (*is_right)(const task *job, size_t runs);  /* after that many runs since `begin` */
    const char *const *(*settings)(const task *job); /* optional: to try, ended by a NULL */
} contender;

typedef struct schedule {
    unsigned rounds;
    double sample_seconds;
} schedule;

typedef struct outcome {
    double seconds[2];      /* the median for a run: ours, then the peer's */
    double ratio;           /* the median of the rounds; above 1, shoal is faster */
    double lowest, highest; /* of those ratios */
    const char *setting;    /* the peer's best */
} outcome;

enum { MOST_ROUNDS = 99 };

/* The two take turns, and every sample is verified. A wrong result ends the program. */
outcome compare(const contender *ours, const contender *peer, task job, schedule plan);

/* Prints the message, and exits with status 3. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
