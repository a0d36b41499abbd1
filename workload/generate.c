#include "workload/generate.h"

#include "workload/half.h"

#include <math.h>
#include <string.h>

enum { DISTINCT_BITS = 4, MEAN_REPEATS = 16, ZIPF_RANK_BITS = 20 };

typedef struct key_format {
    unsigned bits;
    bool is_signed;
    uint64_t infinity; /* the bits of +inf; 0 for integers */
} key_format;

static const key_format formats[] = {
    [SHOAL_U8] = {8, false, 0},           [SHOAL_I8] = {8, true, 0},
    [SHOAL_U16] = {16, false, 0},         [SHOAL_I16] = {16, true, 0},
    [SHOAL_U32] = {32, false, 0},         [SHOAL_I32] = {32, true, 0},
    [SHOAL_U64] = {64, false, 0},         [SHOAL_I64] = {64, true, 0},
    [SHOAL_F16] = {16, true, 0x7C00},     [SHOAL_BF16] = {16, true, 0x7F80},
    [SHOAL_F32] = {32, true, 0x7F800000}, [SHOAL_F64] = {64, true, 0x7FF0000000000000},
};

/* The state of one array's generation. Keys travel as bits, in the low end of a uint64_t. */
typedef struct source {
    shoal_type type;
    key_format format;
    size_t n;
    uint64_t state;
    uint64_t constant; /* random, and the same for the whole array */
    size_t outlier_at;
    size_t ramp_length; /* of the ordered runs */
    uint64_t ramp_step; /* 2^64 over that length */
    double spare_normal;
} source;

/* The SplitMix64 generator. */
static uint64_t scramble(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9U;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBU;
    return x ^ (x >> 31);
}

static uint64_t random_bits(source *from)
{
    from->state += 0x9E3779B97F4A7C15U;
    return scramble(from->state);
}

static double random_unit(source *from)
{
    return (double)(int64_t)(random_bits(from) >> 11) * 0x1p-53;
}

static bool one_in(source *from, uint64_t cases)
{
    return random_bits(from) < UINT64_MAX / cases;
}

/* Marsaglia's polar method, which yields two values at a time. */
static double random_normal(source *from, size_t i)
{
    if (i % 2 == 1)
        return from->spare_normal;
    for (;;) {
        double x = 2 * random_unit(from) - 1;
        double y = 2 * random_unit(from) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1) {
            double scale = sqrt(-2 * log(square) / square);
            from->spare_normal = y * scale;
            return x * scale;
        }
    }
}

static bool is_float(const source *from)
{
    return from->format.infinity != 0;
}

static uint64_t top_bit(const source *from)
{
    return (uint64_t)1 << (from->format.bits - 1);
}

/* Bits of an integer type that hold a positive value. */
static unsigned value_bits(const source *from)
{
    return from->format.bits - (from->format.is_signed ? 1U : 0U);
}

static uint64_t largest_finite(const source *from)
{
    return is_float(from) ? from->format.infinity - 1 : UINT64_MAX >> (64 - value_bits(from));
}

static uint64_t float_key(const source *from, double value)
{
    uint64_t bits;
    switch (from->type) {
    case SHOAL_F16: return workload_narrow_f16((float)value);
    case SHOAL_BF16: return workload_narrow_bf16((float)value);
    case SHOAL_F32: return workload_bits_of_float((float)value);
    default: memcpy(&bits, &value, sizeof bits); return bits;
    }
}

/* The key that lies `fraction` / 2^64 of the way through the uniform distribution. */
static uint64_t quantile(const source *from, uint64_t fraction)
{
    if (from->type == SHOAL_F64)
        return float_key(from, (double)(int64_t)(fraction >> 11) * 0x1p-53);
    if (is_float(from))
        return float_key(from, (double)(int64_t)(fraction >> 40) * 0x1p-24);
    return (fraction >> (64 - from->format.bits)) ^ (from->format.is_signed ? top_bit(from) : 0);
}

static size_t ramp_length(workload_distribution distribution, size_t n)
{
    switch (distribution) {
    case WORKLOAD_ORGAN_PIPE: return n - n / 2;
    case WORKLOAD_SAWTOOTH: return (size_t)ceil(sqrt((double)n));
    default: return n;
    }
}

/* A random key in the `step`th of `ramp_length` equal parts of the uniform distribution. */
static uint64_t ramp(source *from, size_t step)
{
    uint64_t within = (from->ramp_step >> 32) * (random_bits(from) >> 32);
    return quantile(from, step * from->ramp_step + within);
}

static uint64_t uniform(source *from, size_t i)
{
    (void)i;
    return quantile(from, random_bits(from));
}

static uint64_t normal(source *from, size_t i)
{
    double value = random_normal(from, i);
    if (is_float(from))
        return float_key(from, value);
    /* Eight deviations reach each end of the range. Noise fills the bits that a double lacks. */
    int64_t offset = fabs(value) < 8 ? (int64_t)(value * 0x1p60) : 0;
    return quantile(from, (uint64_t)offset ^ ((uint64_t)1 << 63) ^ (random_bits(from) >> 53));
}

static uint64_t log_uniform(source *from, size_t i)
{
    (void)i;
    double unit = random_unit(from);
    if (is_float(from))
        return float_key(from, exp2((2 * unit - 1) * (from->type == SHOAL_F16 ? 14 : 32)));
    return (uint64_t)exp2(unit * value_bits(from));
}

/* Rank k has a probability proportional to log(1 + 1/k), which is close to 1/k. */
static uint64_t zipf(source *from, size_t i)
{
    (void)i;
    unsigned rank_bits = value_bits(from) < ZIPF_RANK_BITS ? value_bits(from) : ZIPF_RANK_BITS;
    int64_t rank = (int64_t)exp2(random_unit(from) * rank_bits);
    return is_float(from) ? float_key(from, (double)rank) : (uint64_t)rank;
}

