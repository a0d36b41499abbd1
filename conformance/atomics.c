/* Threads run in any order, so these cases check that what they saw fits some order. */
#include <inttypes.h>
#include <string.h>

#include "topics.h"

typedef enum operation { ADD, SUB, EXCH, MIN, MAX, CAS, AND, OR, XOR, INC, DEC } operation;

enum { GRID = 3, ALL_THREADS = GRID * THREADS };

typedef struct contest {
    operation operation;
    bool is_signed;
    bool in_block;
    uint64_t mask; /* all bits of a value */
    uint64_t initial;
    void *unsigned_cells;
    void *signed_cells;
    uint64_t *operands;
    uint64_t *returned;
} contest;

static uint64_t apply(const contest *c, uint64_t old, uint64_t operand)
{
    const uint64_t sign = c->is_signed ? c->mask ^ (c->mask >> 1) : 0;
    const bool is_less = (operand ^ sign) < (old ^ sign);
    switch (c->operation) {
    case ADD: return (old + operand) & c->mask;
    case SUB: return (old - operand) & c->mask;
    case EXCH: return operand;
    case MIN: return is_less ? operand : old;
    case MAX: return is_less ? old : operand;
    case CAS: return old == c->initial ? operand : old;
    case AND: return old & operand;
    case OR: return old | operand;
    case XOR: return old ^ operand;
    case INC: return old >= operand ? 0 : old + 1;
    default: return old == 0 || old > operand ? operand : old - 1;
    }
}

/* Each thread took the cell from one value to another. Those steps form one history exactly if
 * every value is entered as often as it is left, and all can be reached from the first. */
static bool is_one_history(const contest *c, size_t first, size_t count, uint64_t final)
{
    uint64_t from[ALL_THREADS + 1] = {final};
    uint64_t to[ALL_THREADS + 1] = {c->initial};
    for (size_t i = 0; i < count; i++) {
        from[i + 1] = c->returned[first + i];
        to[i + 1] = apply(c, from[i + 1], c->operands[first + i]);
    }
    size_t reached[ALL_THREADS + 1] = {0};
    bool is_reached[ALL_THREADS + 1] = {true};
    size_t reached_count = 1;
    for (size_t next = 0; next < reached_count; next++) {
        const uint64_t value = to[reached[next]];
        int balance = 0;
        for (size_t i = 0; i <= count; i++) {
            balance += (to[i] == value) - (from[i] == value);
            if (from[i] == value && !is_reached[i]) {
                is_reached[i] = true;
                reached[reached_count++] = i;
            }
        }
        if (balance != 0)
            return false;
    }
    return reached_count == count + 1;
}

static void hold(trial *t, const contest *c)
{
    char *cells = c->is_signed ? c->signed_cells : c->unsigned_cells;
    for (size_t block = 0; block < GRID; block++)
        memcpy(cells + block * t->width, &c->initial, t->width);
    launch(t, "atomics", BLOCKS(GRID),
           SHOAL_ARGUMENTS((int)c->operation, c->is_signed, c->in_block, at(t, c->unsigned_cells),
                           at(t, c->signed_cells), at(t, c->operands), c->initial,
                           at(t, c->returned)));
    const size_t sharers = c->in_block ? THREADS : ALL_THREADS;
    for (size_t first = 0; first < ALL_THREADS; first += sharers) {
        uint64_t final = 0;
        memcpy(&final, cells + first / THREADS * t->width, t->width);
        REQUIRE(t, is_one_history(c, first, sharers, final),
                "in %s memory, %s: no order of the threads leads from %#" PRIx64 " to %#" PRIx64
                " with the values that they got",
                c->in_block ? "block" : "global", c->is_signed ? "signed" : "unsigned", c->initial,
                final);
    }
}

