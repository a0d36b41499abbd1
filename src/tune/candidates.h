/* What the stages of a search share: the candidates tried so far, and running one. */
#ifndef SHOAL_TUNE_CANDIDATES_H
#define SHOAL_TUNE_CANDIDATES_H

#include "tune/search.h"

enum { MOST_CANDIDATES = 4096, FIRST_LOOKS = 3, MOST_LOOKS = FIRST_LOOKS + 1 };

#define OUTSIDE_THE_SWEEPS UINT64_MAX

typedef struct candidate {
    shoal_candidate shown;
    int64_t values[SHOAL_MAX_SWEEPS];
    uint64_t point;           /* its values' indices, as the digits of one number */
    bool is_expanded;         /* its lines and diagonals have been tried */
    double looks[MOST_LOOKS]; /* its times before the race */
    double least;             /* of those: noise only adds, so it is the fairest of a few */
    double cost;              /* of its latest trial, restoring and comparing included */
    char *reason;
} candidate;

typedef struct search {
    shoal_tune_report report; /* first, since releasing it frees the whole */
    const shoal_search_plan *plan;
    shoal_status status;
    bool is_stopped; /* by a failure or by the caller */
    double start;
    uint64_t random;
    candidate *outsider; /* a reference that is not of the sweeps */
    char *names[SHOAL_MAX_SWEEPS];
    candidate *tried[MOST_CANDIDATES];
} search;

static inline bool is_timed(const candidate *one)
{
    return one->shown.verdict == SHOAL_VERDICT_ACCEPTED && one->shown.runs > 0;
}

/* A new search, or NULL for lack of memory. */
search *shoal_begin_search(const shoal_search_plan *plan);

/* NULL stops the search, for lack of memory. */
candidate *shoal_add_candidate(search *state, uint64_t point, const int64_t *values);

/* As if it had not been tried. It is neither the best nor the reference. */
void shoal_forget_last_candidate(search *state);

/* Whether a trial of `cost` seconds would end within that share of the budget. */
bool shoal_can_afford(const search *state, double share, double cost);

/* One trial. False if it rejected the candidate or failed. */
bool shoal_run_candidate(search *state, candidate *one, double *seconds);

/* Sets what the candidate shows from these times, which it sorts. */
void shoal_summarise(candidate *one, double *times, size_t count);

void shoal_sort_times(double *times, size_t count);

/* Puts `tried` in order: by `least` or else by median, and then the rejected. */
void shoal_rank_candidates(search *state, bool by_least);

/* From 0 up to, but without, `limit`. */
uint64_t shoal_draw_below(uint64_t *random, uint64_t limit);

void shoal_explore(search *state);
void shoal_race(search *state);

#endif
