/* Choosing, from a sample, a classifier that gives buckets of even size. For floats, the zeros get
 * a bucket to themselves, and so do the NaNs; the distribution keeps those two in input order. */
#ifndef SHOAL_SORT_WORDS_PLAN_H
#define SHOAL_SORT_WORDS_PLAN_H

#include "sort/blocks.h"
#include "sort/words/classify.h"
#include "sort/words/quicksort.h"

enum {
    FEWEST_BUCKETS = 16,
    USUAL_BUCKETS = 256, /* with more, the buffers' ends no longer stay in the first cache */
    MOST_BUCKETS = 1024,
    EXTRA_BUCKETS = 4, /* for zeros and NaNs, and what they cut in two */
    SAMPLES_PER_BUCKET = 32,
    SAMPLE_RUN = 4, /* neighbours come with the same cache miss */
    PREVIEW_SAMPLES = 512,
    CELLS_PER_BUCKET = 16,
    FINE_CELLS_PER_BUCKET = 256, /* for keys in a few far clusters, which touch few of them */
    TRIMMED_SHARE = 256 /* one in this many, at each end, may lie outside the cells' range */
};

typedef struct plan {
    classifier by;
    size_t bucket_count;
    size_t zero_bucket, nan_bucket;
} plan;

/* The memory that a plan is made in, and refers to. */
typedef struct planner {
    word *sample;
    word *sorted;
    uint16_t *buckets;
    size_t sample_count;
    size_t wanted_buckets;
} planner;

/* A power of two. More than usual only where that saves a second distribution. */
static size_t buckets_wanted(size_t n, const shoal_sort_limits *limits)
{
    size_t for_small_buckets = min_size(n / limits->bucket_keys, USUAL_BUCKETS);
    size_t for_one_level = min_size(n / (limits->leaf_keys / 4), MOST_BUCKETS);
    size_t wanted = max_size(max_size(for_small_buckets, for_one_level), FEWEST_BUCKETS);
    return (size_t)1 << (bit_width(wanted) - 1);
}

static inline size_t most_cells(size_t buckets)
{
    return (buckets * FINE_CELLS_PER_BUCKET + 2) * CELL_SIGNS;
}

static size_t planner_bytes(size_t buckets)
{
    return 2 * arena_bytes(buckets * SAMPLES_PER_BUCKET * sizeof(word)) +
           arena_bytes(most_cells(buckets) * sizeof(uint16_t));
}

static planner create_planner(size_t buckets, shoal_arena *arena)
{
    planner space = {.sample = arena_take(arena, buckets * SAMPLES_PER_BUCKET * sizeof(word))};
    space.sorted = arena_take(arena, buckets * SAMPLES_PER_BUCKET * sizeof(word));
    space.buckets = arena_take(arena, most_cells(buckets) * sizeof(uint16_t));
    return space;
}

/* Sorts the codes of `count` keys from all over the sample. */
static void sort_sample(planner *space, codec map, size_t count)
{
    size_t step = space->sample_count / count;
    for (size_t i = 0; i < count; i++)
        space->sorted[i] = encode(map, space->sample[i * step]);
    sort_codes(space->sorted, count, ANY_CODE);
}

/* Draws the sample, and leaves PREVIEW_SAMPLES of its codes in `sorted`. */
static void take_sample(planner *space, const stored_word *keys, size_t n, codec map,
                        size_t buckets)
{
    space->wanted_buckets = buckets;
    space->sample_count = space->wanted_buckets * SAMPLES_PER_BUCKET;
    draw_sample(keys, n, space->sample, space->sample_count, SAMPLE_RUN);
    sort_sample(space, map, PREVIEW_SAMPLES);
}

static inline bounds trimmed_range(const word *sorted, size_t count)
{
    return (bounds){sorted[count / TRIMMED_SHARE], sorted[count - 1 - count / TRIMMED_SHARE]};
}

/* Of the numbers other than zero. */
static bounds range_of_magnitudes(const planner *space, codec map)
{
    word *magnitudes = space->sorted;
    size_t count = 0;
    for (size_t i = 0; i < PREVIEW_SAMPLES; i++) {
        word magnitude = magnitudes[count] = decode(map, space->sorted[i]) & MAGNITUDE_MASK;
        count += magnitude != 0 && magnitude <= map.infinity;
    }
    if (count == 0)
        magnitudes[count++] = map.infinity;
    sort_codes(magnitudes, count, ANY_CODE);
    return trimmed_range(magnitudes, count);
}

/* Gives out buckets to cells that are visited in sorted order. */
typedef struct dealer {
    uint16_t *cells; /* on the way in a count of samples; on the way out a bucket */
    size_t first_bucket;
    size_t samples_seen;
    size_t samples_cramped; /* in cells that make large buckets */
    size_t samples_crowded; /* in cells that make huge ones */
} dealer;

static inline size_t current_bucket(const dealer *deal)
{
    return deal->first_bucket + deal->samples_seen / SAMPLES_PER_BUCKET;
}

static void deal_cells(dealer *deal, size_t first, size_t count, size_t step, bool backwards)
{
    enum { CRAMPED = 2 * SAMPLES_PER_BUCKET, CROWDED = 8 * SAMPLES_PER_BUCKET };
    for (size_t i = 0; i < count; i++) {
        uint16_t *cell = &deal->cells[first + (backwards ? count - 1 - i : i) * step];
        size_t samples = *cell;
        /* Going by the cell's middle gives a heavy one a bucket of its own. */
        deal->samples_seen += samples / 2;
        *cell = (uint16_t)current_bucket(deal);
        deal->samples_seen += samples - samples / 2;
        deal->samples_cramped += samples > CRAMPED ? samples : 0;
        deal->samples_crowded += samples > CROWDED ? samples : 0;
    }
}

