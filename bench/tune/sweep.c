#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TARGET 1.1
#define HOPELESS 3.0 /* times the best: no further round can save it */

enum { ROUNDS = 7, FINALISTS = 6, FINAL_ROUNDS = 51, FAILED = 3 };

static void stop(const char *message)
{
    (void)fprintf(stderr, "bench-tune: %s\n", message);
    exit(FAILED);
}

void must(shoal_status status)
{
    if (status != SHOAL_OK)
        stop(shoal_last_error());
}

void *allocate(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory)
        stop("out of memory");
    return memory;
}

void verify(shoal_queue *queue, shoal_buffer *buffer, const void *expected, size_t bytes)
{
    void *found = allocate(bytes);
    must(shoal_buffer_read(queue, buffer, 0, found, bytes));
    must(shoal_queue_wait(queue));
    if (memcmp(found, expected, bytes) != 0)
        stop("a result is wrong");
    free(found);
}

double seconds_since(shoal_queue *queue, shoal_mark *start)
{
    shoal_mark *end = NULL;
    double seconds = 0;
    must(shoal_queue_mark(queue, &end));
    must(shoal_queue_wait(queue));
    must(shoal_mark_seconds(start, end, &seconds));
    shoal_mark_release(start);
    shoal_mark_release(end);
    return seconds;
}

uint32_t *random_words(size_t count)
{
    uint32_t *words = allocate(count * sizeof *words);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[i] = (uint32_t)(state >> 32);
    }
    return words;
}

static double median(double *times, size_t count)
{
    must(shoal_sort(times, count, SHOAL_F64, NULL));
    return times[count / 2];
}

/* The candidates' indices, by their median times. The caller frees them. */
static uint64_t *rank_all(const contest *entry)
{
    double(*times)[ROUNDS] = allocate(entry->count * sizeof *times);
    double *medians = allocate(entry->count * sizeof *medians);
    for (size_t i = 0; i < entry->count; i++)
        entry->time(entry->context, i);
    double least = 0;
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < entry->count; i++) {
            if (round >= 2 && times[i][0] > HOPELESS * least)
                continue;
            double time = times[i][round] = entry->time(entry->context, i);
            least = least == 0 || time < least ? time : least;
            medians[i] = median(times[i], round + 1);
        }
    }
    uint64_t *order = allocate(entry->count * sizeof *order);
    must(shoal_argsort(medians, entry->count, SHOAL_F64, order, SHOAL_U64, NULL));
    free(times);
    free(medians);
    return order;
}

/* The first of many medians is a lucky one, so the leaders are timed afresh beside the pick. */
bool judge(const contest *entry)
{
    uint64_t *order = rank_all(entry);
    size_t finalists[FINALISTS + 2] = {entry->pick, 0};
    size_t count = 2;
    for (size_t i = 0; i < entry->count && i < FINALISTS; i++)
        if (order[i] != entry->pick && order[i] != 0)
            finalists[count++] = order[i];
    free(order);

    double times[FINALISTS + 2][FINAL_ROUNDS];
    for (size_t round = 0; round < FINAL_ROUNDS; round++)
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (turn + round) % count;
            times[i][round] = entry->time(entry->context, finalists[i]);
        }
    double medians[FINALISTS + 2];
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        medians[i] =
            i > 0 && finalists[i] == entry->pick ? medians[0] : median(times[i], FINAL_ROUNDS);
        best = medians[i] < medians[best] ? i : best;
    }

    char picked[NAME_BYTES];
    char fastest[NAME_BYTES];
    entry->name(entry->context, entry->pick, picked);
    entry->name(entry->context, finalists[best], fastest);
    double ratio = medians[0] / medians[best];
    printf("| %s | %s | %zu in %.1f s | %zu | %s | %s | %.2fx | %.3f | %.2f, %s |\n", entry->work,
           entry->device, entry->report->candidate_count, entry->report->seconds, entry->count,
           picked, fastest, medians[1] / medians[0], ratio, TARGET,
           ratio <= TARGET ? "met" : "MISSED");
    (void)fflush(stdout);
    return ratio <= TARGET;
}
