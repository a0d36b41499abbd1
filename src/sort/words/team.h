/* The threads of one sort, and the scratch that each of them owns. */
#ifndef SHOAL_SORT_WORDS_TEAM_H
#define SHOAL_SORT_WORDS_TEAM_H

#include "sort/words/leaf.h"
#include "sort/words/plan.h"

typedef struct member {
    planner space;
    shoal_arena bucket_starts; /* a list for each nested distribution that this member leads */
    shoal_arena leaf_scratch;
    tally counted;
} member;

/* Member 0 leads. Each member can also work alone, as a team of one. */
typedef struct team {
    const shoal_sort_job *job;
    member *members;
    shoal_stripe *stripes;
    unsigned size;
    const stored_word *all_keys;
    shoal_label *all_labels;
} team;

static inline size_t starts_bytes(size_t buckets)
{
    return (buckets + EXTRA_BUCKETS + 1) * sizeof(size_t);
}

static inline size_t member_leaf_bytes(size_t n, const shoal_sort_limits *limits)
{
    return max_size(leaf_scratch_bytes(limits->leaf_keys), tally_scratch_bytes(n));
}

static inline size_t label_bytes(size_t n)
{
    return n / (BLOCK_BYTES / sizeof(word)) * sizeof(shoal_label);
}

static size_t team_scratch_bytes(size_t n, unsigned threads, const shoal_sort_limits *limits)
{
    size_t buckets = buckets_wanted(n, limits);
    size_t each = planner_bytes(buckets) + shoal_stripe_bytes(buckets + EXTRA_BUCKETS) +
                  arena_bytes(limits->distributions * arena_bytes(starts_bytes(buckets))) +
                  arena_bytes(member_leaf_bytes(n, limits));
    return arena_bytes(label_bytes(n)) + arena_bytes(threads * sizeof(member)) +
           arena_bytes(threads * sizeof(shoal_stripe)) + threads * each;
}

/* `scratch` has team_scratch_bytes for the job's threads. */
static team create_team(const stored_word *keys, size_t n, const shoal_sort_job *job,
                        shoal_arena scratch)
{
    const shoal_sort_limits *limits = job->limits;
    size_t buckets = buckets_wanted(n, limits);
    team all = {.job = job, .size = job->threads, .all_keys = keys};
    all.all_labels = arena_take(&scratch, label_bytes(n));
    all.members = arena_take(&scratch, all.size * sizeof(member));
    all.stripes = arena_take(&scratch, all.size * sizeof(shoal_stripe));
    for (unsigned i = 0; i < all.size; i++) {
        member *one = &all.members[i];
        one->space = create_planner(buckets, &scratch);
        shoal_stripe_create(&all.stripes[i], buckets + EXTRA_BUCKETS, &scratch);
        one->bucket_starts =
            arena_take_arena(&scratch, limits->distributions * arena_bytes(starts_bytes(buckets)));
        one->leaf_scratch = arena_take_arena(&scratch, member_leaf_bytes(n, limits));
    }
    return all;
}

static inline team member_alone(const team *all, unsigned worker)
{
    team alone = *all;
    alone.members += worker;
    alone.stripes += worker;
    alone.size = 1;
    return alone;
}

/* Pieces that don't overlap get labels that don't. */
static inline shoal_label *labels_for(const team *all, const stored_word *piece)
{
    return all->all_labels + (size_t)(piece - all->all_keys) * sizeof(word) / BLOCK_BYTES;
}

#endif
