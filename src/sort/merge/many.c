/* Merging any number of runs, a cache-sized chunk of output at a time. Each run is divided into
 * strides, and a heap hands those out in the order of their last keys. Once they fill a chunk, the
 * latest such key is its end, and a short search in each run finds what else belongs before it. */
#include "sort/merge/runs.h"

enum {
    SHORTEST_STRIDE = 32, /* so that the heap's share of the work stays small */
    CHUNKS_PER_LEAF = 4   /* passes need two buffers in cache beside the input */
};

/* Of a run's first stride that is yet to be handed out. */
typedef struct stride_end {
    uint64_t rank;
    size_t run;
} stride_end;

typedef struct cursor {
    size_t merged, handed_out;
} cursor;

typedef struct dealer {
    const shoal_sorted_run *runs;
    cursor *cursors;
    stride_end *heap;
    size_t heap_size;
    size_t stride;
    const merge_job *job;
} dealer;

static size_t usual_chunk_keys(size_t count, const merge_job *job)
{
    return max_size(job->sort.limits->leaf_keys / CHUNKS_PER_LEAF, count * SHORTEST_STRIDE);
}

/* The strides handed out fall short of the usual size until the last, and less than one more comes
 * from each run. */
static size_t most_chunk_keys(size_t count, const merge_job *job)
{
    size_t usual = usual_chunk_keys(count, job);
    return 2 * usual + usual / 2;
}

static inline bool comes_before(stride_end a, stride_end b)
{
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.run < b.run));
}

static void sift_down(const dealer *deal, size_t at, stride_end entry)
{
    stride_end *heap = deal->heap;
    const size_t size = deal->heap_size;
    for (size_t child = 2 * at + 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && comes_before(heap[child + 1], heap[child]);
        if (comes_before(entry, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
}

static inline size_t next_boundary(const dealer *deal, size_t run)
{
    return min_size(deal->cursors[run].handed_out + deal->stride, deal->runs[run].n);
}

static stride_end next_stride_end(const dealer *deal, size_t run)
{
    size_t last = next_boundary(deal, run) - 1;
    prefetch_past(deal->runs[run].keys, (last + deal->stride) * deal->job->sort.key_bytes);
    return (stride_end){rank_in_run(deal->job, deal->runs[run], last), run};
}

/* Hands out `wanted` keys or all that are left, and returns the end of the last stride. */
static stride_end hand_out(dealer *deal, size_t wanted)
{
    stride_end last = deal->heap[0];
    for (size_t keys = 0; keys < wanted && deal->heap_size > 0;) {
        last = deal->heap[0];
        size_t boundary = next_boundary(deal, last.run);
        keys += boundary - deal->cursors[last.run].handed_out;
        deal->cursors[last.run].handed_out = boundary;
        bool is_spent = boundary == deal->runs[last.run].n;
        deal->heap_size -= is_spent;
        sift_down(deal, 0,
                  is_spent ? deal->heap[deal->heap_size] : next_stride_end(deal, last.run));
    }
    return last;
}

/* Takes from a run all that comes no later than `last`. */
static shoal_sorted_run take_piece(const dealer *deal, size_t run, stride_end last)
{
    const shoal_sorted_run whole = deal->runs[run];
    cursor *at = &deal->cursors[run];
    size_t first = at->merged;
    at->merged = max_size(at->merged, at->handed_out);
    if (at->merged < whole.n) {
        shoal_sorted_run open =
            slice_run(deal->job, whole, at->merged, next_boundary(deal, run) - 1);
        at->merged += run_keys_before(deal->job, open, last.rank, run < last.run);
    }
    return slice_run(deal->job, whole, first, at->merged);
}

static void merge_in_chunks(const shoal_sorted_run *runs, size_t count, merge_output out,
                            const merge_job *job, shoal_arena scratch)
{
    const size_t chunk_keys = usual_chunk_keys(count, job);
    dealer deal = {.runs = runs, .heap_size = count, .stride = chunk_keys / count, .job = job};
    deal.cursors = arena_take(&scratch, count * sizeof *deal.cursors);
    deal.heap = arena_take(&scratch, count * sizeof *deal.heap);
    shoal_sorted_run *pieces = arena_take(&scratch, count * sizeof *pieces);
    for (size_t run = count; run-- > 0;) {
        deal.cursors[run] = (cursor){0, 0};
        sift_down(&deal, run, next_stride_end(&deal, run));
    }
    while (deal.heap_size > 0) {
        stride_end last = hand_out(&deal, chunk_keys);
        size_t piece_count = 0;
        for (size_t run = 0; run < count; run++) {
            pieces[piece_count] = take_piece(&deal, run, last);
            piece_count += pieces[piece_count].n > 0;
        }
        size_t n = keys_in_runs(pieces, piece_count);
        shoal_merge_chunk(pieces, piece_count, n, out, job, scratch);
        out = output_after(job, out, n);
    }
}

size_t shoal_merge_many_need(size_t n, size_t count, const merge_job *job)
{
    if (count <= 2)
        return 0;
    count = min_size(count, n);
    return arena_bytes(count * sizeof(cursor)) + arena_bytes(count * sizeof(stride_end)) +
           arena_bytes(count * sizeof(shoal_sorted_run)) +
           shoal_merge_chunk_need(min_size(n, most_chunk_keys(count, job)), count, job);
}

void shoal_merge_many(shoal_sorted_run *runs, size_t count, merge_output out, const merge_job *job,
                      shoal_arena scratch)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        runs[kept] = runs[i];
        kept += runs[i].n > 0;
    }
    size_t n = keys_in_runs(runs, kept);
    if (kept <= 2 || n <= most_chunk_keys(kept, job))
        shoal_merge_chunk(runs, kept, n, out, job, scratch);
    else
        merge_in_chunks(runs, kept, out, job, scratch);
}
