#include "check/run/clocks.h"

#include "check/run/run.h"

enum { NODES_AT_ONCE = 1 << 15 };

struct shoal_clock {
    uint64_t key; /* of a branch: the bits that its keys share, then zeros */
    uint32_t references;
    uint32_t level; /* how many low bits its keys differ in; 0 for a leaf */
    union {
        uint64_t time;
        shoal_clock *sides[2]; /* the first also links the spare nodes */
    };
};

static shoal_clock *spare_nodes;

static shoal_clock *make_node(uint64_t key, uint32_t level)
{
    static shoal_clock *fresh, *fresh_end;
    shoal_clock *node = spare_nodes;
    if (node) {
        spare_nodes = node->sides[0];
    } else {
        if (fresh == fresh_end) {
            fresh = shoal_run_allocate(NODES_AT_ONCE * sizeof *fresh);
            fresh_end = fresh + NODES_AT_ONCE;
        }
        node = fresh++;
    }
    *node = (shoal_clock){.key = key >> level << level, .references = 1, .level = level};
    return node;
}

static shoal_clock *hold(shoal_clock *clock)
{
    clock->references++;
    return clock;
}

static void let_go(shoal_clock *clock)
{
    if (!clock || --clock->references > 0)
        return;
    if (clock->level > 0) {
        let_go(clock->sides[0]);
        let_go(clock->sides[1]);
    }
    clock->sides[0] = spare_nodes;
    spare_nodes = clock;
}

static unsigned side_of(const shoal_clock *branch, uint64_t key)
{
    return key >> (branch->level - 1) & 1;
}

static bool has_sides(const shoal_clock *clock, uint32_t level, shoal_clock *const sides[2])
{
    return clock->level == level && clock->sides[0] == sides[0] && clock->sides[1] == sides[1];
}

/* Takes over the sides. It is `a` or `b` if one has just those, so that sharing lasts. */
static shoal_clock *make_branch(uint32_t level, shoal_clock *sides[2], shoal_clock *a,
                                shoal_clock *b)
{
    shoal_clock *same = has_sides(a, level, sides) ? a : has_sides(b, level, sides) ? b : NULL;
    if (same) {
        let_go(sides[0]);
        let_go(sides[1]);
        return hold(same);
    }
    shoal_clock *branch = make_node(a->key, level);
    branch->sides[0] = sides[0];
    branch->sides[1] = sides[1];
    return branch;
}

static shoal_clock *join(shoal_clock *a, shoal_clock *b)
{
    if (a == b)
        return hold(a);
    if (a->level < b->level)
        return join(b, a);
    shoal_clock *sides[2];
    const uint32_t parting = bit_width(a->key ^ b->key);
    if (parting > a->level) {
        sides[0] = hold(a->key < b->key ? a : b);
        sides[1] = hold(a->key < b->key ? b : a);
        return make_branch(parting, sides, a, b);
    }
    if (a->level == 0)
        return hold(a->time >= b->time ? a : b);
    for (unsigned side = 0; side < 2; side++) {
        if (a->level == b->level)
            sides[side] = join(a->sides[side], b->sides[side]);
        else
            sides[side] =
                side == side_of(a, b->key) ? join(a->sides[side], b) : hold(a->sides[side]);
    }
    return make_branch(a->level, sides, a, b);
}

uint64_t shoal_clock_time(const shoal_clock *clock, uint64_t key)
{
    while (clock && clock->level > 0)
        clock = clock->sides[side_of(clock, key)];
    return clock && clock->key == key ? clock->time : 0;
}

void shoal_clock_absorb(shoal_clock **clock, shoal_clock *other)
{
    shoal_clock *old = *clock;
    if (!other)
        return;
    *clock = old ? join(old, other) : hold(other);
    let_go(old);
}

void shoal_clock_raise(shoal_clock **clock, uint64_t key, uint64_t time)
{
    if (shoal_clock_time(*clock, key) >= time)
        return;
    shoal_clock *leaf = make_node(key, 0);
    leaf->time = time;
    shoal_clock_absorb(clock, leaf);
    let_go(leaf);
}

void shoal_clock_clear(shoal_clock **clock)
{
    let_go(*clock);
    *clock = NULL;
}