static void deal_float_cells(plan *result, dealer *deal, size_t steps, bool nan_first)
{
    size_t early_sign = !is_descending(result->by.map);
    deal->first_bucket = nan_first;
    deal_cells(deal, CELL_SIGNS + early_sign, steps, CELL_SIGNS, true);
    result->zero_bucket = current_bucket(deal) + 1;
    deal->first_bucket += 2;
    deal_cells(deal, CELL_SIGNS + !early_sign, steps, CELL_SIGNS, false);
    result->nan_bucket = nan_first ? 0 : current_bucket(deal) + 1;
    deal->first_bucket += !nan_first;
    for (size_t sign = 0; sign < CELL_SIGNS; sign++) {
        deal->cells[sign] = (uint16_t)result->zero_bucket;
        deal->cells[(steps + 1) * CELL_SIGNS + sign] = (uint16_t)result->nan_bucket;
    }
}

static dealer deal_buckets(plan *result, const planner *space, size_t cells_per_bucket,
                           bool nan_first)
{
    classifier *by = &result->by;
    bool is_float = by->map.infinity;
    const word span = by->range.high - by->range.low;
    by->shift = shift_to_fit(span, bit_width(space->wanted_buckets * cells_per_bucket) - 1);
    size_t steps = count_steps(by);
    dealer deal = {.cells = space->buckets};
    memset(deal.cells, 0, (steps + 2) * CELL_SIGNS * sizeof *deal.cells);
    for (size_t first = 0; first < space->sample_count; first += CLASSIFY_CHUNK) {
        word cells[CLASSIFY_CHUNK];
        find_cells(by, space->sample + first, CLASSIFY_CHUNK, cells);
        for (size_t i = 0; i < CLASSIFY_CHUNK; i++)
            deal.cells[cells[i]]++;
    }
    if (is_float)
        deal_float_cells(result, &deal, steps, nan_first);
    else
        deal_cells(&deal, 0, steps, 1, false);
    result->bucket_count = current_bucket(&deal) + 1;
    return deal;
}

/* False if too many keys would share a few cells. */
static bool plan_by_cells(plan *result, const planner *space, bool nan_first)
{
    const codec map = result->by.map;
    result->by.kind = map.infinity ? BY_FLOAT_CELL : BY_INTEGER_CELL;
    result->by.range = map.infinity ? range_of_magnitudes(space, map)
                                    : trimmed_range(space->sorted, PREVIEW_SAMPLES);
    dealer deal = deal_buckets(result, space, CELLS_PER_BUCKET, nan_first);
    if (deal.samples_cramped > space->sample_count / 4 && result->by.shift > 0)
        deal = deal_buckets(result, space, FINE_CELLS_PER_BUCKET, nan_first);
    return deal.samples_crowded < space->sample_count / 3 * 2;
}

/* A splitter is the last code of its bucket. Leaves them in `sample`, sorted and distinct. */
static size_t choose_splitters(const planner *space, codec map, bool nan_first)
{
    enum { FLOAT_SPLITTERS = 3 };
    const word first_number = zero_code(map) - map.infinity;
    const word last_number = zero_code(map) + 1 + map.infinity;
    word *splitters = space->sample;
    size_t count = 0;
    size_t most = space->wanted_buckets - 1 - FLOAT_SPLITTERS;
    size_t step = space->sample_count / (most + 1);
    for (size_t i = 1; i <= most; i++) {
        word code = space->sorted[i * step];
        /* A code that is drawn twice gets a bucket of its own. */
        if (code == space->sorted[(i - 1) * step] && code > 0 && i > 1)
            code--;
        if (!map.infinity || (code >= first_number && code < last_number && code != zero_code(map)))
            splitters[count++] = code;
    }
    if (map.infinity) {
        splitters[count++] = zero_code(map) - 1;
        splitters[count++] = zero_code(map) + 1;
        splitters[count++] = nan_first ? first_number - 1 : last_number;
    }
    sort_codes(splitters, count, ANY_CODE);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        if (splitters[i] != splitters[distinct - 1])
            splitters[distinct++] = splitters[i];
    return distinct;
}

static void plan_by_splitters(plan *result, planner *space, bool nan_first)
{
    classifier *by = &result->by;
    sort_sample(space, by->map, space->sample_count);
    size_t count = choose_splitters(space, by->map, nan_first);
    const word *splitters = space->sample;

    by->kind = BY_SPLITTERS;
    by->search_levels = bit_width(count);
    by->splitters = space->sorted;
    size_t leaves = (size_t)1 << by->search_levels;
    for (size_t node = 1; node < leaves; node++) {
        size_t in_order = ((2 * node + 1) << (by->search_levels - bit_width(node))) - leaves - 1;
        space->sorted[node] = in_order < count ? splitters[in_order] : WORD_MAX;
    }
    for (size_t bucket = 0; bucket <= count; bucket++)
        space->buckets[leaves + bucket] = (uint16_t)bucket;
    result->bucket_count = count + 1;
    if (by->map.infinity) {
        for (result->zero_bucket = 0; splitters[result->zero_bucket] < zero_code(by->map);)
            result->zero_bucket++;
        result->nan_bucket = nan_first ? 0 : count;
    }
}

static inline plan empty_plan(const planner *space, codec map)
{
    return (plan){.by = {.map = map, .buckets = space->buckets},
                  .zero_bucket = NO_BUCKET,
                  .nan_bucket = NO_BUCKET};
}

/* After take_sample. */
static plan make_plan(planner *space, codec map, bool nan_first)
{
    plan result = empty_plan(space, map);
    if (!plan_by_cells(&result, space, nan_first))
        plan_by_splitters(&result, space, nan_first);
    return result;
}

#endif