static uint64_t few_distinct(source *from, size_t i)
{
    (void)i;
    uint64_t choice = random_bits(from) >> (64 - DISTINCT_BITS);
    uint64_t rest = scramble(from->constant + choice) >> DISTINCT_BITS;
    return quantile(from, choice << (64 - DISTINCT_BITS) | rest);
}

static uint64_t repeated(source *from, size_t i)
{
    (void)i;
    uint64_t choice = random_bits(from) % (from->n / MEAN_REPEATS + 1);
    return quantile(from, scramble(from->constant + choice));
}

static uint64_t all_equal(source *from, size_t i)
{
    (void)i;
    return quantile(from, from->constant);
}

static uint64_t reversed(source *from, size_t i)
{
    return ramp(from, from->n - 1 - i);
}

static uint64_t nearly_sorted(source *from, size_t i)
{
    return one_in(from, 100) ? uniform(from, i) : ramp(from, i);
}

static uint64_t organ_pipe(source *from, size_t i)
{
    return ramp(from, i < from->ramp_length ? i : from->n - 1 - i);
}

static uint64_t sawtooth(source *from, size_t i)
{
    return ramp(from, i % from->ramp_length);
}

/* Signs and payloads vary, so that a sort that is not stable shows. */
static uint64_t some_nan(source *from, size_t i)
{
    if (!one_in(from, 10))
        return uniform(from, i);
    if (!is_float(from))
        return largest_finite(from);
    return random_bits(from) | from->format.infinity | 1U;
}

static uint64_t half_zeros(source *from, size_t i)
{
    uint64_t sign = is_float(from) ? random_bits(from) & top_bit(from) : 0;
    uint64_t key = uniform(from, i);
    return (one_in(from, 2) ? 0 : key) | sign;
}

static uint64_t outlier(source *from, size_t i)
{
    if (i == from->outlier_at)
        return largest_finite(from);
    if (is_float(from))
        return uniform(from, i);
    return random_bits(from) >> (64 - from->format.bits / 4 * 3);
}

static uint64_t any_bits(source *from, size_t i)
{
    (void)i;
    return random_bits(from);
}

static const struct {
    const char *name;
    uint64_t (*key_at)(source *from, size_t i);
} distributions[WORKLOAD_DISTRIBUTION_COUNT] = {
    [WORKLOAD_UNIFORM] = {"uniform", uniform},
    [WORKLOAD_NORMAL] = {"normal", normal},
    [WORKLOAD_LOG_UNIFORM] = {"log-uniform", log_uniform},
    [WORKLOAD_ZIPF] = {"zipf", zipf},
    [WORKLOAD_FEW_DISTINCT] = {"16-distinct", few_distinct},
    [WORKLOAD_REPEATED] = {"16-of-each", repeated},
    [WORKLOAD_ALL_EQUAL] = {"all-equal", all_equal},
    [WORKLOAD_SORTED] = {"sorted", ramp},
    [WORKLOAD_REVERSED] = {"reversed", reversed},
    [WORKLOAD_NEARLY_SORTED] = {"nearly-sorted", nearly_sorted},
    [WORKLOAD_ORGAN_PIPE] = {"organ-pipe", organ_pipe},
    [WORKLOAD_SAWTOOTH] = {"sawtooth", sawtooth},
    [WORKLOAD_SOME_NAN] = {"some-nan", some_nan},
    [WORKLOAD_HALF_ZEROS] = {"half-zeros", half_zeros},
    [WORKLOAD_OUTLIER] = {"outlier", outlier},
    [WORKLOAD_RANDOM_BITS] = {"random-bits", any_bits},
};

static void store(unsigned char *keys, size_t i, unsigned bits, uint64_t key)
{
    switch (bits) {
    case 8: keys[i] = (unsigned char)key; break;
    case 16: memcpy(keys + i * 2, &(uint16_t){(uint16_t)key}, 2); break;
    case 32: memcpy(keys + i * 4, &(uint32_t){(uint32_t)key}, 4); break;
    default: memcpy(keys + i * 8, &key, 8); break;
    }
}

void workload_generate(void *keys, size_t n, shoal_type type, workload_distribution distribution,
                       uint64_t seed)
{
    if (n == 0)
        return;
    source from = {.type = type, .format = formats[type], .n = n, .state = scramble(seed)};
    from.constant = random_bits(&from);
    from.outlier_at = from.constant % n;
    from.ramp_length = ramp_length(distribution, n);
    from.ramp_step = UINT64_MAX / from.ramp_length;
    for (size_t i = 0; i < n; i++)
        store(keys, i, from.format.bits, distributions[distribution].key_at(&from, i));
}

void workload_generate_many(void *keys, size_t arrays, size_t n, shoal_type type,
                            workload_distribution distribution, uint64_t seed)
{
    size_t array_bytes = n * (formats[type].bits / 8);
    for (size_t i = 0; i < arrays; i++)
        workload_generate((unsigned char *)keys + i * array_bytes, n, type, distribution,
                          scramble(seed) + i);
}

const char *workload_distribution_name(workload_distribution distribution)
{
    return (unsigned)distribution < WORKLOAD_DISTRIBUTION_COUNT ? distributions[distribution].name
                                                                : NULL;
}

bool workload_find_distribution(const char *name, workload_distribution *distribution)
{
    for (int i = 0; i < WORKLOAD_DISTRIBUTION_COUNT; i++) {
        if (strcmp(name, distributions[i].name) == 0) {
            *distribution = (workload_distribution)i;
            return true;
        }
    }
    return false;
}
