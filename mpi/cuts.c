/* Finding where each rank's part of the result ends, in the sorted keys of every rank.
 *
 * Rank r is the judge of the end of part r. In each rank's keys it keeps a window that holds the
 * cut. In a round every rank divides that window into blocks, and sends the judge the last key of
 * each. The judge sorts these samples, which tells the place of each in the whole to within a block
 * a rank, and sends back windows about samples / 2 times smaller. Blocks of one key settle the cut.
 *
 * The samples are listed by rank and position, and their sort is stable. So equal keys are told
 * apart just as in the result, and need no care here. */
#include <string.h>

#include "job.h"

enum { SAMPLES_AT_A_JUDGE = 1 << 14, FEWEST_SAMPLES = 32 };

typedef struct window {
    uint64_t low, high;  /* the cut is at one of these, or between them */
    uint64_t is_settled; /* in the windows of all ranks for this cut */
} window;

typedef struct block {
    size_t rank, first, end;
} block;

typedef struct search {
    size_t samples;  /* the most from one window */
    window *own;     /* in this rank's keys, for each judge */
    window *judged;  /* in each rank's keys, for this judge */
    char *sent;      /* room for `samples` keys for each judge */
    char *received;  /* the same from each rank */
    block *blocks;   /* of each sample received */
    uint64_t *order; /* of those samples */
    shoal_options options;
} search;

static search lay_out(const mpi_job *job, layout *memory)
{
    search state = {.samples = min_size(max_size(SAMPLES_AT_A_JUDGE / job->ranks, FEWEST_SAMPLES),
                                        shoal_mpi_current_limits.most_samples)};
    const size_t all_samples = job->ranks * state.samples;
    state.own = take(memory, job->ranks, sizeof *state.own);
    state.judged = take(memory, job->ranks, sizeof *state.judged);
    state.sent = take(memory, all_samples, job->key_size);
    state.received = take(memory, all_samples, job->key_size);
    state.blocks = take(memory, all_samples, sizeof *state.blocks);
    state.order = take(memory, all_samples, sizeof *state.order);
    state.options =
        take_options(job, memory, SHOAL_OPERATION_ARGSORT, all_samples, sizeof *state.order, 0);
    return state;
}

size_t shoal_mpi_cuts_need(const mpi_job *job)
{
    layout memory = {NULL, 0};
    (void)lay_out(job, &memory);
    return memory.used;
}

static size_t block_keys(const search *state, window open)
{
    return max_size((open.high - open.low + state->samples - 1) / state->samples, 1);
}

static void draw_samples(const mpi_job *job, const search *state)
{
    for (size_t judge = 0; judge < job->ranks; judge++) {
        const window open = state->own[judge];
        const size_t step = block_keys(state, open);
        char *sample = state->sent + judge * state->samples * job->key_size;
        for (size_t first = open.low; first < open.high; first += step, sample += job->key_size) {
            const size_t last = min_size(first + step, open.high) - 1;
            memcpy(sample, job->keys + last * job->key_size, job->key_size);
        }
    }
}

/* Closes the gaps between the ranks' samples, notes the block of each, and returns their number. */
static size_t list_samples(const mpi_job *job, const search *state)
{
    size_t count = 0;
    for (size_t rank = 0; rank < job->ranks; rank++) {
        const window open = state->judged[rank];
        const size_t step = block_keys(state, open);
        const size_t before = count;
        for (size_t first = open.low; first < open.high; first += step)
            state->blocks[count++] = (block){rank, first, min_size(first + step, open.high)};
        memmove(state->received + before * job->key_size,
                state->received + rank * state->samples * job->key_size,
                (count - before) * job->key_size);
    }
    return count;
}

/* `goal` keys of all the ranks lie before the cut. */
static shoal_status narrow_windows(const mpi_job *job, const search *state, size_t goal)
{
    const size_t count = list_samples(job, state);
    RETURN_IF_FAILED(
        shoal_argsort(state->received, count, job->type, state->order, SHOAL_U64, &state->options));

    /* Up to and including a sample come `certain` keys, and at most `doubtful` more: those in
     * blocks whose own samples come later. */
    size_t certain = 0;
    size_t doubtful = 0;
    for (size_t rank = 0; rank < job->ranks; rank++) {
        certain += state->judged[rank].low;
        doubtful += block_keys(state, state->judged[rank]) - 1;
    }
    for (size_t i = 0; i < count; i++) {
        const block sampled = state->blocks[state->order[i]];
        window *open = &state->judged[sampled.rank];
        certain += sampled.end - sampled.first;
        if (certain + doubtful <= goal)
            open->low = sampled.end;
        else if (certain > goal)
            open->high = min_size(open->high, sampled.end - 1);
    }
    for (size_t rank = 0; rank < job->ranks; rank++)
        state->judged[rank].is_settled = doubtful == 0;
    return SHOAL_OK;
}

static shoal_status swap_with_all(const mpi_job *job, const void *sent, void *received,
                                  size_t bytes)
{
    return shoal_mpi_status_of(job, MPI_Alltoall(sent, (int)bytes, MPI_BYTE, received, (int)bytes,
                                                 MPI_BYTE, job->communicator));
}

shoal_status shoal_mpi_find_cuts(const mpi_job *job)
{
    layout memory = job->workspace;
    const search state = lay_out(job, &memory);
    size_t goal = 0;
    for (size_t rank = 0; rank < job->ranks; rank++) {
        state.own[rank] = (window){.high = job->n};
        state.judged[rank] = (window){.high = job->counts[rank].brought};
        goal += rank <= job->rank ? job->counts[rank].wanted : 0;
    }
    memset(state.sent, 0, job->ranks * state.samples * job->key_size);

    /* Every rank hears from every judge, so all stop after the same round. */
    for (size_t settled = 0; settled < job->ranks;) {
        draw_samples(job, &state);
        RETURN_IF_FAILED(
            swap_with_all(job, state.sent, state.received, state.samples * job->key_size));
        RETURN_IF_FAILED(narrow_windows(job, &state, goal));
        RETURN_IF_FAILED(swap_with_all(job, state.judged, state.own, sizeof(window)));
        settled = 0;
        for (size_t judge = 0; judge < job->ranks; judge++)
            settled += state.own[judge].is_settled;
    }
    job->cuts[0] = 0;
    for (size_t judge = 0; judge < job->ranks; judge++)
        job->cuts[judge + 1] = state.own[judge].low;
    return SHOAL_OK;
}
