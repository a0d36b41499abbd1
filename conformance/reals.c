#include <math.h>

#include "topics.h"

static double real_at(const trial *t, const void *array, size_t index)
{
    return t->width == sizeof(double) ? ((const double *)array)[index]
                                      : ((const float *)array)[index];
}

/* A power of two that can be added to 1, but whose square is lost when it is. */
static double small_step(const trial *t)
{
    return t->width == sizeof(double) ? 0x1p-30 : 0x1p-13;
}

static void maths(trial *t)
{
    const double x = 2.625;
    const double y = -0.375;
    const double expected[] = {sqrt(x),    cbrt(x),      exp(x),     exp2(x),     log(x),
                               log2(x),    log10(x),     sin(x),     cos(x),      tan(x),
                               atan(x),    tanh(x),      erf(x),     asin(y),     acos(y),
                               fabs(y),    floor(y),     ceil(x),    round(x),    trunc(x),
                               pow(x, y),  atan2(x, y),  fmod(x, y), hypot(x, y), fmin(x, y),
                               fmax(x, y), fma(x, y, x), y,          x,           x / y};
    const size_t count = sizeof expected / sizeof expected[0];
    /* OpenCL allows its least exact functions 16 units in the last place. */
    const double tolerance = 16 * (t->width == sizeof(double) ? 0x1p-52 : 0x1p-23);
    const void *out = new_array(t, count, t->width);
    launch(t, "maths", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), x, y));
    for (size_t i = 0; i < count; i++)
        REQUIRE(t, fabs(real_at(t, out, i) - expected[i]) <= tolerance * fabs(expected[i]),
                "result %zu is %.17g, not %.17g", i, real_at(t, out, i), expected[i]);
}

/* The product loses its last term to rounding. A fused multiply-add would return that term. */
static void no_contraction(trial *t)
{
    const double step = small_step(t);
    const void *out = new_array(t, 2 * THREADS, t->width);
    launch(t, "multiply_add", BLOCKS(1), SHOAL_ARGUMENTS(at(t, out), 1 + step, -1));
    for (size_t i = 0; i < 2 * THREADS; i++)
        REQUIRE(t, real_at(t, out, i) == 2 * step, "a * a + c is %a, not %a", real_at(t, out, i),
                2 * step);
}

static void add(trial *t)
{
    enum { GRID = 8, ALL_THREADS = GRID * THREADS };
    const double step = 1 + small_step(t);
    const void *totals = new_array(t, 1 + GRID, t->width);
    const void *returned = new_array(t, 2 * ALL_THREADS, t->width);
    launch(t, "add_reals", BLOCKS(GRID), SHOAL_ARGUMENTS(at(t, totals), at(t, returned), step));
    for (size_t i = 0; i <= GRID; i++)
        REQUIRE(t, real_at(t, totals, i) == step * (i == 0 ? ALL_THREADS : THREADS),
                "totals[%zu] is %.17g", i, real_at(t, totals, i));

    /* Each count is returned once in global memory, and once in each block. */
    bool is_taken[2][ALL_THREADS] = {{false}};
    for (size_t i = 0; i < 2 * ALL_THREADS; i++) {
        const bool in_block = i % 2 != 0;
        const double count = real_at(t, returned, i) / step;
        REQUIRE(t,
                count >= 0 && count < (in_block ? THREADS : ALL_THREADS) && count == floor(count),
                "returned[%zu] is %.17g", i, real_at(t, returned, i));
        bool *taken =
            &is_taken[in_block][(size_t)count + (in_block ? i / 2 / THREADS * THREADS : 0)];
        REQUIRE(t, !*taken, "two threads got %.17g", real_at(t, returned, i));
        *taken = true;
    }
}

const trial_case reals_cases[] = {
    {"maths", maths},
    {"no-contraction", no_contraction},
    {"atomicAdd", add},
    {NULL, NULL},
};