static contest new_contest(trial *t, operation chosen)
{
    contest c = {.operation = chosen, .mask = UINT64_MAX >> (64 - 8 * t->width)};
    c.unsigned_cells = new_array(t, GRID, t->width);
    c.signed_cells = new_array(t, GRID, t->width);
    c.operands = new_array(t, ALL_THREADS, sizeof *c.operands);
    c.returned = new_array(t, ALL_THREADS, sizeof *c.returned);
    return c;
}

static void check_operation(trial *t, operation chosen)
{
    contest c = new_contest(t, chosen);
    c.initial = chosen == AND ? c.mask : scrambled(ALL_THREADS) & c.mask;
    for (size_t i = 0; i < ALL_THREADS; i++) {
        /* With dense operands, AND and OR would have nothing left to do after a few threads. */
        const uint64_t bit = UINT64_C(1) << scrambled(i) % (8 * t->width);
        c.operands[i] = (chosen == AND ? ~bit : chosen == OR ? bit : scrambled(i)) & c.mask;
    }
    for (int variant = 0; variant < 4; variant++) {
        c.in_block = variant % 2 != 0;
        c.is_signed = variant / 2 != 0;
        hold(t, &c);
    }
}

static void check_wrapping(trial *t, operation chosen)
{
    contest c = new_contest(t, chosen);
    const uint64_t middle = c.mask >> (4 * t->width); /* where the lower half carries */
    const uint64_t starts_and_limits[][2] = {
        {0, 3}, {9, 3}, {5, 0}, {c.mask - 2, c.mask}, {2, c.mask}, {middle - 9, middle + 9}};
    for (size_t i = 0; i < 2 * (sizeof starts_and_limits / sizeof starts_and_limits[0]); i++) {
        c.in_block = i % 2 != 0;
        c.initial = starts_and_limits[i / 2][0];
        for (size_t thread = 0; thread < ALL_THREADS; thread++)
            c.operands[thread] = starts_and_limits[i / 2][1];
        hold(t, &c);
    }
}

DEFINE_CASE(add, check_operation, ADD)
DEFINE_CASE(subtract, check_operation, SUB)
DEFINE_CASE(exchange, check_operation, EXCH)
DEFINE_CASE(minimum, check_operation, MIN)
DEFINE_CASE(maximum, check_operation, MAX)
DEFINE_CASE(compare_and_swap, check_operation, CAS)
DEFINE_CASE(bit_and, check_operation, AND)
DEFINE_CASE(bit_or, check_operation, OR)
DEFINE_CASE(bit_xor, check_operation, XOR)
DEFINE_CASE(increment, check_wrapping, INC)
DEFINE_CASE(decrement, check_wrapping, DEC)

static void contention(trial *t)
{
    const uint32_t blocks = is_simulator(t) ? 3 : 61;
    const uint32_t rounds = is_simulator(t) ? 3 : 31;
    const uint64_t updates = (uint64_t)blocks * THREADS * rounds;
    const uint64_t expected[] = {3 * updates, updates % 1000, (1000 - updates % 1000) % 1000,
                                 updates / THREADS};
    const char *cells = new_array(t, 4, t->width);
    launch(t, "contend", BLOCKS(blocks), SHOAL_ARGUMENTS(at(t, cells), rounds));
    for (size_t i = 0; i < 4; i++) {
        int64_t value = 0;
        memcpy(&value, cells + i * t->width, t->width);
        require_equal(t, "cells", i, value, (int64_t)expected[i]);
    }
}

const trial_case atomics_cases[] = {
    {"atomicAdd", add},
    {"atomicSub", subtract},
    {"atomicExch", exchange},
    {"atomicMin", minimum},
    {"atomicMax", maximum},
    {"atomicCAS", compare_and_swap},
    {"atomicAnd", bit_and},
    {"atomicOr", bit_or},
    {"atomicXor", bit_xor},
    {"atomicInc", increment},
    {"atomicDec", decrement},
    {"contention", contention},
    {NULL, NULL},
};
