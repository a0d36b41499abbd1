#include "measure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    SETTLE_MICROSECONDS = 20000, /* until the other contender's threads have stopped spinning */
    SAMPLES_PER_SETTING = 3
};

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("bench: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    exit(3);
}

static double now(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* The seconds of one run. An untimed one comes first, to compile and to wake threads. */
static double sample(const contender *who, const task *job, schedule plan)
{
    (void)usleep(SETTLE_MICROSECONDS);
    who->begin(job);
    who->run(job);
    size_t runs = 0;
    double start = now();
    double elapsed = 0;
    do {
        who->run(job);
        runs++;
        elapsed = now() - start;
    } while (elapsed < plan.sample_seconds);
    if (!who->is_right(job, runs + 1))
        give_up("%s gave a wrong result", who->name);
    return elapsed / (double)runs;
}

static const char *best_setting(const contender *who, task job, schedule plan)
{
    const char *best = NULL;
    double least = 0;
    for (unsigned round = 0; who->settings && round < SAMPLES_PER_SETTING && round < plan.rounds;
         round++) {
        for (const char *const *setting = who->settings(&job); *setting; setting++) {
            job.setting = *setting;
            double seconds = sample(who, &job, plan);
            if (!best || seconds < least) {
                best = *setting;
                least = seconds;
            }
        }
    }
    return best;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Leaves the values sorted. */
static double median(double *values, unsigned count)
{
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

outcome compare(const contender *ours, const contender *peer, task job, schedule plan)
{
    const contender *sides[2] = {ours, peer};
    task jobs[2] = {job, job};
    if (!job.setting)
        jobs[1].setting = best_setting(peer, job, plan);
    double seconds[2][MOST_ROUNDS] = {{0}};
    double ratios[MOST_ROUNDS] = {0};
    for (unsigned round = 0; round < plan.rounds; round++) {
        for (unsigned turn = 0; turn < 2; turn++) {
            unsigned side = (round + turn) % 2;
            seconds[side][round] = sample(sides[side], &jobs[side], plan);
        }
        ratios[round] = seconds[1][round] / seconds[0][round];
    }
    outcome found = {.seconds = {median(seconds[0], plan.rounds), median(seconds[1], plan.rounds)},
                     .ratio = median(ratios, plan.rounds),
                     .setting = jobs[1].setting};
    found.lowest = ratios[0];
    found.highest = ratios[plan.rounds - 1];
    return found;
}
