/* Merging the pieces into the caller's arrays, front to back. A step goes as far as the first end
 * of a page that any piece runs on beyond, after moving away the pages that it would overwrite. */
#include "pages.h"

typedef struct merger {
    const mpi_job *job;
    pager *pages;
    shoal_sorted_run *runs; /* what this step takes from each rank's piece */
    shoal_options options;
} merger;

/* The last key that a step takes, and the rank that it came from. With no key, a step takes all. */
typedef struct limit {
    const void *key;
    size_t rank;
} limit;

static merger lay_out(const mpi_job *job, layout *memory)
{
    merger state = {.job = job};
    state.runs = take(memory, job->ranks, sizeof *state.runs);
    state.options =
        take_options(job, memory, SHOAL_OPERATION_MERGE, job->wanted, job->value_size, job->ranks);
    return state;
}

size_t shoal_mpi_merge_need(const mpi_job *job)
{
    layout memory = {NULL, 0};
    (void)lay_out(job, &memory);
    return memory.used;
}

/* Shortens a rank's run to the keys that come no later than `last`. */
static shoal_status trim(const merger *state, size_t rank, limit last)
{
    shoal_sorted_run *run = &state->runs[rank];
    if (!last.key || rank == last.rank || run->n == 0)
        return SHOAL_OK;
    const shoal_side side = rank < last.rank ? SHOAL_AFTER_EQUAL : SHOAL_BEFORE_EQUAL;
    uint64_t count = 0;
    RETURN_IF_FAILED(shoal_search(run->keys, run->n, state->job->type, last.key, 1, side, &count,
                                  SHOAL_U64, &state->options));
    run->n = count;
    return SHOAL_OK;
}

static shoal_status choose_runs(const merger *state)
{
    const mpi_job *job = state->job;
    limit last = {NULL, 0};
    for (size_t rank = 0; rank < job->ranks; rank++) {
        const span piece = state->pages->pieces[rank];
        const shoal_sorted_run in_page = state->runs[rank] = shoal_mpi_locate(state->pages, piece);
        RETURN_IF_FAILED(trim(state, rank, last));
        if (state->runs[rank].n == in_page.n && in_page.n < piece.end - piece.first)
            last = (limit){item_at(in_page.keys, in_page.n - 1, job->key_size), rank};
    }
    /* The later ranks have met the final limit already. */
    for (size_t rank = 0; rank < last.rank; rank++)
        RETURN_IF_FAILED(trim(state, rank, last));
    return SHOAL_OK;
}

static span span_taken(const merger *state, size_t rank)
{
    const size_t first = state->pages->pieces[rank].first;
    return (span){first, first + state->runs[rank].n};
}

/* Merges the runs into the positions from `first` up to `end`. */
static shoal_status merge_runs(const merger *state, size_t first, size_t end)
{
    const mpi_job *job = state->job;
    const shoal_sorted_run out = slice(job, callers_arrays(job), first, end);
    if (state->runs[job->rank].keys == out.keys && state->runs[job->rank].n == out.n)
        return SHOAL_OK;
    shoal_mpi_vacate(state->pages, first, end);
    for (size_t rank = 0; rank < job->ranks; rank++)
        state->runs[rank] = shoal_mpi_locate(state->pages, span_taken(state, rank));
    return shoal_merge(state->runs, job->ranks, job->type, (void *)out.keys, (void *)out.values,
                       job->value_size, &state->options);
}

shoal_status shoal_mpi_merge(const mpi_job *job, pager *pages, layout memory)
{
    merger state = lay_out(job, &memory);
    state.pages = pages;
    for (size_t first = 0, end = 0; first < job->wanted; first = end) {
        RETURN_IF_FAILED(choose_runs(&state));
        for (size_t rank = 0; rank < job->ranks; rank++)
            end += state.runs[rank].n;
        RETURN_IF_FAILED(merge_runs(&state, first, end));
        for (size_t rank = 0; rank < job->ranks; rank++) {
            const span taken = span_taken(&state, rank);
            shoal_mpi_release(pages, taken);
            pages->pieces[rank].first = taken.end;
        }
    }
    return SHOAL_OK;
}
